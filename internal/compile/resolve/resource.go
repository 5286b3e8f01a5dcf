package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// resourceReader joins the versions of each kind, and reads the keys that they share.
type resourceReader struct {
	*schemaIndex
	diags  *diag.List
	output model.Output
}

func gatherResources(api *model.API, index *schemaIndex, diags *diag.List) {
	r := &resourceReader{index, diags, api.Output}
	for _, group := range api.Groups {
		byKind := map[string]*model.Resource{}
		for _, pkg := range slices.Backward(group.Versions) {
			for _, kind := range pkg.Kinds {
				name := kind.Type.SpecName
				if byKind[name] == nil {
					byKind[name] = &model.Resource{Group: group.Name, Kind: name, KeyPos: map[string]diag.Pos{}}
					group.Resources = append(group.Resources, byKind[name])
				}
				kind.Resource, byKind[name].Versions = byKind[name], append(byKind[name].Versions, kind)
			}
		}
		slices.SortFunc(group.Resources, func(a, b *model.Resource) int { return cmp.Compare(a.Kind, b.Kind) })
		if group.Internal != nil {
			origin := r.packages.find(group.Name, internalVersion).origin
			for _, kind := range group.Internal.Kinds {
				kind.Neighbour = origin.byName[kind.Type.SpecName].typ.Kind
				kind.Resource, kind.Neighbour.Resource.Internal = kind.Neighbour.Resource, kind
			}
		}
		for _, resource := range group.Resources {
			r.readResourceKeys(resource)
			r.checkStorage(resource)
			for _, kind := range resource.Versions {
				r.checkPaths(kind)
			}
		}
		CheckResourceNames(group.Resources, diags)
	}
}

func (r *resourceReader) readResourceKeys(resource *model.Resource) {
	values, ownConversion := jsonval.Object{}, false
	for _, kind := range resource.Versions {
		block := r.kinds[kind]
		ownConversion = ownConversion || block.Block("go").Get("conversion").Value == false
		for _, key := range spec.ResourceKeys {
			entry := block.Get(key.Name)
			if entry.Node == nil {
				continue
			}
			if key.Name == "conversion" {
				entry.Value = r.conversion(entry, kind)
			}
			if values[key.Name] == nil {
				values[key.Name], resource.KeyPos[key.Name] = entry.Value, entry.Pos
			} else if !jsonval.Equal(values[key.Name], entry.Value) {
				r.diags.Errorf(entry.Pos, diag.Conflict,
					"%q of %s differs from that at %s", key.Name, resource.Kind, resource.KeyPos[key.Name]).
					WithHint("it belongs to the kind across its versions: state it once")
			}
		}
	}
	text := func(key, fallback string) string { return cmp.Or(jsonval.Get[string](values[key]), fallback) }
	resource.Plural = text("plural", naming.Plural(resource.Kind))
	resource.Singular = text("singular", strings.ToLower(resource.Kind))
	resource.ListKind, resource.Scope = text("listKind", resource.Kind+"List"), text("scope", "Namespaced")
	resource.Access = text("access", "none")
	resource.ShortNames = jsonval.Strings(values["shortNames"])
	resource.Categories = jsonval.Strings(values["categories"])
	resource.Labels = jsonval.Get[jsonval.Object](values["labels"])
	resource.Annotations = jsonval.Get[jsonval.Object](values["annotations"])
	resource.Conversion = jsonval.Get[jsonval.Object](values["conversion"])
	if resource.Conversion == nil {
		resource.Conversion = impliedConversion(r.output, resource)
	}
	hasWebhook := resource.Conversion["strategy"] == "Webhook" && len(resource.Versions) > 1
	resource.Converts = !ownConversion && (hasWebhook || resource.Internal != nil)
	resource.MayConvert = !ownConversion && !resource.Converts && resource.Conversion == nil && len(resource.Versions) > 1
}

// conversion returns the CRD's block, with the `service` shorthand expanded.
func (r *resourceReader) conversion(entry spec.Entry, kind *model.Kind) jsonval.Object {
	block := maps.Clone(jsonval.Get[jsonval.Object](entry.Value))
	service, isShort := block["service"].(string)
	if !isShort {
		if block["strategy"] == nil && block["webhook"] != nil {
			block["strategy"] = "Webhook"
		}
		if block["strategy"] == nil {
			r.diags.Errorf(entry.Pos, diag.MissingKey, "a conversion needs a service or a strategy").
				WithHint("write {service: namespace/name} or {strategy: None}")
			kind.Broken = true
		}
		return block
	}
	namespace, name, _ := strings.Cut(service, "/")
	switch pos := entry.Node.Get("service").Pos; {
	case len(validation.IsDNS1123Label(namespace)) > 0 || len(validation.IsDNS1123Label(name)) > 0:
		r.diags.Errorf(pos, diag.InvalidValue, "%q does not name a Service", service).WithHint("write namespace/name")
		kind.Broken = true
	case block["webhook"] != nil || block["strategy"] == "None":
		r.diags.Errorf(pos, diag.Conflict, "`service` stands for the whole conversion block").
			WithHint("keep either it or `strategy` and `webhook`")
	}
	return webhookAt(namespace, name)
}

// webhookAt returns the conversion block for the generated webhook behind a Service.
func webhookAt(namespace, name string) jsonval.Object {
	return jsonval.Object{"strategy": "Webhook", "webhook": jsonval.Object{
		"conversionReviewVersions": []any{"v1"},
		"clientConfig": jsonval.Object{
			"service": jsonval.Object{"namespace": namespace, "name": name, "path": "/convert"},
		},
	}}
}

func (r *resourceReader) checkStorage(resource *model.Resource) {
	newest := resource.Versions[len(resource.Versions)-1]
	if len(resource.Versions) == 1 && !r.kinds[newest].Has("storage") {
		newest.Storage = true
	}
	var stored *model.Kind
	for _, kind := range resource.Versions {
		switch {
		case !kind.Storage:
		case stored == nil:
			stored = kind
		default:
			r.diags.Errorf(kind.KeyPos["storage"], diag.Storage,
				"%s is already stored as %s, at %s", resource.Kind, stored.Version(), stored.KeyPos["storage"]).
				WithHint("exactly one version says `storage: true`")
			kind.Storage = false
		}
	}
	if stored == nil {
		r.diags.Errorf(newest.KeyPos["storage"].Or(newest.Pos), diag.Storage,
			"no version of %s is the storage version", resource.Kind).
			WithHint("add `storage: true` to one; for objects that exist, that is the version they are stored in today")
		newest.Storage = true
	}
}
