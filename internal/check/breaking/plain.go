package breaking

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// crdAdvice takes the place of the advice that names keys of a spec.
var crdAdvice = map[*rule]string{
	kindRemoved:      "keep the CRD, and mark its versions `deprecated` (+kubebuilder:deprecatedversion)",
	storageLosesData: "add a webhook under spec.conversion, or keep the storage version (+kubebuilder:storageversion)",
	namesChanged:     "keep the old name under spec.names (+kubebuilder:resource)",
	preserveRemoved:  "keep `x-kubernetes-preserve-unknown-fields` (+kubebuilder:pruning:PreserveUnknownFields)",
}

// plainFromCommit reads the project's CRDs as a commit has them.
func (l Loader) plainFromCommit(ref string, files *gitref.Files) (*Baseline, error) {
	p := l.Project
	if slices.Contains(p.CRDPaths, "-") {
		return nil, errors.New("standard input has no history: compare it with a file or a directory, " +
			"such as what the same command gives at " + ref)
	}
	reader := manifest.Reader{Files: files, Sources: diag.Sources{}, Diags: new(diag.List), Mention: manifest.CRDKind}
	manifests, err := l.readAt(reader, files)
	if err != nil {
		return nil, fmt.Errorf("at %s: %w", ref, err)
	}
	for _, d := range reader.Diags.Sorted() {
		// Nobody can mend a commit, so this does not fail the run that mends the file.
		if d.Severity == diag.Error {
			p.Diags.Warnf(diag.Pos{File: d.Pos.File}, baselineInvalid, "a CRD cannot be read at %s, and is not compared", ref).
				WithHint("%s:%s: %s", ref, d.Pos, d.Message)
		}
	}
	baseline := l.plainBaseline(manifests, reader)
	if len(manifests) == 0 && reader.Diags.Errors() == 0 {
		baseline.Note = fmt.Sprintf("%s has no CRD at %s, so nothing can break", strings.Join(p.CRDPaths, ", "), ref)
	}
	baseline.earlier = sync.OnceValue(func() (crds []*openapi.CRD) {
		for _, earlier := range files.Changing("storage", p.CRDPaths) {
			older := manifest.Reader{Files: earlier, Sources: diag.Sources{}, Diags: new(diag.List), Mention: reader.Mention}
			manifests, _ := l.readAt(older, earlier) // What cannot be read stored nothing that is known.
			crds = append(crds, normalized(manifests)...)
		}
		return crds
	})
	return baseline, nil
}

// readAt returns the CRDs that a commit has at the project's paths, and those of its files that have been deleted or
// moved since: they lay beside a file that the project names, or beside a CRD that it now has somewhere else.
func (l Loader) readAt(reader manifest.Reader, files *gitref.Files) ([]*crd.Manifest, error) {
	manifests, err := l.read(reader, slices.DeleteFunc(slices.Clone(l.Project.CRDPaths), func(path string) bool {
		_, err := files.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	})...)
	if err != nil {
		return nil, err
	}
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(manifests, func(m *crd.Manifest) bool { return m.Name() == name })
	}
	ours := map[string]bool{}
	for _, path := range l.Project.CRDPaths {
		if info, err := files.Stat(path); err != nil && manifest.IsManifestFile(path) || err == nil && !info.IsDir() {
			ours[absoluteDir(path)] = true
		}
	}
	gone := goneCRDs(files, reader.Sources)
	for _, m := range gone {
		isHere := slices.ContainsFunc(l.Project.CRDs, func(now *model.CRD) bool { return now.Name == m.Name() })
		if isHere && isMissing(m.Name()) {
			ours[absoluteDir(m.Node.Pos.File)] = true
		}
	}
	for _, m := range gone {
		if ours[absoluteDir(m.Node.Pos.File)] && isMissing(m.Name()) {
			manifests = append(manifests, m)
		}
	}
	return manifests, nil
}

func absoluteDir(file string) string {
	dir, _ := filepath.Abs(filepath.Dir(file)) // Git has run, so there is a working directory.
	return dir
}

// goneCRDs returns the CRDs in the files that a commit has and the work tree lacks, and adds their text to sources.
func goneCRDs(files *gitref.Files, sources diag.Sources) (gone []*crd.Manifest) {
	reader := manifest.Reader{Files: files, Sources: sources, Diags: new(diag.List)}
	for _, path := range files.Gone() {
		if _, isRead := sources[path]; !isRead && manifest.IsManifestFile(path) {
			objects, _ := reader.Read(path) // It may be a link that leads nowhere.
			gone = append(gone, decodeCRDs(objects, reader.Diags)...)
		}
	}
	return gone
}

// plainBaseline makes a baseline of the CRDs that a reader has read.
func (l Loader) plainBaseline(manifests []*crd.Manifest, reader manifest.Reader) *Baseline {
	p := l.Project
	baseline := &Baseline{positions: map[string]diag.Pos{}}
	baseline.Compile = func() *compile.Project {
		old := p.Earlier(manifests, reader.Sources)
		old.Diags.Merge(reader.Diags)
		return old
	}
	for _, before := range manifests {
		if successor(before.CRD, p.CRDs) == nil {
			if p.MayHaveCRD(before.Name()) {
				continue
			}
			pos := before.Node.Get("spec", "names", "kind").Pos
			if _, isStillThere := p.Sources[pos.File]; isStillThere {
				// Its lines are others now.
				pos.Line, pos.Column = 1, 1
			} else {
				p.Sources[pos.File] = reader.Sources[pos.File]
			}
			baseline.positions[before.Name()] = pos
		}
		baseline.CRDs = append(baseline.CRDs, normalized([]*crd.Manifest{before})...)
	}
	return baseline
}
