package protobuf

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/wire"
)

// protoFile is the .proto file of one version.
type protoFile struct {
	Package  string
	Imports  []string
	Lists    []protoList
	Messages []*protoMessage

	*version
	// wrappers has the name of the message for each list or map that has no name in the spec.
	wrappers map[string]string
	taken    nameSet
}

type protoList struct{ Name, Item string }

type protoMessage struct {
	Name string
	Doc  []string
	// Items is the type of a list's elements, and Entries that of a map's.
	Items, Entries string
	Fields         []protoField
	// UnknownFields is the name of the field for them, or empty.
	UnknownFields string
}

type protoField struct {
	Name, Type string
	Doc        []string
	Number     int
	// JSONName is set if protobuf would not take the property's name from Name.
	JSONName string
}

func describe(v *version) *protoFile {
	labels := strings.Split(v.pkg.Group, ".")
	slices.Reverse(labels)
	labels = append(labels, v.pkg.Version)
	for i := range labels {
		labels[i] = identifier(labels[i])
	}
	p := &protoFile{Package: strings.Join(labels, "."), version: v, wrappers: map[string]string{}}
	p.taken = maps.Clone(v.taken)
	for _, kind := range v.pkg.Kinds {
		p.Lists = append(p.Lists, protoList{identifier(kind.ListName), v.names[kind.Type]})
	}
	for _, value := range v.declared {
		p.addMessage(v.names[value.Type], value)
	}
	slices.Sort(p.Imports)
	p.Imports = slices.Compact(p.Imports)
	return p
}

func (p *protoFile) addMessage(name string, value wire.Value) {
	message, names := &protoMessage{Name: name}, nameSet{}
	p.Messages = append(p.Messages, message)
	for _, f := range p.fields(value) {
		described := protoField{
			Name: names.add(f.Name), Type: p.typeOf(f.Value), Doc: comment(f.Schema), Number: f.number,
		}
		if strings.Contains(described.Name, "_") {
			described.JSONName = f.Name
		}
		if strings.Contains(f.Value.Encoding(), "json") {
			described.Doc = append(described.Doc, "// The bytes are JSON text.")
		}
		message.Fields = append(message.Fields, described)
	}
	switch value.Form {
	case wire.List:
		message.Items = p.typeOf(value.Element())
	case wire.Map:
		message.Entries = p.typeOf(value.Element())
	}
	if value.Type != nil {
		message.Doc = comment(value.Type.Schema)
		if value.Type.KeepsUnknown {
			message.UnknownFields = names.add("unknownFields")
		}
	}
}

// typeOf returns the protobuf type of a value, and adds the import or the message that this needs.
func (p *protoFile) typeOf(value wire.Value) string {
	if name, isDeclared := p.names[value.Type]; isDeclared {
		return name
	}
	switch value.Form {
	case wire.Message:
		p.Imports = append(p.Imports, value.Type.Package.ImportPath+"/generated.proto")
		return "." + value.MessageName()
	case wire.List, wire.Map:
		element := p.typeOf(value.Element())
		key := string(value.Form) + element
		if p.wrappers[key] == "" {
			p.wrappers[key] = p.taken.add(string(value.Form) + "_" + element[strings.LastIndex(element, ".")+1:])
			p.addMessage(p.wrappers[key], value)
		}
		return p.wrappers[key]
	case wire.Int:
		return integerType(model.Basics[value.Schema.GoStructure().Basic])
	case wire.Float:
		return "double"
	case wire.JSON:
		return "bytes"
	}
	return value.Encoding()
}

// comment returns the description of a schema as the lines of a comment.
func comment(s *model.Schema) []string {
	return strings.FieldsFunc(gofile.Comment(s.Text("description")), func(c rune) bool { return c == '\n' })
}

func integerType(basic model.Basic) string {
	name := "int32"
	if basic.Bits > 32 {
		name = "int64"
	}
	if basic.Unsigned {
		return "u" + name
	}
	return name
}
