package conversion

import (
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// groupData is what the templates of a conversion package see, except conversion.fields.go.tmpl.
type groupData struct {
	// Name is the package's.
	Name, Group string
	Defaults    []itemDefault

	plan *groupPlan
	file *gofile.File
}

// conversionData is the conversion of a kind from one version to another.
type conversionData struct {
	// Function and ListFunction are the exported names, and Back is the Function of the opposite conversion.
	Function, ListFunction, Back string
	Kind, ListKind               string
	From, To                     versionData
	// Hooked is set if a function of the user's takes part.
	Hooked bool

	kinds [2]*model.Kind
	group groupData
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
	return groupData{Name: g.group.Conversion.Name, Group: g.group.Name, Defaults: g.defaults, plan: g, file: file}
}

// Conversions lists every pair of versions of every kind.
func (d groupData) Conversions() []conversionData {
	var conversions []conversionData
	for _, resource := range d.plan.resources() {
		kinds, hooked := resource.AllVersions(), callsHook(resource)
		for _, from := range kinds {
			for _, to := range kinds {
				if from != to {
					conversion := d.conversion(from, to)
					conversion.Hooked = hooked
					conversions = append(conversions, conversion)
				}
			}
		}
	}
	return conversions
}

func (d groupData) conversion(from, to *model.Kind) conversionData {
	r, source, target := from.Resource, from.Type.Package, to.Type.Package
	newest := r.Versions[len(r.Versions)-1]
	return conversionData{
		Function:     "Convert" + newest.Type.Name + model.Direction(source, target),
		ListFunction: "Convert" + newest.ListName + model.Direction(source, target),
		Back:         "Convert" + newest.Type.Name + model.Direction(target, source),
		Kind:         r.Kind, ListKind: r.ListKind, From: version(d.file, from), To: version(d.file, to),
		kinds: [2]*model.Kind{from, to}, group: d,
	}
}

// Steps goes from neighbour to neighbour. It is for users' templates that write the steps out.
func (c conversionData) Steps() []stepData {
	var steps []stepData
	from, to := c.kinds[0], c.kinds[1]
	code, in := c.group.file.Code(), "in"
	for _, s := range route(from, to, nil) {
		data := c.group.step(s)
		data.In, data.Out = in, "result"
		if s.target() != to {
			data.Out = code.Local("as" + s.target().Type.Package.GoVersion())
		}
		steps, in = append(steps, data), data.Out
	}
	return steps
}

func (d groupData) step(s step) stepData {
	return stepData{
		Function: d.plan.names[s.Root][s.from], From: s.source().Version(), To: s.target().Version(),
		OutType: d.file.Named(s.target().Type), Stashes: s.Root.Lossy,
	}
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
