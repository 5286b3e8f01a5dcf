package fromgo

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// standardNames mean the same in every API package, so the generated ones replace the old without a warning.
var standardNames = []string{
	"GroupName", "GroupVersion", "SchemeGroupVersion", "SchemeBuilder", "AddToScheme", "addKnownTypes", "Kind", "Resource",
	"DeepCopy", "DeepCopyInto", "DeepCopyObject",
}

// checkAPI compares each replaced declaration with the one that takes its place.
func (im *importer) checkAPI(pkg *goPackage, next successor) {
	warn := func(pos token.Position, format string, args ...any) {
		im.diags.Warnf(im.diagPos(pos), codeGoAPI, format, args...)
	}
	if next.packageName != pkg.Name && pkg.inPlace {
		im.diags.Warnf(im.diagPos(pkg.Fset.Position(pkg.Files[0].Name.Pos())), codeGoAPI, "package %s will be called %s",
			pkg.Name, next.packageName).
			WithHint("change the package clause of the files that stay")
	}
	for _, old := range pkg.declarations() {
		name := old.names[0]
		fresh := next.names[name]
		switch {
		case fresh == nil || old.anonymous():
		case old.keyword() == token.TYPE && fresh.keyword() == token.TYPE:
			for _, change := range im.typeChanges(pkg, old, fresh) {
				warn(old.position(), "%s %s", name, change)
			}
		case !pkg.inPlace:
		case name == "addKnownTypes" || name == "SchemeBuilder":
			if !onlyRegisters(old.node) {
				warn(old.position(), "%s does more than register types: move the rest to an init function that calls "+
					"SchemeBuilder.Register", name)
			}
		case slices.Contains(standardNames, name[strings.IndexByte(name, '.')+1:]), pkg.constants[name], old.sameText(fresh):
		default:
			warn(old.position(), "%s is replaced by a generated declaration of that name: see that it does what yours did",
				name)
		}
	}
}

func (d *declaration) sameText(other *declaration) bool {
	words := func(d *declaration) []string {
		return strings.Fields(string(d.file.text[d.file.offset(d.node.Pos()):d.file.offset(d.node.End())]))
	}
	return slices.Equal(words(d), words(other))
}

// typeChanges lists, in words, how a type's declaration changes.
func (im *importer) typeChanges(pkg *goPackage, old, fresh *declaration) []string {
	before, after := im.shape(pkg, old), im.shape(pkg, fresh)
	declared := old.node.(*ast.TypeSpec)
	_, isStruct := declared.Type.(*ast.StructType)
	if !isStruct && !declared.Assign.IsValid() && namesType.MatchString(before[""].typ) {
		// `type A B` is expanded, which changes nothing for its users.
		return nil
	}
	t := im.types[pkg.id(old.names[0])]
	var changes []string
	for _, name := range slices.Sorted(maps.Keys(before)) {
		was, subject := before[name], strings.TrimSuffix("field "+name, "field ")
		now, exists := after[name]
		// The tags of what every kind and list has are the generator's.
		fixedTags := t.role == implied || t.role == kindType && (name == "TypeMeta" || name == "ObjectMeta")
		switch {
		case !exists && name != "":
			changes = append(changes, "loses "+subject)
		case was.typ != now.typ:
			changes = append(changes, strings.TrimSpace(fmt.Sprintf("%s changes from %s to %s", subject, was.typ, now.typ)))
		case !fixedTags && !maps.Equal(model.ParseTags(was.tag), model.ParseTags(now.tag)) && was.tag != "":
			changes = append(changes, fmt.Sprintf("%s changes its tag from %s to %s", subject, was.tag, now.tag))
		}
	}
	return changes
}

// part is a field of a struct, or the whole of another type.
type part struct{ typ, tag string }

var (
	typeName  = regexp.MustCompile(`[\pL\pN_.]+`)
	namesType = regexp.MustCompile(`^[^\[*]*\p{Lu}[\pL\pN_]*$`)
)

// movedPath returns the import path that a package has after the import.
func (im *importer) movedPath(path string) string {
	if i := slices.IndexFunc(im.packages, func(pkg *goPackage) bool { return pkg.Path == path }); i >= 0 {
		return im.packages[i].importPath
	}
	return path
}

// unalias returns a name of the package with its import path, and an alias as the type that it stands for.
func (im *importer) unalias(pkg *goPackage, name string) string {
	id := pkg.id(name)
	t := im.types[id]
	if t == nil {
		return name
	}
	if targets := references(t.Schema); t.source.Assign.IsValid() && len(targets) == 1 {
		id = targets[0]
	}
	return im.movedPath(id.Package) + "." + id.Name
}

// shape returns a struct's fields by name, or another type under "". Packages are named by their import paths after the
// move.
func (im *importer) shape(pkg *goPackage, d *declaration) map[string]part {
	paths := map[string]string{}
	for _, imported := range d.file.Imports {
		path, _ := strconv.Unquote(imported.Path.Value)
		paths[im.loader.ImportName(imported)] = im.movedPath(path)
	}
	format := func(expr ast.Expr) string {
		return typeName.ReplaceAllStringFunc(types.ExprString(ast.Unparen(expr)), func(name string) string {
			if qualifier, local, isQualified := strings.Cut(name, "."); isQualified {
				return paths[qualifier] + "." + local
			}
			return im.unalias(pkg, name)
		})
	}
	declared := d.node.(*ast.TypeSpec)
	structure, isStruct := declared.Type.(*ast.StructType)
	if !isStruct {
		return map[string]part{"": {typ: format(declared.Type)}}
	}
	parts := map[string]part{}
	for _, field := range structure.Fields.List {
		var tag string
		if field.Tag != nil {
			tag, _ = strconv.Unquote(field.Tag.Value)
		}
		for _, name := range field.Names {
			parts[name.Name] = part{format(field.Type), tag}
		}
		if names := identifiers(field.Type); len(field.Names) == 0 {
			parts[names[len(names)-1]] = part{format(field.Type), tag}
		}
	}
	return parts
}
