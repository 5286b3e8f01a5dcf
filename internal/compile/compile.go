// Package compile takes the path of a spec, and gives its model, its validated CRDs and its diagnostics.
// Each pass is a package below this one, and Load runs them in order.
package compile

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/internal/compile/celcheck"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/compile/fieldnumbers"
	"github.com/kindsmith/kindsmith/internal/compile/history"
	"github.com/kindsmith/kindsmith/internal/compile/lower"
	"github.com/kindsmith/kindsmith/internal/compile/resolve"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// Options say where a spec and its Go types come from.
type Options struct {
	// Files is nil for the disk.
	Files input.FS
	// Progress, if not nil, is told of slow work before it starts.
	Progress func(string)
	// WithoutModule accepts a spec outside any Go module, for work that writes no Go.
	WithoutModule bool
	// Types, if not nil, finds Go packages, for a caller that has loaded some already.
	Types *typereader.Source
}

// Project is a spec with all that follows from it.
type Project struct {
	// Path is the root file of the spec, and Dir its directory.
	Path, Dir string
	Spec      *spec.Spec
	// API and CRDs have all that is gated, as the Go types do. WithGates gives what a cluster has.
	API     *model.API
	CRDs    []*model.CRD
	Sources diag.Sources
	Diags   *diag.List

	options Options
	// gated has the results of compileWith, by the names of the gates that are on.
	gated map[string]*Project
}

// Load reads a spec. It returns an error only if the root file cannot be read; all else goes to Diags.
func Load(path string, options Options) (*Project, error) {
	// The first steps use one core, so use another to prepare what the later ones need.
	go server.Prepare()
	if options.Files == nil {
		options.Files = input.Disk{}
	}
	p := &Project{Path: path, Dir: filepath.Dir(path), Sources: diag.Sources{}, Diags: new(diag.List)}
	var err error
	if p.Spec, err = spec.Load(path, options.Files, p.Sources, p.Diags); err != nil {
		return nil, err
	}
	if options.Types == nil {
		options.Types = typereader.NewSource(p.Dir, options.Progress)
	}
	p.options, p.gated = options, map[string]*Project{}
	p.API = resolveAndCheck(p.Spec, options, nil, p.Diags)
	if p.API.Target.IsOld() {
		go server.PrepareFor(p.API.Target)
	}
	history.Build(p.API, p.Dir, p.Diags)
	if p.Failed() {
		p.CRDs = buildCRDs(p.API, p.Diags, func() {})
	} else {
		p.buildAndCheck()
		fieldnumbers.Assign(p.API, p.Spec, options.Files, p.Sources, p.Diags)
	}
	p.buildSets()
	return p, nil
}

// buildAndCheck builds the CRDs of a sound model. The server's validation of one CRD keeps one core busy for long, so
// the work that does not need its answer runs beside it.
func (p *Project) buildAndCheck() {
	var sets sync.WaitGroup
	defer sets.Wait()
	sets.Go(p.compileGatedSets)

	var warnings *diag.List
	p.CRDs = buildCRDs(p.API, p.Diags, func() {
		warnings = new(diag.List)
		celcheck.Run(p.API, warnings)
	})
	if !p.Failed() {
		p.Diags.Merge(warnings)
	}
}

// Model resolves a parsed spec and lowers its shorthands, without version history or CRDs. options.Types is required.
func Model(parsed *spec.Spec, options Options, diags *diag.List) *model.API {
	api := resolveAndCheck(parsed, options, nil, diags)
	lower.Apply(api, lower.Options{}, diags)
	return api
}

func resolveAndCheck(parsed *spec.Spec, options Options, gates *resolve.Gates, diags *diag.List) *model.API {
	api := resolve.Resolve(parsed, resolve.Options{
		Types: options.Types, WithoutModule: options.WithoutModule, Gates: gates,
	}, diags)
	lower.Check(api, diags)
	return api
}

// buildCRDs lowers the shorthands, and builds and validates the CRDs.
// If the server rejects a shorthand's CEL rule, it retries with the shorthand's next form.
// meanwhile runs during the validation of each attempt, when the model does not change.
func buildCRDs(api *model.API, diags *diag.List, meanwhile func()) []*model.CRD {
	options := lower.Options{Rejected: map[diag.Pos]int{}}
	for {
		var attempt diag.List
		lower.Apply(api, options, &attempt)
		crds := crd.Build(api, &attempt)
		var other sync.WaitGroup
		other.Go(meanwhile)
		refused := crd.Check(crds, &attempt)
		other.Wait()
		if !options.Reject(refused) {
			diags.Merge(&attempt)
			return crds
		}
	}
}

// Failed reports whether there are errors. API and CRDs are then incomplete.
func (p *Project) Failed() bool { return p.Diags.Errors() > 0 }

// Waives reports whether a waiver of the spec covers a diagnostic.
func (p *Project) Waives(d diag.Diagnostic) bool {
	return slices.ContainsFunc(p.API.Waivers, func(waiver model.Waiver) bool { return waiver.Covers(d) })
}

// Report returns the diagnostics that are not waived, sorted and with their source lines.
// ran names the checks that have run beside loading, whose unused waivers it can report.
func (p *Project) Report(ran ...diag.Area) []diag.Diagnostic {
	var kept diag.List
	// A waiver that versions inherit stands in the model once for each.
	used := map[diag.Pos]bool{}
	complete := true
	for _, d := range p.Diags.Sorted() {
		waived := false
		for _, waiver := range p.API.Waivers {
			if waiver.Covers(d) {
				waived, used[waiver.Pos] = true, true
			}
		}
		if !waived {
			kept.Add(d)
		}
		explanation, _ := diag.Explain(d.Code)
		if explanation.Area == diag.AreaError && d.Severity == diag.Error && d.Code != diag.Drift {
			complete = false
		}
	}
	for _, waiver := range p.API.Waivers {
		explanation, _ := diag.Explain(waiver.Code)
		wasChecked := explanation.Area == diag.AreaWarning || slices.Contains(ran, explanation.Area)
		if waiver.Code == diag.OldDependency {
			wasChecked = !p.options.WithoutModule
		}
		if complete && wasChecked && !used[waiver.Pos] {
			kept.Warnf(waiver.Pos, diag.UnusedWaiver, "nothing here has the finding %q to waive", waiver.Code).
				WithHint("remove the waiver")
		}
	}
	return p.Sources.Quote(kept.Sorted())
}
