package conversion

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
)

// hook is a function that the user writes: func(in) (out, error).
type hook struct {
	name    string
	in, out *model.Schema
	pos     diag.Pos
	// reason says why it is needed.
	reason string
}

// direction is the end of a function's name, such as V1beta1ToV1.
func direction(from, to *model.Package) string { return versionName(from) + "To" + versionName(to) }

func versionName(pkg *model.Package) string {
	if pkg.Internal {
		return "Internal"
	}
	return naming.Exported(pkg.Version)
}

// ownerName is the Go name of the struct that declares a field.
func ownerName(n *node) string {
	owner := n.parent.Schema
	if len(n.Via) > 0 {
		owner = n.Via[len(n.Via)-1].Schema
	}
	if named := owner.GoNamed(); named != nil {
		return named.Name
	}
	return ""
}

// typeHooks returns the functions for a field that changes its type, by the side that they convert from.
func (p *planner) typeHooks(nodes [2]*node) (hooks [2]*hook) {
	subject := ownerName(nodes[after]) + nodes[after].GoName
	for _, s := range sides {
		hooks[s] = p.addHook("convert"+subject, direction(p.current[s], p.current[s.other()]), &hook{
			in: valueOf(nodes[s].Schema), out: valueOf(nodes[s.other()].Schema), pos: nodes[after].Pos.Or(p.fallback),
			reason: fmt.Sprintf("%s has another type in %s than in %s", nodes[after].Name, p.current[after].Version, p.current[before].Version),
		})
	}
	return hooks
}

// computeHook returns the function that fills a field from the other version of the object, or of the entry.
func (p *planner) computeHook(pair *structPair, field *node, pos diag.Pos) *hook {
	source := *pair.roots[field.side.other()].Schema
	source.Pointer = true
	subject := ""
	for n := field; n.parent != nil; n = n.parent {
		subject = n.GoName + subject
	}
	return p.addHook("compute"+pair.types[field.side].Name+subject, direction(p.current[field.side.other()], p.current[field.side]),
		&hook{in: &source, out: field.Schema, pos: pos, reason: field.path.String() + " is computed"})
}

// addHook names a hook. Fields of a type that is used twice share one, unless they come from different types.
func (p *planner) addHook(subject, suffix string, h *hook) *hook {
	for h.name = subject + suffix; ; h.name = subject + suffix {
		i := slices.IndexFunc(p.hooks, func(known *hook) bool { return known.name == h.name })
		if i < 0 {
			p.hooks = append(p.hooks, h)
			return h
		}
		if known := p.hooks[i]; known.in.SameGoType(h.in) && known.out.SameGoType(h.out) && known.out.Pointer == h.out.Pointer {
			return known
		}
		subject += "Other"
	}
}

// checkHooks reports each hook that the user's files in a conversion package do not declare.
func checkHooks(hooks []*hook, pkg model.Location, specDir string, diags *diag.List) {
	if len(hooks) == 0 {
		return
	}
	declared, err := declaredFunctions(filepath.Join(specDir, filepath.FromSlash(pkg.Dir)))
	if err != nil {
		diags.Errorf(hooks[0].pos, diag.Hook, "cannot look for the conversion functions in %s: %v", pkg.Dir, err)
		return
	}
	for _, h := range hooks {
		switch function := declared[h.name]; {
		case function == nil:
			diags.Errorf(h.pos, diag.Hook, "%s, which needs the function %s", h.reason, h.name).
				WithHint("write it in a file of your own, such as %s/hooks.go:\n\n%s", pkg.Dir, h.skeleton(pkg))
		case function.Params.NumFields() != 1 || function.Results.NumFields() != 2:
			diags.Errorf(h.pos, diag.Hook, "the function %s in %s has the wrong signature", h.name, pkg.Dir).WithHint("it must be:\n\n%s", h.skeleton(pkg))
		}
	}
}

// declaredFunctions returns the functions in the hand-written files of a folder.
func declaredFunctions(dir string) (map[string]*ast.FuncType, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	declared := map[string]*ast.FuncType{}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, filePrefix) || name[0] == '.' || name[0] == '_' {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil {
				declared[function.Name.Name] = function.Type
			}
		}
	}
	return declared, nil
}

// skeleton is a file with the hook's signature. It has no body, so that it cannot be left unwritten.
func (h *hook) skeleton(pkg model.Location) string {
	file := gofile.NewFile(pkg)
	signature := fmt.Sprintf("func %s(in %s) (%s, error)", h.name, file.Type(h.in), file.Type(h.out))
	imports := map[string]string{}
	for _, s := range []*model.Schema{h.in, h.out} {
		for s = s.Go(); s.Shape != model.Ref && s.Elem != nil; {
			s = s.Elem.Go()
		}
		if s.Shape == model.Ref {
			imports[s.Type.Package.ImportPath] = file.ImportPackage(s.Type.Package.Location)
		}
	}
	lines := []string{"package " + pkg.Name, ""}
	for _, importPath := range slices.Sorted(maps.Keys(imports)) {
		lines = append(lines, fmt.Sprintf("import %s %q", imports[importPath], importPath))
	}
	if len(imports) > 0 {
		lines = append(lines, "")
	}
	return strings.Join(append(lines, signature), "\n")
}
