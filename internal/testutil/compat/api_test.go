package compat

import (
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

func TestPublicAPI(t *testing.T) {
	now := publicAPI(t, repository)
	forEachRelease(t, func(t *testing.T, dir string) {
		compareAPI(t, readArchive(t, filepath.Join(dir, "api.txtar")), now)
	})
}

func TestIncompatibleChangesAreFound(t *testing.T) {
	const before = "type S struct{ A int }; func (*S) M(int) {}; const C = 1"
	api := func(public, internal string) files {
		packages, err := projecttest.CheckPackages(files{
			module + "/p/p.go":            []byte(`package p; import "` + module + `/p/internal/q"; ` + public),
			module + "/p/internal/q/q.go": []byte("package q; " + internal),
		})
		must(t, err)
		return declarations(map[string]*types.Package{module + "/p": packages[module+"/p"]})
	}
	const aliases = "type S = q.S; const C = q.C"
	old := api(before+"; var _ q.S", before)
	for after, want := range map[string]string{
		before + "; func (S) N() {}":                             "",
		strings.Replace(before, "A int", "B int", 1):             "S.A: removed",
		strings.Replace(before, "M(int)", "M(string)", 1):        "(*S).M: changed",
		strings.Replace(before, "const C = 1", "const C = 2", 1): "C: value changed",
	} {
		got := strings.Join(incompatibleChanges(t, old, api(aliases, after)), "\n")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
	}
}

// publicAPI returns the declarations of the packages that other modules can import from a checkout.
func publicAPI(t *testing.T, checkout string) files {
	t.Helper()
	importPaths := []string{module + "/generator"}
	libraries := projecttest.NewLibraries(checkout)
	must(t, libraries.Build(importPaths...))
	packages := map[string]*types.Package{}
	for _, importPath := range importPaths {
		var err error
		packages[importPath], err = libraries.Import(importPath)
		must(t, err)
	}
	return declarations(packages)
}

func compareAPI(t *testing.T, old, now files) {
	t.Helper()
	for _, change := range incompatibleChanges(t, old, now) {
		t.Error(change)
	}
}

func incompatibleChanges(t *testing.T, old, now files) []string {
	t.Helper()
	load := func(api files) *apidiff.Module {
		packages, err := projecttest.CheckPackages(api)
		must(t, err)
		return &apidiff.Module{Path: module, Packages: slices.Collect(maps.Values(packages))}
	}
	var messages []string
	for _, change := range apidiff.ModuleChanges(load(old), load(now)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

// declarations prints the exported API of each package as Go source, in a file named IMPORTPATH/api.go.
func declarations(packages map[string]*types.Package) files {
	api := files{}
	for importPath, pkg := range packages {
		p := &apiPrinter{pkg: pkg}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				p.object(object)
			}
		}
		// An exported declaration may mention a type that is not exported.
		for _, name := range pkg.Scope().Names() {
			_, isType := pkg.Scope().Lookup(name).(*types.TypeName)
			if isType && !token.IsExported(name) && regexp.MustCompile(`\b`+name+`\b`).MatchString(p.body.String()) {
				fmt.Fprintf(&p.body, "type %s struct{}\n", name)
			}
		}
		header := "package " + pkg.Name() + "\n"
		for i, imported := range p.imports {
			header += fmt.Sprintf("import p%d %q\n", i, imported)
		}
		api[path.Join(importPath, "api.go")] = []byte(header + p.body.String())
	}
	return api
}

// apiPrinter prints a type from an internal package as the package's own: to users, an alias is the same.
type apiPrinter struct {
	pkg     *types.Package
	imports []string
	body    strings.Builder
}

func isInternal(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path(), module) && strings.Contains(pkg.Path()+"/", "/internal/")
}

func (p *apiPrinter) qualifier(pkg *types.Package) string {
	if pkg == p.pkg || isInternal(pkg) {
		return ""
	}
	if !slices.Contains(p.imports, pkg.Path()) {
		p.imports = append(p.imports, pkg.Path())
	}
	return fmt.Sprint("p", slices.Index(p.imports, pkg.Path()))
}

func (p *apiPrinter) text(t types.Type) string { return types.TypeString(t, p.qualifier) }

func (p *apiPrinter) object(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		typeName := p.text(object.Type())
		if strings.HasPrefix(typeName, "untyped ") {
			typeName = ""
		}
		fmt.Fprintf(&p.body, "const %s %s = %s\n", object.Name(), typeName, object.Val().ExactString())
	case *types.Var:
		fmt.Fprintf(&p.body, "var %s %s\n", object.Name(), p.text(object.Type()))
	case *types.Func:
		p.function("", object)
	case *types.TypeName:
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isNamed && (!object.IsAlias() || isInternal(named.Obj().Pkg())) {
			p.namedType(object.Name(), named)
		} else {
			fmt.Fprintf(&p.body, "type %s = %s\n", object.Name(), p.text(types.Unalias(object.Type())))
		}
	}
}

func (p *apiPrinter) function(receiver string, function *types.Func) {
	signature := strings.TrimPrefix(p.text(function.Type()), "func")
	fmt.Fprintf(&p.body, "func %s%s%s { panic(0) }\n", receiver, function.Name(), signature)
}

func (p *apiPrinter) namedType(name string, named *types.Named) {
	underlying := named.Underlying()
	if structure, isStruct := underlying.(*types.Struct); isStruct {
		// apidiff does not compare tags, so they are left out.
		fields := slices.DeleteFunc(slices.Collect(structure.Fields()), func(f *types.Var) bool { return !f.Exported() })
		underlying = types.NewStruct(fields, nil)
	}
	fmt.Fprintf(&p.body, "type %s %s\n", name, p.text(underlying))
	for method := range named.Methods() {
		receiver := name
		if _, isPointer := method.Signature().Recv().Type().(*types.Pointer); isPointer {
			receiver = "*" + name
		}
		if method.Exported() {
			p.function("("+receiver+") ", method)
		}
	}
}
