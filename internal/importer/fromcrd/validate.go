package fromcrd

import (
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// readDefinition returns nil, and reports why, for a CRD that the API server would refuse.
func readDefinition(object manifest.Object, diags *diag.List) *definition {
	authored := manifest.Authored(object)
	crd, decodeErr := openapi.DecodeCRD(authored)
	var dropped []yamldoc.Pair
	if decodeErr == nil {
		dropped = droppedKeys(authored, crd.JSON(), object.Node)
	}
	var problems field.ErrorList
	var err error
	if decodeErr == nil && len(dropped) == 0 {
		problems, err = server.ValidateCRD(crd)
	} else {
		problems, err = validateAsWritten(authored)
	}
	if err != nil {
		reportUndecodable(object, authored, decodeAsServer, err, diags)
		return nil
	}
	// The status is the server's own, and what is wrong with it follows from the spec.
	problems = slices.DeleteFunc(problems, func(p *field.Error) bool { return strings.HasPrefix(p.Field, "status.") })
	for _, problem := range problems {
		reportServerError(problem, object, diags)
	}
	if len(problems) > 0 {
		return nil
	}
	if decodeErr != nil {
		reportUndecodable(object, authored, openapi.DecodeCRD, decodeErr, diags)
		return nil
	}
	for _, pair := range dropped {
		if !slices.Contains([]string{"null", "false", "0", `""`, "[]", "{}"}, jsonval.Text(pair.Value.JSON())) {
			diags.Warnf(pair.Pos, DroppedKey, "%q is not part of the CRD format, and is left out", pair.Key)
		}
	}
	return &definition{node: object.Node, crd: crd.Normalize()}
}

// validateAsWritten validates a CRD that openapi.CRD cannot hold whole. The server refuses some of what that type
// lacks, such as $ref or a list under items. Decoding the server's own type is slow for deep schemas.
func validateAsWritten(object jsonval.Object) (field.ErrorList, error) {
	crd, err := decodeAsServer(object)
	if err != nil {
		return nil, err
	}
	return server.ValidateCRD(&openapi.CRD{CustomResourceDefinition: *crd})
}

// decodeAsServer tells upper from lower case in keys, as the server does and encoding/json does not.
func decodeAsServer(object jsonval.Object) (*apiextensionsv1.CustomResourceDefinition, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	return crd, json.Unmarshal([]byte(jsonval.Text(object)), crd)
}

func reportServerError(problem *field.Error, object manifest.Object, diags *diag.List) {
	if _, isText := problem.BadValue.(string); !isText {
		problem.BadValue = field.OmitValueType{}
	}
	// The server moves what all versions share out of them before it validates.
	path := strings.NewReplacer(
		"spec.validation", "spec.versions[0].schema",
		"spec.subresources", "spec.versions[0].subresources",
		"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns",
		"spec.selectableFields", "spec.versions[0].selectableFields",
	).Replace(problem.Field)
	key := path[strings.LastIndex(path, ".")+1:]
	if strings.HasSuffix(path, "]") && strings.Contains(key, "]") && !strings.Contains(key, "[") {
		key = path[strings.LastIndex(path, "[")+1 : len(path)-1]
	}
	d := diags.Errorf(locate(object.Node, path), diag.CRDRefused,
		"the API server would refuse `%s` in the CRD %s: %s", key, object.Name(), problem.ErrorBody()).
		WithHint("at %s", path)
	if path == "spec.preserveUnknownFields" {
		d.WithHint("this is left from a v1beta1 CRD: remove it, " +
			"and put `x-kubernetes-preserve-unknown-fields: true` on the objects that need it")
	}
}

// locate follows a path such as spec.versions[0].properties[a.b] as far as it leads.
func locate(node *yamldoc.Node, path string) diag.Pos {
	pos := node.Pos
	for path != "" {
		var step string
		if inner, isIndex := strings.CutPrefix(path, "["); isIndex {
			step, path, _ = strings.Cut(inner, "]")
		} else {
			end := strings.IndexAny(path+".", ".[")
			step, path = path[:end], path[end:]
		}
		path = strings.TrimPrefix(path, ".")
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Items) {
			node, pos = node.Items[i], node.Items[i].Pos
		} else if pair, ok := node.Find(step); ok {
			node, pos = pair.Value, pair.Pos
		} else {
			break
		}
	}
	return pos
}

// droppedKeys lists the entries of value, at any depth, that decoded lacks. value was read from node.
func droppedKeys(value, decoded any, node *yamldoc.Node) []yamldoc.Pair {
	var dropped []yamldoc.Pair
	decodedItems := jsonval.Get[[]any](decoded)
	for i, item := range jsonval.Get[[]any](value) {
		if i < len(decodedItems) {
			dropped = append(dropped, droppedKeys(item, decodedItems[i], node.Items[i])...)
		}
	}
	for _, pair := range node.Entries() {
		child, isAuthored := jsonval.Get[jsonval.Object](value)[pair.Key]
		if kept, isKept := jsonval.Get[jsonval.Object](decoded)[pair.Key]; isKept {
			dropped = append(dropped, droppedKeys(child, kept, pair.Value)...)
		} else if isAuthored {
			dropped = append(dropped, pair)
		}
	}
	return dropped
}
