package resources

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Batch is the objects of one run.
type Batch struct {
	Objects []manifest.Object
	// Old has stored objects. An object with the kind, namespace and name of one of them is an update.
	Old []manifest.Object
	// Status also judges each object's status, as a write to the status subresource after the object's own.
	Status bool
}

// Outcome counts what became of a batch.
type Outcome struct {
	// Stored has the accepted objects, in order.
	Stored []jsonval.Object
	// Updates counts the accepted and the refused objects that had an old one.
	Refused, Skipped, Updates int
}

// Manifests judges the objects whose group one of the CRDs has, and reports each problem at its line.
func Manifests(crds []*model.CRD, batch Batch, diags *diag.List) (Outcome, error) {
	j := &judge{groups: map[string]map[string]*model.CRD{}, validators: map[*model.CRD]*Validator{}, status: batch.Status, diags: diags}
	for _, c := range crds {
		if j.groups[c.Resource.Group] == nil {
			j.groups[c.Resource.Group] = map[string]*model.CRD{}
		}
		j.groups[c.Resource.Group][c.Resource.Kind] = c
	}
	j.old = indexOld(batch.Old)
	for _, object := range batch.Objects {
		if c := j.route(object); c != nil {
			if err := j.judge(c, object); err != nil {
				return Outcome{}, err
			}
		}
	}
	if len(batch.Old) > 0 && j.Updates == 0 && len(j.Stored) > 0 {
		diags.Warnf(batch.Old[0].Node.Pos, NotJudged, "no object has the kind, namespace and name of an old one, so none was judged as an update")
	}
	return j.Outcome, nil
}

type judge struct {
	Outcome
	// groups has the CRDs by group and kind.
	groups     map[string]map[string]*model.CRD
	validators map[*model.CRD]*Validator
	old        map[identity][]manifest.Object
	status     bool
	diags      *diag.List
}

// groupOf also returns a group that stands alone, without its version.
func groupOf(object manifest.Object) string {
	group, _, _ := strings.Cut(object.APIVersion(), "/")
	return group
}

// route returns the CRD of an object, or counts the object as skipped or refused.
func (j *judge) route(object manifest.Object) *model.CRD {
	group, kind := groupOf(object), object.Kind()
	kinds := j.groups[group]
	if kinds[kind] != nil {
		return kinds[kind]
	}
	at := func(key string) diag.Pos { return locate(object.Node, key).position(Problem{}) }
	var homes []string
	for _, name := range slices.Sorted(maps.Keys(j.groups)) {
		if j.groups[name][kind] != nil {
			homes = append(homes, name)
		}
	}
	switch {
	case kinds != nil && kind != "":
		names := slices.Sorted(maps.Keys(kinds))
		j.diags.Errorf(at("kind"), UnknownKind, "%s has no kind %q", group, kind).
			WithHint("its kinds are %s", strings.Join(names, ", ")).Suggest(kind, names)
	case (group == "" || kind == "") && (kinds != nil || homes != nil || isMeantAsObject(object)):
		j.diags.Errorf(object.Node.Pos, InvalidResource, "this is not a Kubernetes object").WithHint("an object is a mapping with `apiVersion` and `kind`")
	default:
		if meant := diag.Closest(group, homes); meant != "" {
			j.diags.Warnf(at("apiVersion"), NotJudged, "the %s is skipped, as the spec has no group %q", kind, group).WithHint("did you mean %q?", meant)
		}
		j.Skipped++
		return nil
	}
	j.Refused++
	return nil
}

// isMeantAsObject tells a resource that lacks its header from the other YAML that lies beside resources.
func isMeantAsObject(object manifest.Object) bool {
	return !object.InFolder && !strings.HasPrefix(strings.ToLower(filepath.Base(object.Node.Pos.File)), "kustomization")
}

func (j *judge) judge(c *model.CRD, object manifest.Object) error {
	if j.validators[c] == nil {
		typed, err := openapi.Typed(c.Object)
		if err != nil {
			return err
		}
		j.validators[c] = New(typed)
	}
	verdict := j.write(j.validators[c], object)
	if verdict.Deprecation != "" {
		j.diags.Warnf(object.Node.Get("apiVersion").Pos, DeprecatedVersion, "%s", verdict.Deprecation)
	}
	_, version, _ := strings.Cut(object.APIVersion(), "/")
	for _, problem := range verdict.Problems {
		diagnose(problem, object.Node, c.SchemaJSON(version), j.diags)
	}
	if verdict.Accepted() && !object.RepeatsKey {
		j.Stored = append(j.Stored, verdict.Stored)
	} else {
		j.Refused++
	}
	return nil
}

func (j *judge) write(validator *Validator, object manifest.Object) Verdict {
	sent := object.JSON()
	var verdict Verdict
	switch candidates := j.oldOnes(object, validator.namespaced()); len(candidates) {
	case 0:
		verdict = validator.Create(sent)
	case 1:
		j.Updates++
		old := candidates[0].JSON()
		shareNamespace(sent, old)
		verdict = validator.Update(sent, old)
	default:
		return Verdict{Problems: []Problem{{
			Code: OldResource, Path: "metadata.name", Message: "several old objects have this name",
			Hint: "they are at " + candidates[0].Node.Pos.String() + " and " + candidates[1].Node.Pos.String() + "; pass one, or state the namespaces",
		}}}
	}
	if j.status && verdict.Accepted() && sent["status"] != nil {
		sent["metadata"] = verdict.Stored["metadata"]
		verdict = validator.UpdateStatus(sent, verdict.Stored)
	}
	return verdict
}
