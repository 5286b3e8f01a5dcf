package typereader

import (
	"strconv"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
)

const (
	dateTime    = `{"type":"string","format":"date-time"}`
	anyValue    = `{"x-kubernetes-preserve-unknown-fields":true}`
	intOrString = `"anyOf":[{"type":"integer"},{"type":"string"}],"x-kubernetes-int-or-string":true`
)

var quantity = `{` + intOrString + `,"pattern":` + strconv.Quote(shorthand.UpstreamQuantityPattern) + `}`

// knownTypes have a JSON form that their source does not show. The schemas equal controller-gen's where it has a
// right one.
var knownTypes = map[string]struct {
	schema string
	copy   model.CopyMode
}{
	model.Time:         {dateTime, model.CopyMethod},
	model.MicroTime:    {dateTime, model.CopyMethod},
	model.Duration:     {`{"type":"string"}`, model.CopyAssign},
	model.GroupVersion: {`{"type":"string"}`, model.CopyAssign},
	model.Quantity:     {quantity, model.CopyMethod},
	model.IntStr:       {`{` + intOrString + `}`, model.CopyAssign},
	model.RawExtension: {`{"type":"object","x-kubernetes-preserve-unknown-fields":true}`, model.CopyMethod},
	model.JSON:         {anyValue, model.CopyMethod},
	model.ObjectMeta: {`{"properties":{"name":"string","namespace":"string","labels":"map<string>",` +
		`"annotations":"map<string>","finalizers":"list<string>"}}`, model.CopyMethod},

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1.JSON": {anyValue, model.CopyMethod},
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured.Unstructured":     {`{"type":"object"}`, model.CopyMethod},

	"time.Time":                {dateTime, model.CopyAssign},
	"encoding/json.RawMessage": {anyValue, model.CopyClone},
}

// Known describes a library type without reading its package, or returns nil.
func Known(path, name string) *Decl {
	known, ok := knownTypes[path+"."+name]
	if !ok {
		return nil
	}
	return &Decl{Name: name, Opaque: true, Copy: known.copy, Schema: parseLine(known.schema)}
}
