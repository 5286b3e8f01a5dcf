package apipackage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// MergeMethod merges a partial value into a whole one.
type MergeMethod struct {
	Receiver, Name string
	// Field is the receiver's field that has the partial value, or empty if the receiver is that value.
	Field string
	// Whole is the Go type of the whole value, and Place its name in the table of lists.
	Whole, Place string
}

func mergeData(pkg Package, _ *diag.List) any {
	data := struct {
		Package
		// Merge is the name of the package that does the work.
		Merge   string
		Methods []MergeMethod
		Lists   map[string][]string
	}{Package: pkg, Merge: pkg.file.ImportPackage(pkg.api.FixedPackages()[fixed.Merge])}
	lists := mergedLists{keys: map[string][]string{}, seen: map[*model.Type]bool{}}
	for _, t := range pkg.model.Types {
		for _, merge := range t.Merges {
			method := MergeMethod{Receiver: t.Name, Name: merge.Method(), Whole: pkg.file.ValueType(merge.Whole)}
			place := merge.Whole.GoID()
			if merge.Field != nil {
				method.Field, place = merge.Field.GoName, t.ID()+"."+merge.Field.Name
			}
			if merge.Whole.IsGoCollection() {
				method.Place = place
			}
			lists.add(merge.Whole, place, nil)
			data.Methods = append(data.Methods, method)
		}
	}
	data.Lists = lists.keys
	return data
}

// mergedLists collects the entries of a merge.Lists.
type mergedLists struct {
	keys map[string][]string
	seen map[*model.Type]bool
}

// add adds the lists in a value. above has the collections around it since the last struct, as one may hold itself.
func (m mergedLists) add(s *model.Schema, place string, above []*model.Schema) {
	structure, named := s.GoStructure(), s.GoNamed()
	switch {
	case structure == nil || slices.Contains(above, structure):
	case s.Element() != nil:
		if listType := s.Text(openapi.ListType); listType == "map" || listType == "set" {
			m.keys[place] = keysWithDefaults(s)
		}
		m.add(s.Element(), place+".*", append(above, structure))
	case named == nil || m.seen[named]:
	case named.Package.External && strings.HasPrefix(named.Package.ImportPath, "k8s.io/"):
		// The struct tags of Kubernetes' own types say how they merge.
	default:
		m.seen[named] = true
		for _, property := range s.Properties() {
			m.add(property.Schema, named.ID()+"."+property.Name, nil)
		}
	}
}

// keysWithDefaults prints the entries of a merge.Keys.
func keysWithDefaults(list *model.Schema) (entries []string) {
	for _, name := range list.ListKeys() {
		literal := "nil"
		if key := list.Element().Property(name); key != nil && key.Schema.Value("default") != nil {
			literal = jsonval.Text(key.Schema.Value("default"))
			if text, isText := key.Schema.Value("default").(string); isText {
				literal = strconv.Quote(text)
			}
		}
		entries = append(entries, strconv.Quote(name)+": "+literal)
	}
	return entries
}
