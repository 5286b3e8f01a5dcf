package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// Method is a method that a +genclient:method marker asks for.
type Method struct {
	// Verb is "get", "create" or "update".
	Name, Verb, Subresource string
	Input, Result           *model.Type
}

var allVerbs = []string{
	"create", "update", "updateStatus", "delete", "deleteCollection", "get", "list", "watch", "patch",
	"apply", "applyStatus",
}

// readMarkers sets the verbs and methods from the +genclient markers, and reports whether the kind has clients.
func (k *Kind) readMarkers(declared *model.Kind, diags *diag.List) bool {
	k.Verbs, k.allowed = map[string]bool{}, map[string]bool{}
	noVerbs := false
	status := declared.Type.Schema.Property("status")
	hasStatus := status != nil && status.GoName == "Status"
	only, skipped := allVerbs, []string(nil)
	for _, line := range markers.ClientMarkers(declared) {
		switch name, value, _ := strings.Cut(line, "="); name {
		case "+genclient":
			if value == "false" {
				return false
			}
		case "+genclient:noStatus":
			hasStatus = false
		case "+genclient:noVerbs":
			noVerbs = true
		case "+genclient:readonly":
			only = []string{"get", "list", "watch"}
		case "+genclient:onlyVerbs":
			only = strings.Split(value, ",")
		case "+genclient:skipVerbs":
			skipped = append(skipped, strings.Split(value, ",")...)
		case "+genclient:method":
			k.readMethod(value, declared, diags)
		}
	}
	for _, verb := range slices.Concat(only, skipped) {
		if !slices.Contains(allVerbs, verb) {
			diags.Errorf(declared.Pos, diag.InvalidValue, "a +genclient marker of %s names the verb %q", k.Name, verb).
				WithHint("the verbs are %s", strings.Join(allVerbs, ", "))
		}
		k.allowed[verb] = !slices.Contains(skipped, verb) && (hasStatus || !strings.HasSuffix(verb, "Status"))
	}
	for _, verb := range allVerbs {
		k.Verbs[verb] = k.allowed[verb] && !noVerbs
	}
	if hasStatus {
		k.Subresources = append(k.Subresources, "status")
	}
	slices.Sort(k.Subresources)
	k.Subresources = slices.Compact(k.Subresources)
	return true
}

// readMethod takes a marker's value such as GetScale,verb=get,subresource=scale,result=k8s.io/api/autoscaling/v1.Scale.
func (k *Kind) readMethod(text string, declared *model.Kind, diags *diag.List) {
	parts := strings.Split(text, ",")
	arguments := map[string]string{}
	for _, part := range parts[1:] {
		key, value, _ := strings.Cut(part, "=")
		arguments[key] = value
	}
	method := Method{
		Name: parts[0], Verb: arguments["verb"], Subresource: arguments["subresource"],
		Input: typeNamed(arguments["input"], declared.Type), Result: typeNamed(arguments["result"], declared.Type),
	}
	isExported := naming.IsExported(method.Name) && naming.IsExported(method.Input.Name) &&
		naming.IsExported(method.Result.Name)
	if !isExported || method.HTTPMethod() == "" || !naming.FitsJSONTag(method.Subresource) {
		diags.Warnf(declared.Pos, diag.GoLoss, "the client of %s gets no method %q", k.Name, method.Name).
			WithHint("+genclient:method works for the verbs get, create and update on a subresource; " +
				"write others in an expansion file")
		return
	}
	k.Methods, k.Subresources = append(k.Methods, method), append(k.Subresources, method.Subresource)
}

// typeNamed returns a stand-in for the type that a marker names, or else the kind's own.
func typeNamed(name string, kind *model.Type) *model.Type {
	dot := strings.LastIndexByte(name, '.')
	switch {
	case name == "":
		return kind
	case dot < 0:
		return &model.Type{Name: name, Package: kind.Package}
	}
	return &model.Type{Name: name[dot+1:], Package: &model.Package{Location: model.Location{ImportPath: name[:dot]}}}
}

// Generic is the type of client-go that implements the standard methods of a kind.
type Generic struct {
	// Suffix follows Client or FakeClient in its name, and Arguments are its type arguments.
	Suffix, Arguments string
}

// Generic returns the smallest of client-go's generic clients that has a kind's verbs.
func (d *Data) Generic(k *Kind) Generic {
	var parts []string
	arguments := "*" + d.Type(k.Type)
	if k.Verbs["list"] || k.Verbs["deleteCollection"] {
		parts, arguments = append(parts, "List"), arguments+", *"+d.In(k.Version.API, k.ListName)
	}
	if k.Verbs["apply"] || k.Verbs["applyStatus"] {
		parts, arguments = append(parts, "Apply"), arguments+", *"+d.In(k.Version.Apply, k.Name+applySuffix)
	}
	if parts == nil {
		return Generic{"", arguments}
	}
	return Generic{"With" + strings.Join(parts, "And"), arguments}
}

// Lists reports whether the type lists objects.
func (g Generic) Lists() bool { return strings.Contains(g.Suffix, "List") }

// Signature prints a method as it stands in an interface.
func (d *Data) Signature(m Method) string {
	parameters := "ctx " + d.file.Import("context") + ".Context, name string, "
	if m.Verb != "get" {
		parameters += "object *" + d.Type(m.Input) + ", "
	}
	return fmt.Sprintf("%s(%sopts %s.%sOptions) (*%s, error)",
		m.Name, parameters, d.file.Import(model.MetaV1), naming.Exported(m.Verb), d.Type(m.Result))
}

// HTTPMethod is the name of the REST client's method for the verb, or "" for a verb that kindsmith does not write.
func (m Method) HTTPMethod() string {
	return map[string]string{"get": "Get", "create": "Post", "update": "Put"}[m.Verb]
}
