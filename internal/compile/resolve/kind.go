package resolve

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// optionKinds are what metav1.AddToGroupVersion registers in every version.
var optionKinds = []string{
	"WatchEvent", "ListOptions", "GetOptions", "DeleteOptions", "CreateOptions", "UpdateOptions", "PatchOptions",
}

// readKind reads one version of a kind. What belongs to all of its versions follows in gatherResources.
func (r *schemaReader) readKind(d *declaration, at schemaContext) {
	kind := &model.Kind{
		Pos: d.pos, Type: d.typ, ListName: d.typ.Name + "List", Broken: at.pkg.misnamed,
		Meta: map[string]*model.Schema{}, KeyPos: map[string]diag.Pos{},
	}
	d.typ.Kind, at.pkg.Kinds = kind, append(at.pkg.Kinds, kind)
	if len(validation.IsDNS1035Label(strings.ToLower(d.name))) > 0 {
		r.diags.Errorf(d.pos, diag.InvalidName, "%q is not a valid kind", d.name).
			WithHint("a kind has at most 63 letters and digits, as in BackupPolicy")
		kind.Broken = true
	}
	if d.node.Kind != yamldoc.Mapping {
		r.diags.Errorf(d.pos, diag.InvalidValue, "a kind is a mapping, not %s", d.node.Describe()).
			WithHint("give it a `spec`, or write {}")
		kind.Broken = true
	}
	errorsBefore := r.diags.Errors()
	block := spec.Read(r.patched(d.node), spec.Kind, r.diags)
	r.kinds[kind] = block
	kind.Gates = slices.DeleteFunc([]string{at.pkg.gate.Value, r.gate(block.Get("gate").Node)}, func(name string) bool {
		return name == ""
	})
	for _, entry := range block {
		kind.KeyPos[entry.Key.Name] = entry.Pos
	}
	r.readWaivers(block.Get("waive").Node, d.pos, d.node.End())
	r.readVersionKeys(kind, block)
	// The server would only find more errors in what is left of a block with a mistake.
	kind.Broken = kind.Broken || r.diags.Errors() > errorsBefore

	root := d.typ.Schema
	r.annotate(d.typ, block.Block("go"))
	kind.MetaTags = r.metaTags(at.pkg.MetaTags, block.Block("go"))
	schemaBlock, required := r.rootBlock(kind, block, at)
	r.fill(root, schemaBlock, at)
	if root.Shape != model.Struct && !root.Broken {
		r.diags.Errorf(d.pos, diag.Conflict, "a kind is an object with properties").
			WithHint("put other shapes under `spec`")
		breakSchema(root)
	}
	root.Required = append(root.Required, required...)
	root.Fields = slices.Insert(root.Fields, 0,
		&model.Field{
			GoName: "TypeMeta", Schema: r.library(model.TypeMeta), Embedded: true, JSONOptions: []string{"inline"},
		},
		&model.Field{
			Name: "metadata", GoName: "ObjectMeta", Schema: r.library(model.ObjectMeta), Embedded: true,
			JSONOptions: []string{"omitzero"},
		})
}

// rootBlock returns a kind's keys as a schema: with spec and status among its properties, and
// without those that every object has.
func (r *schemaReader) rootBlock(
	kind *model.Kind, block spec.Block, at schemaContext,
) (schema spec.Block, required []model.Located[string]) {
	properties := yamldoc.NewMapping()
	for _, name := range []string{"spec", "status"} {
		if entry := block.Get(name); entry.Node != nil {
			properties.Pairs = append(properties.Pairs, yamldoc.Pair{Key: name, Pos: entry.Pos, Value: entry.Node})
		}
	}
	for _, pair := range block.Get("properties").Node.Entries() {
		if other, twice := properties.Find(pair.Key); twice {
			r.diags.Errorf(pair.Pos, diag.Duplicate, "%q is already declared at %s", pair.Key, other.Pos).
				WithHint("remove one")
			continue
		}
		if !model.IsObjectField(pair.Key) {
			properties.Pairs = append(properties.Pairs, pair)
			continue
		}
		inner := at.child(pair.Pos, "")
		inner.jsonOnly = true
		metaBlock := r.read(pair.Value, inner)
		if s := r.schema(metaBlock, inner); s.Broken {
			kind.Broken = true
		} else if s.Type == nil || s.Type.ID() != model.ObjectMeta {
			kind.Meta[pair.Key] = s
		}
		if metaBlock.Get("required").Value == true {
			required = append(required, model.Located[string]{Value: pair.Key, Pos: pair.Pos})
		}
	}
	schema = spec.Block{{Key: spec.Schema.Key("properties"), Written: "properties", Pos: kind.Pos, Node: properties}}
	for _, entry := range block {
		if spec.Schema.Key(entry.Key.Name) == entry.Key && entry.Key.Name != "properties" {
			schema = append(schema, entry)
		}
	}
	return schema, required
}

func (r *schemaReader) readVersionKeys(kind *model.Kind, block spec.Block) {
	served := block.Flag("served")
	kind.Served = served == nil || *served
	kind.Storage, kind.Deprecated = isSet(block.Flag("storage")), isSet(block.Flag("deprecated"))
	if block.Has("deprecationWarning") {
		kind.DeprecationWarning = new(block.Text("deprecationWarning"))
	}
	kind.Subresources = jsonval.Get[jsonval.Object](block.Get("subresources").Value)
	subresources := block.Block("subresources")
	pair, found := block.Get("subresources").Node.Find("status")
	if found && pair.Value.IsNull() && pair.Value.Text == "" {
		r.diags.Errorf(pair.Pos, diag.InvalidValue, "an empty `status` is null, which switches nothing on").
			WithHint("write `status: {}`")
	}
	for _, entry := range subresources.Block("scale") {
		kind.KeyPos[entry.Key.Name] = entry.Pos
	}
	columns := block.Get("printerColumns")
	for i, column := range jsonval.Get[[]any](columns.Value) {
		kind.Columns = append(kind.Columns, model.Located[jsonval.Object]{
			Value: jsonval.Get[jsonval.Object](column), Pos: columns.Node.Items[i].Pos,
		})
	}
	for _, node := range block.Get("selectableFields").Node.Elements() {
		kind.SelectableFields = append(kind.SelectableFields, located(cmp.Or(node.Get("jsonPath"), node)))
	}
	if r.gates != nil {
		// These are for the Go code, and may name what `with` leaves out here.
		return
	}
	kind.Moved = readMoves(block.Get("moved").Node)
	for _, pair := range block.Get("moved").Node.Entries() {
		if pair.Value.IsNull() {
			kind.Unpaired = append(kind.Unpaired, model.Located[string]{Value: pair.Key, Pos: pair.Pos})
		}
	}
	for _, pair := range block.Get("joined").Node.Entries() {
		before, after, _ := strings.Cut(pair.Key, ">")
		kind.Joined = append(kind.Joined, model.JoinedStep{
			Pos: pair.Pos, Versions: [2]string{before, after}, Moved: readMoves(pair.Value),
		})
	}
	kind.Computed = locatedItems(block.Get("computed").Node)
}

func readMoves(node *yamldoc.Node) []model.Move {
	var moves []model.Move
	for _, pair := range node.Entries() {
		if pair.Value.IsNull() {
			continue
		}
		move := model.Move{From: model.Located[string]{Value: pair.Key, Pos: pair.Pos}}
		move.To = move.From
		if pair.Value.Kind == yamldoc.Scalar {
			move.To = located(pair.Value)
		}
		for name, into := range map[string]*model.Located[string]{
			"to": &move.To, "unit": &move.Unit, "key": &move.Key, "value": &move.Value,
		} {
			if value := pair.Value.Get(name); value != nil {
				*into = located(value)
			}
		}
		for _, renamed := range pair.Value.Get("values").Entries() {
			move.Values = append(move.Values, model.RenamedValue{
				From: model.Located[string]{Value: renamed.Key, Pos: renamed.Pos}, To: renamed.Value.JSON(),
			})
		}
		moves = append(moves, move)
	}
	return moves
}
