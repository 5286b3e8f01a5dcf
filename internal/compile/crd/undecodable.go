package crd

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// reportUndecodable points at a value of the wrong type, whose place the decoder's error does not give.
func reportUndecodable[T any](
	object manifest.Object, authored jsonval.Object, decode func(jsonval.Object) (T, error), err error, diags *diag.List,
) {
	at := narrow(yamldoc.Pair{Pos: object.Node.Pos, Value: object.Node}, authored, func(part any) bool {
		_, partErr := decode(jsonval.Get[jsonval.Object](part))
		if partErr != nil {
			err = partErr
		}
		return partErr != nil
	})
	diags.Errorf(at.Pos, diag.CRDRefused, "the API server cannot decode `%s` in the CRD %s", at.Key, object.Name()).
		WithHint("%s", decodingHint(err))
}

// narrow returns the innermost entry of value that fails with all else taken away.
func narrow(at yamldoc.Pair, value any, fails func(any) bool) yamldoc.Pair {
	if object, isObject := value.(jsonval.Object); isObject && !fails(jsonval.Object{}) {
		for _, pair := range at.Value.Entries() {
			failsAlone := func(child any) bool { return fails(jsonval.Object{pair.Key: child}) }
			if failsAlone(object[pair.Key]) {
				return narrow(pair, object[pair.Key], failsAlone)
			}
		}
	}
	if list, isList := value.([]any); isList && !fails([]any{}) {
		failsAlone := func(item any) bool { return fails([]any{item}) }
		for i, item := range list {
			if node := at.Value.Items[i]; failsAlone(item) {
				return narrow(yamldoc.Pair{Key: at.Key, Pos: node.Pos, Value: node}, item, failsAlone)
			}
		}
	}
	return at
}

func decodingHint(err error) string {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err.Error()
	}
	switch mismatch.Type.Kind() {
	case reflect.String:
		return "write text here, in quotes if it looks like a number, true or false"
	case reflect.Bool:
		return "write true or false here, without quotes"
	case reflect.Int32, reflect.Int64:
		return "write a whole number here, without quotes"
	case reflect.Float64:
		return "write a number here, without quotes"
	case reflect.Slice:
		return "write a list here"
	default:
		return "write a mapping here"
	}
}
