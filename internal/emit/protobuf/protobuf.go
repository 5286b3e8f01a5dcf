// Package protobuf takes the model, and gives what `output.protobuf` asks for: the Go that encodes the kinds of each
// version, a .proto file that describes the bytes, and the file of field numbers.
package protobuf

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/model/wire"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Emitter writes the protobuf code and its description into the package of each version.
type Emitter struct{}

// Directories implements emit.Emitter. The directories are those of the API packages.
func (Emitter) Directories(*model.API) []string { return nil }

// Files implements emit.Emitter.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	numbers := in.API.FieldNumbers
	if numbers == nil {
		return nil
	}
	var jobs []gofile.Job
	for _, pkg := range in.API.Packages {
		if declared := wire.Declared(pkg); len(declared) > 0 {
			v := newVersion(pkg, declared, numbers)
			jobs = append(jobs, gofile.Job{
				Template: "zz_generated.protobuf.go.tmpl", Package: pkg.Location, Reserved: locals,
				Data: func(file *gofile.File, _ *diag.List) any {
					return goCode{v, file, file.ImportPackage(in.API.FixedPackages()[fixed.Protobuf])}.data()
				},
			}, gofile.Job{
				Template: "generated.proto.tmpl", Package: pkg.Location,
				Data: func(*gofile.File, *diag.List) any { return describe(v) },
			})
		}
	}
	if !numbers.Stored {
		checkNotLost(in, jobs, diags)
	}
	files := []output.File{{Path: numbers.File, Content: numbersFile(numbers), Permanent: true}}
	if in.Eject || in.Replacing {
		return append(files, in.Templates.Render(jobs, diags)...)
	}
	posOf := func(string) diag.Pos { return numbers.Pos }
	return append(files, in.Templates.RenderBesideUserCode(in.Dir, jobs, posOf, diags)...)
}

// checkNotLost reports generated code that shows that the spec once had a file of field numbers.
func checkNotLost(in emit.Input, jobs []gofile.Job, diags *diag.List) {
	for _, job := range jobs {
		_, err := input.Disk{}.Stat(filepath.Join(in.Dir, filepath.FromSlash(job.Path())))
		if err == nil && path.Ext(job.Path()) == ".go" {
			diags.Errorf(in.API.FieldNumbers.Pos, diag.FieldNumbers, "%s is missing, and %s was generated with its numbers",
				in.API.FieldNumbers.File, job.Path()).
				WithHint("restore it from version control, or rename it if you renamed the spec\n" +
					"if nothing has used the numbers yet, delete each zz_generated.protobuf.go to start again")
			return
		}
	}
}

// numbersFile has one line for each number, sorted by name, so that git can merge what two branches add.
func numbersFile(numbers *model.FieldNumbers) []byte {
	text := []byte("# The protobuf field numbers of this API, which stored objects and clients depend on. " +
		"Commit this file.\n" +
		"# kindsmith adds the lines. Never change or remove one, and keep both sides of a merge.\n" +
		"version: " + model.FieldNumbersVersion + "\nfields:\n")
	for _, key := range slices.SortedFunc(maps.Keys(numbers.Numbers), model.FieldKey.Compare) {
		text = fmt.Appendf(text, "  - {name: %s, encoding: %s, number: %d}\n",
			jsonval.Text(key.Name), key.Encoding, numbers.Numbers[key].Value)
	}
	return text
}

// version is what the Go and the .proto file of one package have in common.
type version struct {
	pkg      *model.Package
	declared []wire.Value
	// names has the name of each declared type's message, and numbersOf all the numbers of each property name.
	names     map[*model.Type]string
	taken     nameSet
	numbers   *model.FieldNumbers
	numbersOf map[string][]int
}

func newVersion(pkg *model.Package, declared []wire.Value, numbers *model.FieldNumbers) *version {
	v := &version{pkg, declared, map[*model.Type]string{}, nameSet{}, numbers, map[string][]int{}}
	for key, number := range numbers.Numbers {
		v.numbersOf[key.Name] = append(v.numbersOf[key.Name], number.Value)
	}
	for _, kind := range pkg.Kinds {
		v.taken.add(kind.ListName)
	}
	for _, value := range declared {
		name := value.Type.Name
		if value.Type.Package != pkg {
			name = naming.Exported(value.Type.Package.Alias) + name
		}
		v.names[value.Type] = v.taken.add(name)
	}
	return v
}

// field is a field with its number.
type field struct {
	wire.Field
	number int
}

// fields lists the fields of an object by number, which is the order in which they are written.
func (v *version) fields(object wire.Value) []field {
	var fields []field
	for _, f := range object.Fields() {
		fields = append(fields, field{f, v.numbers.Numbers[f.Key()].Value})
	}
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.number, b.number) })
	return fields
}

// nameSet has the names of one scope of a .proto file.
type nameSet map[string]bool

var notInIdentifier = regexp.MustCompile(`^[^A-Za-z_]|\W`)

func identifier(name string) string { return notInIdentifier.ReplaceAllString(name, "_") }

// add returns a free identifier that is like name, and takes it.
func (s nameSet) add(name string) string {
	for name = identifier(name); s[name]; {
		name += "_"
	}
	s[name] = true
	return name
}
