// Package fieldnumbers takes a resolved model and the file of protobuf field numbers beside its spec, and gives each
// property a number: the one in the file, or else a new one.
package fieldnumbers

import (
	"errors"
	"hash/fnv"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed/protobuf"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/wire"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// A number has a tag of two bytes up to lastShort, and of three up to lastLong. Protobuf reserves 19000 to 19999.
const (
	lastShort           = 1<<11 - 1
	firstLong, lastLong = 20000, 1<<18 - 1
)

// metadata has the number that it has in Kubernetes, so that a client can read it from any object.
var metadata = model.FieldKey{Name: "metadata", Encoding: strings.ReplaceAll(model.ObjectMeta, "/", ".")}

// methods are those that a kind needs. It can do without Size, so a property may have that name.
var methods = []string{"Reset", "String", "ProtoMessage", "Marshal", "MarshalTo", "MarshalToSizedBuffer", "Unmarshal"}

type table struct {
	*model.FieldNumbers
	owners map[int]model.FieldKey
	diags  *diag.List
}

// Assign sets api.FieldNumbers if the spec asks for protobuf. The model has no errors.
func Assign(api *model.API, parsed *spec.Spec, files input.FS, sources diag.Sources, diags *diag.List) {
	if !api.Output.Protobuf {
		return
	}
	path := strings.TrimSuffix(parsed.Path, filepath.Ext(parsed.Path)) + ".protobuf.lock"
	api.FieldNumbers = &model.FieldNumbers{
		File: filepath.Base(path), Pos: parsed.Documents[0].Block.Block("output").Get("protobuf").Pos,
		Numbers: map[model.FieldKey]model.Located[int]{metadata: {Value: protobuf.Metadata}},
	}
	t := table{api.FieldNumbers, map[int]model.FieldKey{protobuf.Metadata: metadata}, diags}
	if data, err := files.ReadFile(path); err == nil {
		t.Stored = true
		t.read(path, data, sources)
	} else if !errors.Is(err, fs.ErrNotExist) {
		diags.Errorf(t.Pos, diag.FieldNumbers, "cannot read the field numbers: %v", err).WithHint("%s", restore)
	}
	for _, pkg := range api.Packages {
		for _, declared := range wire.Declared(pkg) {
			for _, field := range declared.Fields() {
				t.assign(field.Key())
				if declared.Type.Kind != nil {
					checkGoName(field, diags)
				}
			}
		}
	}
}

// assign gives a new property a number that follows from its key. Two branches that each add a property then seldom
// pick the same number, as they always would by counting.
func (t table) assign(key model.FieldKey) {
	if _, known := t.Numbers[key]; known {
		return
	}
	first, last := protobuf.FirstProperty, lastShort
	if len(t.Numbers) > lastShort/2 {
		first, last = firstLong, lastLong
	}
	hash := fnv.New32a()
	hash.Write([]byte(key.Name + " " + key.Encoding))
	number := first + int(hash.Sum32()%uint32(last-first+1))
	for t.owners[number] != (model.FieldKey{}) {
		if number++; number > last {
			number = first
		}
	}
	t.Numbers[key], t.owners[number] = model.Located[int]{Value: number}, key
}

func checkGoName(field wire.Field, diags *diag.List) {
	own := field.Field
	if len(field.Via) > 0 {
		own = field.Via[0]
	}
	if slices.Contains(methods, own.GoName) {
		diags.Errorf(own.Pos, diag.NameClash, "this field and a method for protobuf would both be %s in Go", own.GoName).
			WithHint("add `go: {name: %sField}` to the property or the embedded type; the CRD stays as it is", own.GoName)
	}
}

const restore = "restore the file from version control: stored objects and clients depend on its numbers"

func (t table) read(path string, data []byte, sources diag.Sources) {
	documents, ok := yamldoc.Parse(path, data, yamldoc.Spec, sources, t.diags)
	if !ok {
		return
	}
	if len(documents) != 1 || documents[0].Get("version").String() != model.FieldNumbersVersion ||
		!slices.Equal(documents[0].Keys(), []string{"version", "fields"}) || len(documents[0].Get("fields").Items) == 0 {
		t.diags.Errorf(diag.Pos{File: path, Line: 1, Column: 1}, diag.FieldNumbers,
			"this is not a file of field numbers with `version: %s` and `fields`", model.FieldNumbersVersion).
			WithHint("%s\na later version needs a later kindsmith", restore)
		return
	}
	for _, entry := range documents[0].Get("fields").Items {
		t.readEntry(entry)
	}
}

func (t table) readEntry(entry *yamldoc.Node) {
	key := model.FieldKey{Name: entry.Get("name").String(), Encoding: entry.Get("encoding").String()}
	written, _ := entry.Get("number").JSON().(int64)
	number := int(written)
	isValid := number >= protobuf.FirstProperty && number <= lastShort || number >= firstLong && number <= lastLong
	owner, isTaken := t.owners[number]
	const merged = "after a merge, keep the line whose number has been released, delete the other, and generate"
	switch earlier, isKnown := t.Numbers[key]; {
	case isKnown && earlier.Value == number:
	case key.Name == "" || key.Encoding == "" || !isValid || key == metadata:
		t.diags.Errorf(entry.Pos, diag.FieldNumbers, "kindsmith cannot have written this entry").WithHint("%s", restore)
	case isKnown:
		t.diags.Errorf(entry.Pos, diag.FieldNumbers, "%q already has the number %d, at line %d",
			key.Name, earlier.Value, earlier.Pos.Line).WithHint("%s", merged)
	case isTaken:
		t.diags.Errorf(entry.Pos, diag.FieldNumbers, "the number %d already belongs to %q, at line %d",
			number, owner.Name, t.Numbers[owner].Pos.Line).WithHint("%s", merged)
	default:
		t.Numbers[key], t.owners[number] = model.Located[int]{Value: number, Pos: entry.Pos}, key
	}
}
