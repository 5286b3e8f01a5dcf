package specwrite

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// longestFile is the number of lines past which a spec, and then a document, is split.
const longestFile = 800

// wholeSpecKeys stay in the root file.
var wholeSpecKeys = []string{"kindsmith", "kubernetes", "gates", "output", "check", "waive"}

// Lines counts the lines of files.
func Lines(files ...output.File) int {
	count := 0
	for _, file := range files {
		count += bytes.Count(file.Content, []byte("\n"))
	}
	return count
}

// Files lays out a spec whose root file is specPath, and returns that file first. The first document
// holds `kindsmith` and whatever else belongs to the whole spec, beside any group, kinds and types.
// A large spec gets a file for each version under <stem>.d, and a large version one for each kind.
func Files(specPath string, documents []*yamldoc.Node) []output.File {
	whole := output.File{Path: specPath, Content: Marshal(documents...)}
	if Lines(whole) <= longestFile {
		return []output.File{whole}
	}
	name := filepath.Base(specPath)
	dir := strings.TrimSuffix(name, filepath.Ext(name)) + ".d"
	var paths []string
	contents := map[string][]*yamldoc.Node{}
	for _, document := range documents {
		own := filter(document, func(key string) bool { return !slices.Contains(wholeSpecKeys, key) })
		for _, part := range split(own) {
			file := path.Join(dir, part.name+".yaml")
			if contents[file] == nil {
				paths = append(paths, file)
			}
			contents[file] = append(contents[file], part.document)
		}
	}
	files := []output.File{{Path: specPath}}
	include := &yamldoc.Node{Kind: yamldoc.Sequence}
	for _, file := range paths {
		files = append(files, output.File{
			Path: filepath.Join(filepath.Dir(specPath), filepath.FromSlash(file)), Content: Marshal(contents[file]...),
		})
		include.Items = append(include.Items, yamldoc.FromJSON(patternEscapes.Replace(file)))
	}
	root := filter(documents[0], func(key string) bool { return slices.Contains(wholeSpecKeys, key) })
	root.Set("include", include)
	files[0].Content = Marshal(root)
	return files
}

var patternEscapes = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// part is a document with the name of its file.
type part struct {
	name     string
	document *yamldoc.Node
}

// split gives each kind of a large document a file, with the types that it alone uses. The other types share one.
func split(document *yamldoc.Node) []part {
	if len(document.Pairs) == 0 {
		return nil
	}
	name := path.Join(fileName(document.Get("group").String()), fileName(document.Get("version").String()))
	name = cmp.Or(name, fileName(document.Get("go", "package").String()), "types")
	kinds := document.Get("kinds").Entries()
	if len(kinds) < 2 || Lines(output.File{Content: Marshal(document)}) <= longestFile {
		return []part{{name, document}}
	}
	owners := typeOwners(document)
	var parts []part
	add := func(file, owner string) {
		piece := head(document, len(parts) == 0)
		if kind := document.Get("kinds", owner); owner != "" {
			piece.Ensure("kinds").Set(owner, kind)
		}
		for _, typ := range document.Get("types").Entries() {
			if owners[typ.Key] == owner {
				piece.Ensure("types").Set(typ.Key, typ.Value)
			}
		}
		if owner != "" || piece.Get("types") != nil {
			parts = append(parts, part{path.Join(name, file), piece})
		}
	}
	for _, kind := range kinds {
		add(cmp.Or(fileName(kind.Key), "kind"), kind.Key)
	}
	add("types", "")
	return parts
}

// head returns a document without its kinds and types. What a package states once goes in its first part only.
func head(document *yamldoc.Node, isFirst bool) *yamldoc.Node {
	if isFirst {
		return filter(document, func(key string) bool { return !isDeclarations(key) })
	}
	piece := filter(document, func(key string) bool {
		return slices.Contains([]string{"group", "version", "extends", "imports", "guards"}, key)
	})
	isForEveryPart := func(key string) bool {
		return key == "package" || key == "pointer" || key == "omitEmpty"
	}
	if overrides := filter(document.Get("go"), isForEveryPart); len(overrides.Pairs) > 0 {
		piece.Set("go", overrides)
	}
	return piece
}

// typeOwners maps each type that exactly one kind of a document uses to that kind, and the other types to "".
func typeOwners(document *yamldoc.Node) map[string]string {
	types := map[string]*yamldoc.Node{}
	for _, typ := range document.Get("types").Entries() {
		types[typ.Key] = typ.Value
	}
	owners := map[string]string{}
	for _, kind := range document.Get("kinds").Entries() {
		seen := map[string]bool{}
		var visit func(*yamldoc.Node)
		visit = func(schema *yamldoc.Node) {
			schema = spec.AsMapping(schema)
			expr, err := spec.ParseType(schema.Get("type").String())
			if err == nil && expr.Qualifier == "" && types[expr.Name] != nil && !seen[expr.Name] {
				seen[expr.Name] = true
				visit(types[expr.Name])
			}
			for _, child := range subschemas(schema) {
				visit(child)
			}
		}
		visit(kind.Value)
		for name := range seen {
			if _, isShared := owners[name]; isShared {
				owners[name] = ""
			} else {
				owners[name] = kind.Key
			}
		}
	}
	return owners
}

// filter returns a new mapping with some of a node's entries.
func filter(node *yamldoc.Node, keep func(key string) bool) *yamldoc.Node {
	kept := yamldoc.NewMapping()
	kept.Pairs = slices.DeleteFunc(slices.Clone(node.Entries()), func(pair yamldoc.Pair) bool { return !keep(pair.Key) })
	return kept
}

var unsafeInFileName = regexp.MustCompile(`[^a-z0-9.]+`)

// fileName makes one harmless path element of any name.
func fileName(name string) string {
	const longest = 200
	name = unsafeInFileName.ReplaceAllString(strings.ToLower(name), "-")
	return strings.Trim(name[:min(len(name), longest)], ".-")
}
