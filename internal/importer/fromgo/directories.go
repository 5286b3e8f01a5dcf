package fromgo

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

const defaultGoOutput = "api/{group}/{version}"

// locate gives each package its directory: its own, or for that of another module, one in the spec's module.
func (im *importer) locate() error {
	im.result.Copied = map[string]string{}
	for _, pkg := range im.packages {
		dir := pkg.Dir
		if !pkg.inPlace {
			dir = filepath.Join(im.specDir, dependencyDir(pkg.Path))
			im.result.Copied[pkg.Path] = im.displayPath(dir)
		}
		outDir, err := filepath.Rel(im.specDir, dir)
		if err != nil {
			return err
		}
		owner, err := gomod.Find(dir)
		if err != nil {
			return err
		}
		pkg.outDir = filepath.ToSlash(outDir)
		pkg.importPath, _ = owner.ImportPath(dir)
	}
	return nil
}

// isOwn reports whether a package is in the spec's module or in one below it, and not vendored.
func (im *importer) isOwn(pkg *goPackage) bool {
	owner, _ := gomod.Find(pkg.Dir)
	importPath, _ := owner.ImportPath(pkg.Dir)
	_, isBelow := im.module.ImportPath(pkg.Dir)
	// A module cache may be below the module too, and has versions in its paths.
	return isBelow && importPath == pkg.Path &&
		(owner.Dir == im.module.Dir || !strings.Contains(filepath.Base(owner.Dir), "@"))
}

var apiDir = regexp.MustCompile(`/apis?/(.+)`)

// dependencyDir keeps what follows api/ or apis/ in an import path, or else its last two elements.
func dependencyDir(importPath string) string {
	if match := apiDir.FindStringSubmatch(importPath); match != nil {
		return path.Join("api", match[1])
	}
	return path.Join("api", path.Base(path.Dir(importPath)), path.Base(importPath))
}

// dirUnder returns the directory that a value of output.go gives the package, or "" if it has no group.
func (p *goPackage) dirUnder(pattern string) string {
	if p.group == "" {
		return ""
	}
	return strings.NewReplacer("{group}", naming.GroupPackage(p.group), "{version}",
		naming.Package(p.version)).Replace(pattern)
}

// goOutput returns the value of output.go that puts the most packages in their directories.
func goOutput(packages []*goPackage) string {
	var patterns []string
	for _, pkg := range packages {
		parent := path.Dir(pkg.outDir)
		patterns = append(patterns, path.Join(path.Dir(parent), "{group}/{version}"), path.Join(parent, "{version}"))
	}
	fits := func(pattern string) int {
		count := 0
		for _, pkg := range packages {
			if pkg.dirUnder(pattern) == pkg.outDir {
				count++
			}
		}
		return count
	}
	return slices.MaxFunc(append([]string{defaultGoOutput}, patterns...), func(a, b string) int {
		return fits(a) - fits(b)
	})
}

// replacesPackages reports whether the import replaces packages of the module, and does not only copy another's.
func (im *importer) replacesPackages() bool {
	return slices.ContainsFunc(im.packages, func(pkg *goPackage) bool { return pkg.inPlace })
}
