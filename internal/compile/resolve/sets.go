package resolve

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// readSets reads `output.crd`.
func (r *keyReader) readSets(entry spec.Entry) []model.CRDSet {
	switch {
	case entry.Node == nil, entry.Value == true, entry.Value == false:
		return []model.CRDSet{{Path: model.DefaultCRDDirectory, MayLeaveProject: true, NotWritten: entry.Value == false}}
	case entry.Node.Kind != yamldoc.Sequence:
		set := r.readSet(entry.Node)
		set.MayLeaveProject = entry.Node.Kind == yamldoc.Scalar
		return []model.CRDSet{set}
	case len(entry.Node.Items) == 0:
		r.diags.Errorf(entry.Pos, diag.InvalidValue, "the list of sets is empty").WithHint("add a path, or remove the key")
		return r.readSets(spec.Entry{})
	}
	var sets []model.CRDSet
	for _, node := range entry.Node.Items {
		sets = append(sets, r.readSet(node))
	}
	return sets
}

func (r *keyReader) readSet(node *yamldoc.Node) model.CRDSet {
	at, block := spec.Entry{Written: "crd", Node: node}, spec.Block(nil)
	if node.Kind == yamldoc.Mapping {
		block = spec.Read(node, spec.CRDSet, new(diag.List))
		at = block.Get("path")
	}
	descriptions := block.Flag("descriptions")
	set := model.CRDSet{
		Pos: node.Pos, Path: r.relativePath(at, model.DefaultCRDDirectory), FileName: block.Text("fileName"),
		Kinds: locatedItems(block.Get("kinds").Node), NoDescriptions: descriptions != nil && !*descriptions,
	}
	set.OneFile, set.Header, set.AsYQ = isYAMLFile(set.Path), block.Text("header"), block.Text("style") == "yq"
	set.MaxDescriptionLength = int(jsonval.Get[int64](block.Get("maxDescriptionLength").Value))
	set.NoEmbeddedMetadata = block.Get("embeddedMetadata").Value == false
	set.Conversions = r.readConversions(block.Get("conversion").Node)
	for _, gate := range block.Get("gates").Node.Elements() {
		set.Gates = append(set.Gates, r.gate(gate))
	}
	if kinds := block.Get("kinds"); kinds.Node != nil && set.Kinds == nil {
		r.diags.Errorf(kinds.Pos, diag.InvalidValue, "the list of kinds is empty").WithHint("leave it out for all kinds")
	}
	r.checkFileName(block.Get("fileName"), set)
	var labels, annotations map[string]string
	isHelm := block.Has("helm")
	set.Labels, labels = r.readMetadata(block.Get("labels"), isHelm, metav1validation.ValidateLabels)
	set.Annotations, annotations = r.readMetadata(block.Get("annotations"), isHelm, apivalidation.ValidateAnnotations)
	if isHelm {
		set.Helm = r.readHelm(block.Block("helm"))
		set.Helm.Labels, set.Helm.Annotations = labels, annotations
	}
	set.Roles = isSet(block.Flag("roles"))
	if block.Has("webhook") {
		set.Webhook = r.readWebhook(block.Block("webhook"), block.Get("webhook").Pos, isHelm)
	}
	return set
}

func (r *keyReader) readWebhook(block spec.Block, pos diag.Pos, isHelm bool) *model.Webhook {
	selector, templated := r.readMetadata(block.Get("selector"), isHelm, metav1validation.ValidateLabels)
	if maps.Copy(selector, templated); len(selector) == 0 && block.Has("selector") {
		r.diags.Errorf(block.Get("selector").Pos, diag.InvalidValue, "an empty selector finds no pods").
			WithHint("write the labels of your operator's pods, such as {app: my-operator}")
	}
	webhook := &model.Webhook{
		Pos: pos, Selector: selector, TargetPort: "9443", CertManager: isSet(block.Flag("certManager")),
	}
	switch node := block.Get("targetPort").Node; {
	case node == nil:
	case isHelm && strings.Contains(node.Text, "{{"):
		webhook.TargetPort = r.templateText(node.Text, node.Pos)
	case isPortNumber(node.Text) || len(validation.IsValidPortName(node.Text)) == 0:
		webhook.TargetPort = node.Text
	default:
		r.diags.Errorf(node.Pos, diag.InvalidValue, "%q is neither the number nor the name of a port", node.Text).
			WithHint("write one such as 9443 or webhook; only a set with `helm` takes {{ }}")
	}
	return webhook
}

func isPortNumber(text string) bool {
	number, err := strconv.Atoi(text)
	return err == nil && len(validation.IsValidPortNum(number)) == 0
}

func (r *keyReader) readConversions(node *yamldoc.Node) map[string]*apiextensionsv1.CustomResourceConversion {
	if node == nil {
		return nil
	}
	conversions := map[string]*apiextensionsv1.CustomResourceConversion{}
	for _, pair := range node.Entries() {
		conversion := &apiextensionsv1.CustomResourceConversion{}
		block := jsonval.Get[jsonval.Object](pair.Value.JSON())
		err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(block, conversion, true)
		if err != nil || conversion.Strategy == "" {
			reason := cmp.Or(err, errors.New("it has no strategy"))
			r.diags.Errorf(pair.Pos, diag.InvalidValue, "this is not the conversion block of a CRD: %v", reason).
				WithHint("write it as the CRD has it, with `strategy` and `webhook`")
		}
		conversions[pair.Key] = conversion
	}
	return conversions
}

func isYAMLFile(name string) bool {
	return strings.EqualFold(path.Ext(name), ".yaml") || strings.EqualFold(path.Ext(name), ".yml")
}

var fileNamePattern = regexp.MustCompile(`^([\w.@+-]|\{(group|plural|singular|kind)\})+$`)

func (r *keyReader) checkFileName(entry spec.Entry, set model.CRDSet) {
	switch {
	case entry.Node == nil:
	case set.OneFile:
		r.diags.Errorf(entry.Pos, diag.Conflict, "%s is one file, so the set takes no fileName", set.Path).
			WithHint("remove it, or name a directory")
	case !fileNamePattern.MatchString(set.FileName) || !isYAMLFile(set.FileName):
		r.diags.Errorf(entry.Node.Pos, diag.OutputPath, "%q is not the name of a YAML file", set.FileName).
			WithHint("write one such as crd-{plural}.yaml; the placeholders are {group}, {plural}, {singular} and {kind}")
	}
}

// readMetadata reads labels or annotations, and sets apart those whose values only Helm can work out.
func (r *keyReader) readMetadata(
	entry spec.Entry, isHelm bool, validate func(map[string]string, *field.Path) field.ErrorList,
) (fixed, templated map[string]string) {
	fixed, templated = map[string]string{}, map[string]string{}
	for _, pair := range entry.Node.Entries() {
		value := pair.Value.Text
		if isHelm && strings.Contains(value, "{{") {
			templated[pair.Key], value = r.templateText(value, pair.Value.Pos), ""
		} else {
			fixed[pair.Key] = value
		}
		if problems := validate(map[string]string{pair.Key: value}, field.NewPath(entry.Written)); len(problems) > 0 {
			r.diags.Errorf(pair.Pos, diag.CRDRefused, "the server refuses %q: %s", pair.Key, problems[0].Detail).
				WithHint("a key is a name with an optional domain before it, and only a set with `helm` takes {{ }}")
		}
	}
	return fixed, templated
}

// placeSets finds the charts and the kustomization that the sets belong to. dir is the spec's directory.
func (r *keyReader) placeSets(dir string, kustomization spec.Entry) {
	for i := range r.api.Output.Sets {
		placeInChart(&r.api.Output.Sets[i], dir)
	}
	r.readKustomization(kustomization)
}

func (r *keyReader) readKustomization(entry spec.Entry) {
	const name = "kustomization.yaml"
	out := &r.api.Output
	if entry.Node == nil || entry.Value == false {
		return
	}
	if out.Sets[0].NotWritten {
		r.diags.Errorf(entry.Pos, diag.Conflict, "with `crd: false` there are no CRDs for a kustomization to list").
			WithHint("remove one of the two keys")
		return
	}
	out.KustomizedSet = slices.IndexFunc(out.Sets, func(set model.CRDSet) bool { return set.Helm == nil })
	if out.KustomizedSet < 0 {
		r.diags.Errorf(entry.Pos, diag.Conflict, "kustomize cannot read Helm templates").WithHint("add a set without `helm`")
		return
	}
	dir := out.Sets[out.KustomizedSet].Directory()
	if entry.Value != true {
		if dir = r.relativePath(entry, dir); path.Base(dir) == name {
			dir = path.Dir(dir)
		}
		isBelow := func(set model.CRDSet) bool { return set.Helm == nil && pathname.Contains(dir, set.Path) }
		out.KustomizedSet = max(out.KustomizedSet, slices.IndexFunc(out.Sets, isBelow))
	}
	out.Kustomization = model.Located[string]{Value: path.Join(dir, name), Pos: entry.Pos}
}
