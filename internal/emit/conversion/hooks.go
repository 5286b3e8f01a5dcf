package conversion

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/usercode"
)

// checkHooks reports each hook that the user's files in a conversion package do not declare.
func checkHooks(group *model.Group, user *usercode.Package, diags *diag.List) {
	pkg := group.Conversion
	if len(group.Hooks) > 0 && user.Err != nil {
		diags.Errorf(group.Hooks[0].Pos, diag.Hook, "cannot look for the conversion functions in %s: %v", pkg.Dir, user.Err)
		return
	}
	for _, h := range group.Hooks {
		switch function := user.Functions[h.Name]; {
		case function == nil:
			diags.Errorf(h.Pos, diag.Hook, "%s, which needs the function %s", h.Reason, h.Name).
				WithHint("write it in a file of your own, such as %s/hooks.go:\n\n%s", pkg.Dir, skeleton(h, pkg, user))
		case function.Params.NumFields() != 1 || function.Results.NumFields() != 2:
			diags.Errorf(h.Pos, diag.Hook, "the function %s in %s has the wrong signature", h.Name, pkg.Dir).
				WithHint("it must be:\n\n%s", skeleton(h, pkg, user))
		}
	}
}

// skeleton is a file with the hook's signature. It has no body, so that it cannot be left unwritten.
func skeleton(h *model.Hook, pkg model.Location, user *usercode.Package) string {
	file := gofile.NewFile(pkg, slices.Collect(maps.Keys(user.Declared))...)
	signature := fmt.Sprintf("func %s(in %s) (%s, error)", h.Name, file.Type(h.In), file.Type(h.Out))
	imports := map[string]string{}
	for _, s := range []*model.Schema{h.In, h.Out} {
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
