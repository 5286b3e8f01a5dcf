package output

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// planStale deals with each file that has this spec's notice and that the spec does not generate.
// It is stale if the record lists it, and otherwise it is the user's copy.
func (p *Plan) planStale() error {
	var last record
	for _, spec := range append([]string{absolute(p.target.Spec)}, p.formerNames...) {
		if err := last.read(spec); err != nil {
			return err
		}
	}
	candidates := slices.Concat(last.written, last.doubtful, p.unwantedFiles(p.directories))
	if p.target.Recorded && !last.exists && len(p.present) > 0 {
		// An earlier run may have written anywhere.
		repository, err := openDirectory(pathname.RepositoryRoot(filepath.Dir(absolute(p.target.Spec))))
		if err != nil {
			return err
		}
		defer repository.close()
		candidates = append(candidates, p.unwantedFiles([]*directory{repository})...)
	}
	slices.Sort(candidates)
	for _, full := range slices.Compact(candidates) {
		if p.wanted[full] || full == absolute(RecordPath(p.target.Spec)) {
			continue
		}
		if info, err := os.Lstat(full); err != nil || !info.Mode().IsRegular() {
			continue
		}
		at, err := p.reach(full)
		if err == nil {
			err = p.planUnwanted(at, last)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unwantedFiles returns the absolute paths of the files in directories that have this spec's notice and are not wanted,
// and those of temporary files.
func (p *Plan) unwantedFiles(directories []*directory) []string {
	var found []string
	for _, d := range directories {
		for name := range d.files {
			at := filePath{d, name}
			if !p.wanted[at.full()] && (isTemporary(name) || p.ownership(at, d.head(name)).mine) {
				found = append(found, at.full())
			}
		}
	}
	return found
}

func (p *Plan) planUnwanted(at filePath, last record) error {
	if isTemporary(at.name) {
		// Elsewhere, it may belong to a run that is still writing.
		if _, inside := p.find(at.full()); inside {
			p.leftovers = append(p.leftovers, at)
		}
		return nil
	}
	change, err := p.staleChange(at)
	switch {
	case change == nil:
	case !p.target.Recorded, slices.Contains(last.written, at.full()), !last.exists && p.isInPackage(at):
		p.Changes = append(p.Changes, *change)
	case slices.Contains(last.doubtful, at.full()), !last.exists && !p.isCopy(change.Old):
		p.Doubtful = append(p.Doubtful, change.Location)
	default:
		p.Kept = append(p.Kept, change.Location)
	}
	return err
}

// isInPackage reports whether a file is one of the zz_generated files of a package that the spec generates.
// The package would not compile with a stale one, so these are removed even without a record.
func (p *Plan) isInPackage(at filePath) bool {
	return strings.HasPrefix(filepath.Base(at.name), "zz_generated.") && filepath.Ext(at.name) == ".go" &&
		slices.ContainsFunc(p.target.Files, func(file File) bool {
			return absolute(p.target.Locate(path.Dir(file.Path))) == filepath.Dir(at.full())
		})
}

// isCopy reports whether a file that the spec generates has this content on the disk.
func (p *Plan) isCopy(content []byte) bool {
	return slices.ContainsFunc(p.present, func(file presentFile) bool { return sameText(file.content, content) })
}

// staleChange returns the change that takes this spec out of a file, or nil if the file is not from this spec.
func (p *Plan) staleChange(at filePath) (*Change, error) {
	info, err := at.directory.stat(at.name, false)
	if _, ok := errors.AsType[*obstacleError](err); ok {
		return nil, nil
	}
	// A wanted file has a second name where case is not told apart, or where an output directory is a link.
	if info == nil || slices.ContainsFunc(p.present, func(file presentFile) bool { return os.SameFile(file.info, info) }) {
		return nil, err
	}
	owner := p.ownership(at, at.directory.head(at.name))
	if !owner.mine {
		return nil, nil
	}
	change := &Change{Action: Remove, Location: at.location(), filePath: at, mode: info.Mode()}
	if change.Old, err = at.directory.root.ReadFile(at.name); err != nil {
		return nil, at.directory.failure("read", at.name, err)
	}
	if len(owner.others) > 0 {
		rest, ok := p.share(at, owner.others)
		if !ok {
			return nil, nil
		}
		if rest != nil {
			change.Action, change.New = Update, rest
		}
	}
	return change, nil
}

// reach returns the path of a file that may lie outside the output directories. Its root is then as far up as can be,
// short of a link and of the spec's directory, so that removing the file also removes the directories that it empties.
func (p *Plan) reach(full string) (filePath, error) {
	if at, inside := p.find(full); inside {
		return at, nil
	}
	dir := filepath.Dir(full)
	for !pathname.Contains(dir, absolute(p.target.Spec)) && dir != filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			break
		}
		dir = filepath.Dir(dir)
	}
	if p.outside[dir] == nil {
		d, err := openDirectory(p.target.Locate(p.fromSpec(dir)))
		if err != nil {
			return filePath{}, err
		}
		p.outside[dir] = d
	}
	name, err := filepath.Rel(dir, full)
	return filePath{p.outside[dir], name}, err
}
