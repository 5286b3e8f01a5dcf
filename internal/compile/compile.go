// Package compile takes the path of a spec, and gives its model, its validated CRDs and its diagnostics.
// Each pass is a package below this one, and Load runs them in order. LoadCRDs gives the same for plain CRDs.
package compile

import (
	"cmp"
	"io"
	"path/filepath"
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
	"github.com/kindsmith/kindsmith/internal/openapi/release"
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
	// Stdin is what LoadCRDs reads for "-".
	Stdin io.Reader
	// Kubernetes, if not zero, is the release to check the CRDs on, in place of the spec's target. The spec's target
	// still decides what the CRDs are.
	Kubernetes release.Release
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
	// CRDPaths has the files and directories of a project that is made of plain CRDs.
	CRDPaths []string

	options Options
	// gated has the results of compileWith, by the names of the gates that are on.
	gated map[string]*Project
	// manifests has the plain CRDs, and faulty the files in which one could not be read or was refused.
	manifests []*crd.Manifest
	faulty    []string
	// known counts the warnings that the baseline of plain CRDs has too, and unchanged has the files that it has too.
	known     map[warningKey]int
	unchanged map[string]bool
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
	if len(p.Spec.Documents) > 0 && p.Spec.Documents[0].Has("crds") {
		return p, p.loadListedCRDs(p.Spec.Documents[0].Get("crds"))
	}
	p.API = resolveAndCheck(p.Spec, options, nil, p.Diags)
	if p.API.Target.IsOld() {
		go server.PrepareFor(p.API.Target)
	}
	history.Build(p.API, p.Dir, p.Diags)
	if p.Failed() {
		p.CRDs = p.options.buildCRDs(p.API, p.Diags, func() {})
	} else {
		lower.CheckVersions(p.API, p.Diags)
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
	p.CRDs = p.options.buildCRDs(p.API, p.Diags, func() {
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
func (o Options) buildCRDs(api *model.API, diags *diag.List, meanwhile func()) []*model.CRD {
	options := lower.Options{Rejected: map[diag.Pos]int{}}
	for {
		var attempt, verdict diag.List
		lower.Apply(api, options, &attempt)
		crds := crd.Build(api, &attempt)
		var other sync.WaitGroup
		other.Go(meanwhile)
		refused := crd.Check(crds, &verdict)
		other.Wait()
		if options.Reject(refused) {
			continue
		}
		if o.Kubernetes != 0 {
			verdict = diag.List{}
			crd.Check(o.retarget(crds), &verdict)
		}
		diags.Merge(&attempt)
		diags.Merge(&verdict)
		return crds
	}
}

// Failed reports whether there are errors. API and CRDs are then incomplete.
func (p *Project) Failed() bool { return p.Diags.Errors() > 0 }

// CanBeChecked reports whether the project has CRDs to compare and to lint. A spec with an error has none that are
// complete, whereas one plain CRD with an error leaves the others as they are.
func (p *Project) CanBeChecked() bool { return !p.Failed() || p.API.FromCRDs && len(p.CRDs) > 0 }

// ServedCRDs returns the CRDs for validating objects: those of the project, on the release of Options.Kubernetes.
func (p *Project) ServedCRDs() []*model.CRD { return p.options.retarget(p.CRDs) }

// checkedRelease is the release on which the CRDs have to install.
func (p *Project) checkedRelease() release.Release { return cmp.Or(p.options.Kubernetes, p.API.Target) }

func (o Options) retarget(crds []*model.CRD) []*model.CRD {
	var copies []*model.CRD
	for _, definition := range crds {
		copied := *definition
		copied.Target = cmp.Or(o.Kubernetes, definition.Target)
		copies = append(copies, &copied)
	}
	return copies
}
