// Package resources validates the custom resources in manifests. It takes the project's CRDs and parsed manifests,
// and gives the API server's errors as diagnostics, each at its line.
package resources

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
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

// Validate checks the objects whose group one of the CRDs has, and reports each problem at its line.
func Validate(crds []*model.CRD, batch Batch, diags *diag.List) Outcome {
	v := &batchValidator{
		groups:     map[string]map[string]*model.CRD{},
		validators: map[*model.CRD]*server.Validator{},
		old:        indexOld(batch.Old),
		status:     batch.Status,
		diags:      diags,
	}
	for _, c := range crds {
		if v.groups[c.Resource.Group] == nil {
			v.groups[c.Resource.Group] = map[string]*model.CRD{}
		}
		v.groups[c.Resource.Group][c.Resource.Kind] = c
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
	// groups has the CRDs by group and kind.
	groups     map[string]map[string]*model.CRD
	validators map[*model.CRD]*server.Validator
	old        map[identity][]manifest.Object
	status     bool
	diags      *diag.List
}

// groupOf returns the group of an apiVersion, even if the version is missing.
func groupOf(object manifest.Object) string {
	group, _, _ := strings.Cut(object.APIVersion(), "/")
	return group
}

// route returns the CRD of an object, or counts the object as skipped or refused.
func (v *batchValidator) route(object manifest.Object) *model.CRD {
	group, kind := groupOf(object), object.Kind()
	kinds := v.groups[group]
	if kinds[kind] != nil {
		return kinds[kind]
	}
	at := func(key string) diag.Pos { return locate(object.Node, key).position(server.Problem{}) }
	var groupsWithKind []string
	for _, name := range slices.Sorted(maps.Keys(v.groups)) {
		if v.groups[name][kind] != nil {
			groupsWithKind = append(groupsWithKind, name)
		}
	}
	switch {
	case kinds != nil && kind != "":
		names := slices.Sorted(maps.Keys(kinds))
		v.diags.Errorf(at("kind"), server.UnknownKind, "%s has no kind %q", group, kind).
			WithHint("its kinds are %s", strings.Join(names, ", ")).Suggest(kind, names)
	case (group == "" || kind == "") && (kinds != nil || groupsWithKind != nil || isMeantAsObject(object)):
		v.diags.Errorf(object.Node.Pos, server.InvalidResource, "this is not a Kubernetes object").
			WithHint("an object is a mapping with `apiVersion` and `kind`")
	default:
		if meant := diag.Closest(group, groupsWithKind); meant != "" {
			v.diags.Warnf(at("apiVersion"), NotValidated, "the %s is skipped, as the spec has no group %q", kind, group).
				WithHint("did you mean %q?", meant)
		}
		v.Skipped++
		return nil
	}
	v.Refused++
	return nil
}

// isMeantAsObject tells a resource without apiVersion or kind from unrelated YAML in the same directory.
func isMeantAsObject(object manifest.Object) bool {
	name := strings.ToLower(filepath.Base(object.Node.Pos.File))
	return !object.InDir && !strings.HasPrefix(name, "kustomization")
}

func (v *batchValidator) validate(c *model.CRD, object manifest.Object) {
	if v.validators[c] == nil {
		v.validators[c] = server.NewValidator(c.CRD, c.Target)
	}
	result := v.write(v.validators[c], object)
	if result.Deprecation != "" {
		v.diags.Warnf(object.Node.Get("apiVersion").Pos, DeprecatedVersion, "%s", result.Deprecation)
	}
	_, version, _ := strings.Cut(object.APIVersion(), "/")
	for _, kind := range c.Resource.Versions {
		if kind.Version() == version {
			warnDeprecated(object.Node, kind.Type.Schema, nil, v.diags)
		}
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

func (v *batchValidator) write(validator *server.Validator, object manifest.Object) server.Result {
	sent := object.JSON()
	var result server.Result
	switch candidates := v.oldCandidates(object, validator.Namespaced()); len(candidates) {
	case 0:
		result = validator.Create(sent)
	case 1:
		v.Updates++
		old := candidates[0].JSON()
		shareNamespace(sent, old)
		result = validator.Update(sent, old)
	default:
		return server.Result{Problems: []server.Problem{{
			Code: server.OldResource, Path: "metadata.name", Message: "several old objects have this name",
			Hint: "they are at " + candidates[0].Node.Pos.String() + " and " + candidates[1].Node.Pos.String() +
				"; pass one, or state the namespaces",
		}}}
	}
	if v.status && result.Accepted() && sent["status"] != nil {
		sent["metadata"] = result.Stored["metadata"]
		result = validator.UpdateStatus(sent, result.Stored)
	}
	return result
}
