package fromgo

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/importer/repository"
	"github.com/kindsmith/kindsmith/generator/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// setDeployment gives a set the labels, annotations, conversion blocks and Helm actions of a copy.
// It says why that cannot be done, if not.
func (im *importer) setDeployment(node *yamldoc.Node, a adoption, built []*model.CRD) (reason string) {
	const uneven = "its CRDs differ from each other in their labels, annotations or templates"
	conversions, differs, helm := yamldoc.NewMapping(), false, jsonval.Object{}
	var added jsonval.Object
	for _, file := range a.Files {
		chart := cmp.Or(file.Chart, &repository.Chart{})
		for _, old := range file.CRDs {
			ours := crdNamed(built, old.Name)
			if ours == nil {
				continue
			}
			more := moreMetadata(old, ours.CRD, chart)
			conversion, service := conversionOf(old, chart)
			if added != nil && !jsonval.Equal(added, more) {
				return uneven
			}
			for key, value := range map[string]string{"if": chart.If, "labels": chart.Labels, "annotations": chart.Annotations, "service": service} {
				if stated := jsonval.Get[string](helm[key]); added != nil && stated != value && (key != "service" || stated != "" && value != "") {
					return uneven
				} else if value != "" {
					helm[key] = value
				}
			}
			if added = more; conversion != nil {
				conversions.Set(shortestName(old, built), yamldoc.FromJSON(conversion))
			}
			if differs = differs || !jsonval.Equal(conversion, ours.Resource.Conversion); repository.IsTemplated(jsonval.Text([]any{conversion, schemasOf(old)})) {
				return "it has template actions that a set with `helm` cannot write"
			}
		}
	}
	setDefaults(node, added)
	if differs {
		node.Set("conversion", conversions)
	}
	if a.Files[0].Chart != nil {
		setDefault(node, "helm", helm)
	}
	return ""
}

func schemasOf(crd *openapi.CRD) any { return jsonval.Get[any](crd.JSON(), "spec", "versions") }

// moreMetadata returns the labels and annotations that a CRD of a copy has beyond those of the spec's.
func moreMetadata(old, ours *openapi.CRD, chart *repository.Chart) jsonval.Object {
	more := jsonval.Object{}
	for key, entries := range metadataOf(old) {
		extra := jsonval.Object{}
		for name, value := range entries {
			if known, has := metadataOf(ours)[key][name]; !has || known != value {
				extra[name], more[key] = chart.Restore(value), extra
			}
		}
	}
	return more
}

// conversionOf returns the conversion block of a CRD, or nil, and its service as template text if a chart chooses that.
func conversionOf(crd *openapi.CRD, chart *repository.Chart) (block jsonval.Object, service string) {
	block = jsonval.Get[jsonval.Object](crd.JSON(), "spec", "conversion")
	target := jsonval.Get[jsonval.Object](block, "webhook", "clientConfig", "service")
	if name := fmt.Sprint(target["namespace"], "/", target["name"]); repository.IsTemplated(name) {
		service = chart.Restore(name)
		for key, stand := range map[string]string{"namespace": "system", "name": "webhook-service"} {
			if repository.IsTemplated(fmt.Sprint(target[key])) {
				target[key] = stand
			}
		}
	}
	return block, service
}

// adoptHeader points the spec at a file with the licence notice that most of the old files have, or writes one.
func (im *importer) adoptHeader() {
	counts, texts := map[string]int{}, map[string]string{}
	for _, pkg := range im.packages {
		for _, file := range pkg.files {
			if notice := noticeOf(file); notice != "" && pkg.inPlace && !strings.Contains(file.base(), "generated") {
				wording := repository.Wording(notice)
				// Of several years, the first says when the work began.
				counts[wording], texts[wording] = counts[wording]+1, min(notice, cmp.Or(texts[wording], notice))
			}
		}
	}
	path := im.headerPath
	if path == "" && len(counts) > 0 {
		notice := texts[slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })]
		if path = im.repository.Notice(notice); path == "" && im.packages[0].document.Get("output", "header") == nil {
			path = filepath.Join(im.specDir, "hack", "boilerplate.go.txt")
			for _, err := os.Lstat(path); err == nil; _, err = os.Lstat(path) {
				path = filepath.Join(filepath.Dir(path), "api_"+filepath.Base(path))
			}
			im.header = &specwrite.File{Path: path, Content: []byte(notice + "\n")}
			return
		}
	}
	if path != "" {
		im.packages[0].document.Ensure("output").Set("header", yamldoc.FromJSON(im.fromSpec(path)))
	}
}

var licenceWords = regexp.MustCompile(`(?i)copyright|licen[sc]e`)

// noticeOf returns the licence notice above a file's package clause, or "".
func noticeOf(file *goFile) string {
	for _, group := range file.Comments {
		if text := string(file.text[file.offset(group.Pos()):file.offset(group.End())]); group.End() < file.Package && licenceWords.MatchString(text) {
			return strings.ReplaceAll(text, "\r\n", "\n")
		}
	}
	return ""
}

// adoptGenerators keeps the spec's output out of the way of code-generator's, and lists the commands to look at.
func (im *importer) adoptGenerators() {
	for _, command := range im.repository.Commands {
		command.Path = im.displayPath(command.Path)
		im.result.Commands = append(im.result.Commands, command)
	}
	for _, dir := range im.repository.Clients {
		im.result.Clients = append(im.result.Clients, im.displayPath(dir))
	}
}

// usesCodeGenerator reports whether the repository runs code-generator, whose script deletes files by their names.
func (im *importer) usesCodeGenerator() bool {
	hasItsOutput := func(pkg *goPackage) bool {
		return pkg.inPlace && (pkg.isDefaulted() || pkg.Functions["RegisterConversions"] != nil)
	}
	if slices.ContainsFunc(im.packages, (*goPackage).hasRemainder) || !slices.ContainsFunc(im.packages, func(pkg *goPackage) bool { return pkg.inPlace }) {
		return false
	}
	return len(im.repository.Clients) > 0 || slices.ContainsFunc(im.packages, hasItsOutput) ||
		slices.ContainsFunc(im.repository.Commands, func(c repository.Command) bool { return c.IsCodeGenerator })
}
