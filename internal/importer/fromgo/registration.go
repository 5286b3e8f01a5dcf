package fromgo

import (
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strings"

	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// registration is what a package's old scheme builder did that the generated one does not.
type registration struct {
	// types and functions were registered, and builders are unexported names of the scheme builder.
	types, functions, builders []string
}

func isSchemeBuilder(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "schemebuilder")
}

// registersTypes reports whether a statement of an init function does no more than register types with the scheme,
// in one of the ways that kubebuilder and its users write it.
func registersTypes(statement ast.Stmt, isKind func(string) bool) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		call, ok := statement.X.(*ast.CallExpr)
		return ok && slices.ContainsFunc(identifiers(call.Fun), isSchemeBuilder) && len(literalTypes(call)) > 0 &&
			onlyRegisters(call)
	case *ast.AssignStmt:
		call, ok := statement.Rhs[0].(*ast.CallExpr)
		// A slice of the package's own that has nothing to do with the scheme holds no list of a kind.
		return ok && calledName(call) == "append" && onlyRegisters(call) &&
			slices.ContainsFunc(literalTypes(call), func(name string) bool {
				kind, isList := strings.CutSuffix(name, "List")
				return isList && isKind(kind)
			})
	}
	return false
}

var registeringCalls = []string{
	"Register", "append", "NewSchemeBuilder", "AddKnownTypes", "AddKnownTypeWithName", "WithKind", "AddToGroupVersion",
}

// onlyRegisters reports whether all the calls in a node are those that register types.
func onlyRegisters(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok && !slices.Contains(registeringCalls, calledName(call)) {
			return false
		}
	}
	return true
}

// literalTypes lists T for each &T{} in a node.
func literalTypes(root ast.Node) []string {
	var names []string
	for node := range ast.Preorder(root) {
		if address, ok := node.(*ast.UnaryExpr); ok && address.Op == token.AND {
			if literal, ok := address.X.(*ast.CompositeLit); ok && len(literal.Elts) == 0 {
				if name, ok := literal.Type.(*ast.Ident); ok {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// builderFunctions lists the functions that a node hands to runtime.NewSchemeBuilder.
func builderFunctions(root ast.Node) []string {
	var names []string
	for node := range ast.Preorder(root) {
		if call, ok := node.(*ast.CallExpr); ok && calledName(call) == "NewSchemeBuilder" {
			for _, argument := range call.Args {
				if name, ok := argument.(*ast.Ident); ok {
					names = append(names, name.Name)
				}
			}
		}
	}
	return names
}

// source returns a file that adds it all to the generated scheme builder, or nil if there is nothing to add.
func (r registration) source(pkg *goPackage) []byte {
	if len(r.types)+len(r.functions)+len(r.builders) == 0 {
		return nil
	}
	out := fmt.Appendf(nil, "package %s\n", pkg.Name)
	if notice := slices.IndexFunc(pkg.files, func(file *goFile) bool { return noticeOf(file) != "" }); notice >= 0 {
		out = slices.Concat([]byte(noticeOf(pkg.files[notice])+"\n\n"), out)
	}
	builder := "SchemeBuilder"
	if pkg.model.BuilderPackage() != "" {
		builder += ".SchemeBuilder"
	}
	if len(r.types) > 0 {
		out = append(out, "\nimport \"k8s.io/apimachinery/pkg/runtime\"\n"...)
	}
	for _, name := range r.builders {
		out = fmt.Appendf(out, "\nvar %s = &%s\n", name, builder)
	}
	functions := r.functions
	if len(r.types) > 0 {
		const register = "func(scheme *runtime.Scheme) error {\n\t\tscheme.AddKnownTypes(%s, &%s{})\n\t\treturn nil\n\t}"
		functions = append(functions, fmt.Sprintf(register, pkg.model.GroupVersionName(), strings.Join(r.types, "{}, &")))
	}
	if len(functions) > 0 {
		out = fmt.Appendf(out, "\nfunc init() {\n\t%s.Register(%s)\n}\n", builder, strings.Join(functions, ", "))
	}
	return out
}

// keepRegistration asks for the types that SchemeBuilder and GroupVersion have now.
func (p *goPackage) keepRegistration() {
	typeOf := func(name string) string {
		if variable := p.Variables[name]; variable != nil {
			return variable.Underlying.String()
		}
		return ""
	}
	switch {
	case p.group == "":
	case typeOf("GroupVersion") == model.MetaV1+".GroupVersion":
		setDefault(p.document.Ensure("go"), "registration", "register-gen")
	case strings.HasSuffix(typeOf("SchemeBuilder"), ".Builder") &&
		isKubebuilders(p.Variables["SchemeBuilder"].Underlying.Elem):
		path := p.Variables["SchemeBuilder"].Underlying.Elem.Name.Package
		path = strings.Replace(path, "sigs.k8s.io/controller-runtime/pkg/scheme", "kubebuilder", 1)
		setDefault(p.document.Ensure("go"), "registration", path)
	}
}

// isKubebuilders reports whether a type has the fields of controller-runtime's scheme.Builder.
func isKubebuilders(builder *types.Type) bool {
	return builder != nil && len(builder.Members) == 2 &&
		builder.Members[0].Name == "GroupVersion" && builder.Members[1].Name == "SchemeBuilder"
}

func (p *goPackage) isDefaulted() bool {
	return slices.ContainsFunc(p.Markers, func(m kubebuilder.Marker) bool {
		return strings.HasPrefix(m.Text, "+k8s:defaulter-gen")
	})
}

// usualTags are those of the fields that every kind and list has.
var usualTags = map[string]string{
	"TypeMeta": `json:",inline"`, "ObjectMeta": `json:"metadata,omitzero"`,
	"ListMeta": `json:"metadata,omitempty"`, "Items": `json:"items"`,
}

// keepMetaTags states those tags where they differ: the first kind's on the document, and another's on that kind.
func (p *goPackage) keepMetaTags() {
	inEffect := maps.Clone(usualTags)
	for i, kind := range p.kinds() {
		members := p.Types[kind.Name].Members
		if list := p.Types[kind.Name+"List"]; list != nil {
			isTypeMeta := func(m types.Member) bool { return m.Name == "TypeMeta" }
			members = slices.Concat(members, slices.DeleteFunc(slices.Clone(list.Members), isTypeMeta))
		}
		for _, member := range members {
			jsonName := func(tag string) string { return strings.Split(model.ParseTags(tag)["json"], ",")[0] }
			if tag, isMeta := inEffect[member.Name]; !isMeta || tag == member.Tags || member.Tags == "" ||
				jsonName(tag) != jsonName(member.Tags) {
				continue
			}
			if i == 0 {
				inEffect[member.Name] = member.Tags
				setDefault(p.document.Ensure("go", "metaTags"), member.Name, member.Tags)
			} else {
				setDefault(kind.node.Ensure("go", "metaTags"), member.Name, member.Tags)
			}
		}
	}
}
