package resources

import (
	"errors"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/convtable"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Kind is a CRD as a cluster serves it, with the webhook that kindsmith generates. It is safe for concurrent use.
type Kind struct {
	*model.CRD
	Validator *server.Validator
	// Converted is the kind as the webhook knows it, which is with every gate on. It is nil without a webhook.
	Converted *model.Resource
	table     func() *converter.Table
}

// Kinds returns the kinds of some CRDs. api is their API with every gate on.
func Kinds(api *model.API, crds []*model.CRD) []*Kind {
	var kinds []*Kind
	for _, c := range crds {
		noTable := func() *converter.Table { return nil }
		kinds = append(kinds, &Kind{CRD: c, Validator: server.NewValidator(c.CRD, c.Target), table: noTable})
	}
	for _, group := range api.Groups {
		table := sync.OnceValue(func() *converter.Table { return convtable.Build(api, group) })
		for _, resource := range group.Resources {
			i := slices.IndexFunc(crds, func(c *model.CRD) bool {
				return c.Resource.Group == resource.Group && c.Resource.Kind == resource.Kind
			})
			if i >= 0 && resource.Converts && resource.Conversion["strategy"] == "Webhook" {
				kinds[i].Converted, kinds[i].table = resource, table
			}
		}
	}
	return kinds
}

// Verb is a sort of write.
type Verb string

// The verbs, by their names in test files.
const (
	Create       Verb = "create"
	Update       Verb = "update"
	UpdateStatus Verb = "status"
)

// Send returns a validator's answer to the write.
func (verb Verb) Send(validator *server.Validator, object, old jsonval.Object) server.Result {
	switch verb {
	case Create:
		return validator.Create(object)
	case Update:
		return validator.Update(object, old)
	}
	return validator.UpdateStatus(object, old)
}

// Write returns the cluster's answer to a write. old is in the version of object, or nil for a creation.
func (k *Kind) Write(verb Verb, object, old jsonval.Object) server.Result {
	result := verb.Send(k.Validator, object, old)
	if !result.Accepted() || k.Converted == nil || !k.Converted.HasGeneratedWebhook() {
		return result
	}
	subresource := ""
	if verb == UpdateStatus && k.Version(server.VersionOf(object)).HasStatusSubresource() {
		subresource = "status"
	}
	old, _ = writepath.ToObject(old) // It fails only for nil, since the write has read the object.
	return k.Validator.Admit(result, old, subresource, k.table())
}

// Version returns the version with a name, or nil.
func (k *Kind) Version(name string) *model.Kind {
	i := slices.IndexFunc(k.Resource.Versions, func(version *model.Kind) bool { return version.Version() == name })
	if i < 0 {
		return nil
	}
	return k.Resource.Versions[i]
}

// Read returns an object as a client of a version gets it. The object lacks the values that only a hook could give,
// and there is a failure for each of those.
func (k *Kind) Read(object jsonval.Object, version string) (jsonval.Object, []converter.ValueError, error) {
	if server.VersionOf(object) == version {
		return object, nil, nil
	}
	object, err := writepath.ToObject(object)
	if err != nil {
		return nil, nil, err
	}
	var unconverted []converter.ValueError
	if k.Converted != nil {
		unconverted = slices.DeleteFunc(k.table().Failures(object, version), func(f converter.ValueError) bool {
			return !errors.As(f, new(convtable.HookError))
		})
	}
	object, err = k.Validator.Read(object, version, k.table())
	return object, unconverted, err
}

// Follow returns where another version has the value at a path, or nil. The kind has a webhook.
func (k *Kind) Follow(path openapi.Path, from, to string) openapi.Path {
	kinds := k.table().Kinds
	i := slices.IndexFunc(kinds, func(kind *converter.Kind) bool { return kind.Name == k.Resource.Kind })
	there, _ := openapi.ParsePath(kinds[i].Follow(converter.Path(path), from, to).String()) // No text is no path.
	return there
}
