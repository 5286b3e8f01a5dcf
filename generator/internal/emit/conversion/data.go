package conversion

import (
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// groupData is what the templates of a conversion package see, except conversion.fields.go.tmpl.
type groupData struct {
	// Name is the package's.
	Name, Group string
	Conversions []conversionData
	Defaults    []itemDefault

	file *gofile.File
}

// conversionData is the conversion of a kind from one version to another.
type conversionData struct {
	// Function and ListFunction are the exported names, and Back is the Function of the opposite conversion.
	Function, ListFunction, Back string
	Kind, ListKind               string
	From, To                     versionData
	// Steps go from neighbour to neighbour.
	Steps []stepData
	// Hooked is set if a function of the user's takes part.
	Hooked bool
}

// versionData is one version of a kind.
type versionData struct {
	// APIVersion is empty for the internal version.
	Version, APIVersion string
	// Type and List are Go types.
	Type, List string
}

// stepData is the call of one function between neighbours.
type stepData struct {
	Function, From, To string
	// In is the argument, and Out the variable to declare with OutType.
	In, Out, OutType string
	Stashes          bool
}

// fieldsData is what conversion.fields.go.tmpl sees.
type fieldsData struct {
	Name      string
	Functions []functionData
}

// functionData converts a struct to its neighbouring version.
type functionData struct {
	Name, In, Out, Body string
	Stashes             bool
}

func (g *groupPlan) data(file *gofile.File) groupData {
	data := groupData{Name: g.group.Conversion.Name, Group: g.group.Name, Defaults: g.defaults, file: file}
	for _, resource := range g.resources() {
		kinds, hooked := resource.AllVersions(), callsHook(resource)
		for _, from := range kinds {
			for _, to := range kinds {
				if from != to {
					conversion := g.conversion(file, from, to)
					conversion.Hooked = hooked
					data.Conversions = append(data.Conversions, conversion)
				}
			}
		}
	}
	return data
}

func (g *groupPlan) conversion(file *gofile.File, from, to *model.Kind) conversionData {
	r, source, target := from.Resource, from.Type.Package, to.Type.Package
	newest := r.Versions[len(r.Versions)-1]
	data := conversionData{
		Function:     "Convert" + newest.Type.Name + model.Direction(source, target),
		ListFunction: "Convert" + newest.ListName + model.Direction(source, target),
		Back:         "Convert" + newest.Type.Name + model.Direction(target, source),
		Kind:         r.Kind, ListKind: r.ListKind, From: version(file, from), To: version(file, to),
	}
	code, in := file.Code(), "in"
	for _, s := range route(r.Links, from, to, nil) {
		next, out := s.Kinds[s.from.Other()], "result"
		if next != to {
			out = code.Local("as" + next.Type.Package.GoVersion())
		}
		data.Steps = append(data.Steps, stepData{
			Function: g.names[s.Root][s.from], From: s.Kinds[s.from].Version(), To: next.Version(),
			In: in, Out: out, OutType: file.Named(next.Type), Stashes: s.Root.Lossy,
		})
		in = out
	}
	return data
}

func version(file *gofile.File, kind *model.Kind) versionData {
	pkg := kind.Type.Package
	data := versionData{
		Version: pkg.Version, Type: file.Named(kind.Type), List: file.Name(pkg.Location, kind.ListName),
	}
	if !pkg.Internal {
		data.APIVersion = pkg.Group + "/" + pkg.Version
	}
	return data
}

func (g *groupPlan) functions(file *gofile.File) []functionData {
	var functions []functionData
	for _, pair := range g.group.StructPairs {
		for _, s := range model.Sides {
			functions = append(functions, functionData{
				Name: g.names[pair][s], In: file.Named(pair.Types[s]), Out: file.Named(pair.Types[s.Other()]),
				Body: g.functionBody(file, pair, s), Stashes: pair.Lossy,
			})
		}
	}
	return functions
}
