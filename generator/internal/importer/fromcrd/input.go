package fromcrd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// definition is a CRD that the API server accepts.
type definition struct {
	node *yamldoc.Node
	// object is normalized. It is what the spec has to give back.
	object   jsonval.Object
	versions []*kindVersion
}

func (d *definition) name() string { return jsonval.Get[string](d.object, "spec", "names", "kind") }

func (d *definition) group() string { return jsonval.Get[string](d.object, "spec", "group") }

// readDefinitions returns the valid CRDs sorted by name, each once.
func readDefinitions(crds []manifest.Object, diags *diag.List) []*definition {
	byName := map[string]*definition{}
	for _, object := range crds {
		d := readDefinition(object, diags)
		if d == nil {
			continue
		}
		for _, other := range byName {
			if d.group() == other.group() && d.name() == other.name() && byName[object.Name()] != other {
				diags.Errorf(d.node.Pos, diag.Duplicate, "two CRDs declare the kind %s of %s", d.name(), d.group()).WithHint("the other is at %s; import one", other.node.Pos)
			}
		}
		if first := byName[object.Name()]; first == nil {
			byName[object.Name()] = d
		} else if differences := openapi.Differences(first.object, d.object); len(differences) > 0 {
			diags.Errorf(d.node.Pos, diag.Duplicate, "the CRD %s is given twice, and the two differ", object.Name()).
				WithHint("the other is at %s, and they first differ at %s; import one", first.node.Pos, differences[0].Path)
		}
	}
	var definitions []*definition
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		definitions = append(definitions, byName[name])
	}
	return definitions
}

func readDefinition(object manifest.Object, diags *diag.List) *definition {
	authored := manifest.Authored(object)
	refusals, err := validateCRD(authored)
	var stored jsonval.Object
	if err == nil {
		stored, err = openapi.Stored(authored)
	}
	if err != nil {
		reportUndecodable(object, authored, err, diags)
		return nil
	}
	// The status is the server's own, and what is wrong with it follows from the spec.
	refusals = slices.DeleteFunc(refusals, func(refusal *field.Error) bool { return strings.HasPrefix(refusal.Field, "status.") })
	for _, refusal := range refusals {
		reportRefusal(refusal, object, diags)
	}
	if len(refusals) > 0 {
		return nil
	}
	dropUnknown(authored, stored, object.Node, diags)
	return &definition{node: object.Node, object: openapi.Normalize(authored)}
}

func reportRefusal(refusal *field.Error, object manifest.Object, diags *diag.List) {
	if _, isText := refusal.BadValue.(string); !isText {
		refusal.BadValue = field.OmitValueType{}
	}
	// The server moves what all versions share out of them before it validates.
	path := strings.NewReplacer(
		"spec.validation", "spec.versions[0].schema", "spec.subresources", "spec.versions[0].subresources",
		"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns", "spec.selectableFields", "spec.versions[0].selectableFields",
	).Replace(refusal.Field)
	key := path[strings.LastIndex(path, ".")+1:]
	d := diags.Errorf(locate(object.Node, path), diag.CRDRefused, "the API server would refuse `%s` in the CRD %s: %s", key, object.Name(), refusal.ErrorBody()).
		WithHint("at %s", path)
	if path == "spec.preserveUnknownFields" {
		d.WithHint("this is left from a v1beta1 CRD: remove it, and put `x-kubernetes-preserve-unknown-fields: true` on the objects that need it")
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

// dropUnknown removes from value what the server does not store, and warns if that is more than an empty value.
func dropUnknown(value, stored any, node *yamldoc.Node, diags *diag.List) {
	storedItems := jsonval.Get[[]any](stored)
	for i, item := range jsonval.Get[[]any](value) {
		if i < len(storedItems) {
			dropUnknown(item, storedItems[i], node.Items[i], diags)
		}
	}
	object := jsonval.Get[jsonval.Object](value)
	for _, pair := range node.Entries() {
		child, isAuthored := object[pair.Key]
		kept, isStored := jsonval.Get[jsonval.Object](stored)[pair.Key]
		switch {
		case isStored:
			dropUnknown(child, kept, pair.Value, diags)
		case child == nil:
			delete(object, pair.Key)
		case isAuthored && !slices.Contains([]string{"false", "0", `""`, "[]", "{}"}, jsonval.Text(child)):
			delete(object, pair.Key)
			diags.Warnf(pair.Pos, DroppedKey, "%q is not part of the CRD format, and is left out", pair.Key)
		}
	}
}

func validateCRD(object jsonval.Object) (field.ErrorList, error) {
	crd, err := openapi.DecodeCRD(object)
	if err != nil {
		return nil, err
	}
	return server.ValidateCRD(crd)
}
