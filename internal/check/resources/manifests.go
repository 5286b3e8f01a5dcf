// Package resources validates the custom resources in manifests. It takes the project's CRDs and parsed manifests,
// and gives the API server's errors as diagnostics, each at its line.
package resources

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Batch is the objects of one run.
type Batch struct {
	Objects []manifest.Object
	// Old has stored objects. An object with the kind, namespace and name of one of them is an update.
	Old []manifest.Object
	// Status also validates each object's status, as a write to the status subresource after the object's own.
	Status bool
}

// Outcome counts what became of a batch.
type Outcome struct {
	// Stored has the accepted objects, in order.
	Stored []jsonval.Object
	// Updates counts the accepted and the refused objects that had an old one.
	Refused, Skipped, Updates int
}

// Validate checks the objects whose group one of the kinds has, and reports each problem at its line.
func Validate(kinds []*Kind, batch Batch, diags *diag.List) Outcome {
	v := &batchValidator{old: indexOld(batch.Old), status: batch.Status, diags: diags}
	v.groups = map[string]map[string]*Kind{}
	for _, k := range kinds {
		if v.groups[k.Resource.Group] == nil {
			v.groups[k.Resource.Group] = map[string]*Kind{}
		}
		v.groups[k.Resource.Group][k.Resource.Kind] = k
	}
	for _, old := range batch.Old {
		v.checkGroup(old)
	}
	for _, object := range batch.Objects {
		if c := v.route(object); c != nil {
			v.validate(c, object)
		}
	}
	if len(batch.Old) > 0 && v.Updates == 0 && len(v.Stored) > 0 {
		diags.Warnf(batch.Old[0].Node.Pos, NotValidated,
			"no object has the kind, namespace and name of an old one, so none was validated as an update")
	}
	return v.Outcome
}

type batchValidator struct {
	Outcome
	// groups has the kinds by group and name.
	groups map[string]map[string]*Kind
	old    map[identity][]manifest.Object
	status bool
	diags  *diag.List
}

// groupOf returns the group of an apiVersion, even if the version is missing.
func groupOf(object manifest.Object) string {
	group, _, _ := strings.Cut(object.APIVersion(), "/")
	return group
}

// route returns the kind of an object, or counts the object as skipped or refused.
func (v *batchValidator) route(object manifest.Object) *Kind {
	group, kind := groupOf(object), object.Kind()
	kinds := v.groups[group]
	if kinds[kind] != nil {
		return kinds[kind]
	}
	switch {
	case kinds != nil && kind != "":
		names := slices.Sorted(maps.Keys(kinds))
		v.diags.Errorf(valuePos(object, "kind"), server.UnknownKind, "%s has no kind %q", group, kind).
			WithHint("its kinds are %s", strings.Join(names, ", ")).Suggest(kind, names)
	case (group == "" || kind == "") && (kinds != nil || v.groupsWith(kind) != nil || isMeantAsObject(object)):
		v.diags.Errorf(object.Node.Pos, server.InvalidResource, "this is not a Kubernetes object").
			WithHint("an object is a mapping with `apiVersion` and `kind`")
	default:
		v.checkGroup(object)
		v.Skipped++
		return nil
	}
	v.Refused++
	return nil
}

func valuePos(object manifest.Object, key string) diag.Pos {
	return locate(object.Node, key).position(server.Problem{})
}

func (v *batchValidator) groupsWith(kind string) []string {
	var groups []string
	for _, name := range slices.Sorted(maps.Keys(v.groups)) {
		if v.groups[name][kind] != nil {
			groups = append(groups, name)
		}
	}
	return groups
}

// checkGroup reports an object that has one of the kinds, in a group that is nearly that kind's.
func (v *batchValidator) checkGroup(object manifest.Object) {
	group, kind := groupOf(object), object.Kind()
	if meant := diag.Closest(group, v.groupsWith(kind)); meant != "" && v.groups[group] == nil {
		v.diags.Errorf(valuePos(object, "apiVersion"), NotValidated, "the %s is skipped, as the API has no group %q",
			kind, group).WithHint("did you mean %q?", meant)
	}
}

// isMeantAsObject tells a resource without apiVersion or kind from unrelated YAML in the same directory.
func isMeantAsObject(object manifest.Object) bool {
	name := strings.ToLower(filepath.Base(object.Node.Pos.File))
	return !object.InDir && !strings.HasPrefix(name, "kustomization")
}

func (v *batchValidator) validate(c *Kind, object manifest.Object) {
	result := v.write(c, object)
	if result.Deprecation != "" {
		v.diags.Warnf(object.Node.Get("apiVersion").Pos, DeprecatedVersion, "%s", result.Deprecation)
	}
	_, version, _ := strings.Cut(object.APIVersion(), "/")
	if kind := c.Version(version); kind != nil {
		warnDeprecated(object.Node, kind.Type.Schema, nil, v.diags)
	}
	for _, problem := range result.Problems {
		diagnose(problem, object.Node, c.Schemas[version], v.diags)
	}
	if result.Accepted() && !object.RepeatsKey {
		v.Stored = append(v.Stored, result.Stored)
	} else {
		v.Refused++
	}
}

func (v *batchValidator) write(kind *Kind, object manifest.Object) server.Result {
	sent := object.JSON()
	var result server.Result
	switch candidates := v.oldCandidates(object, kind.Validator.Namespaced()); len(candidates) {
	case 0:
		result = kind.Write(Create, sent, nil)
	case 1:
		v.Updates++
		old := candidates[0].JSON()
		shareNamespace(sent, old)
		result = update(kind, sent, old)
	default:
		return server.Result{Problems: []server.Problem{{
			Code: server.OldResource, Path: "metadata.name", Message: "several old objects have this name",
			Hint: "they are at " + candidates[0].Node.Pos.String() + " and " + candidates[1].Node.Pos.String() +
				"; pass one, or state the namespaces",
		}}}
	}
	if v.status && result.Accepted() && sent["status"] != nil {
		sent["metadata"] = result.Stored["metadata"]
		result = kind.Write(UpdateStatus, sent, result.Stored)
	}
	return result
}
