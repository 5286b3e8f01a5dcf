package output

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// Action is what happens to a file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// Change is one difference between the disk and what a spec wants.
type Change struct {
	Action Action
	// Location is the file's path from the working directory.
	Location string
	Old, New []byte

	filePath
	// mode is that of the file that is replaced or removed. If it is a link's, Old holds the link's target.
	mode fs.FileMode
}

// filePath is a file's name within the innermost output directory that holds it.
type filePath struct {
	directory *directory
	name      string
}

func (p filePath) location() string { return filepath.Join(p.directory.location, p.name) }
func (p filePath) full() string     { return filepath.Join(p.directory.full, p.name) }

// Plan is the difference between the disk and a target.
type Plan struct {
	// Changes are sorted by location, but that of the record is last.
	Changes   []Change
	Unchanged int
	// Kept has the locations of the user's copies of generated files.
	Kept []string
	// Doubtful has the locations of files that may be stale or copies. They were found when the spec had no record.
	Doubtful []string

	target Target
	diags  *diag.List
	// directories are the output directories, and outside has the others that were opened, by absolute path.
	directories []*directory
	outside     map[string]*directory
	// wanted has the absolute path of each file of the target, and present those that exist.
	wanted  map[string]bool
	present []presentFile
	// formerNames are the absolute paths that the spec had before it was renamed.
	formerNames []string
	leftovers   []filePath
	record      *Change
}

// presentFile is a file of the target as it is on the disk.
type presentFile struct {
	info    fs.FileInfo
	content []byte
}

func newPlan(target Target, diags *diag.List) *Plan {
	return &Plan{target: target, diags: diags, outside: map[string]*directory{}, wanted: map[string]bool{}}
}

// Compare works out what Write would do, and changes nothing. A file that it could not write is an error in diags.
func Compare(target Target, diags *diag.List) (*Plan, error) {
	p := newPlan(target, diags)
	defer p.close()
	return p, p.compare()
}

func (p *Plan) compare() error {
	for _, path := range p.target.Directories {
		location := p.target.Locate(path)
		if slices.ContainsFunc(p.directories, func(d *directory) bool { return d.location == location }) {
			continue
		}
		d, err := openDirectory(location)
		if err != nil {
			return err
		}
		p.directories = append(p.directories, d)
	}
	// Inner directories come first, so that find meets them first.
	slices.SortStableFunc(p.directories, func(a, b *directory) int { return len(b.full) - len(a.full) })

	byLowerCase := map[string]string{}
	for _, file := range p.target.Files {
		location := p.target.Locate(file.Path)
		_, inside := p.find(absolute(location))
		// Some file systems do not tell case apart, and a checkout has to work on all.
		earlier, taken := byLowerCase[strings.ToLower(location)]
		byLowerCase[strings.ToLower(location)] = location
		switch {
		case !inside && !file.Permanent:
			p.diags.Errorf(diag.Pos{File: p.target.Spec}, diag.OutputPath, "%s is outside the output directories", location)
		case taken:
			p.diags.Errorf(diag.Pos{File: p.target.Spec}, diag.OutputPath, "two generated files would be %s", earlier).
				WithHint("give each kind of output a directory of its own, and names that differ in more than case")
		default:
			if err := p.planFile(absolute(location), file); err != nil {
				return err
			}
		}
	}
	for _, path := range p.target.Inputs {
		p.wanted[absolute(path)] = true
	}
	if err := p.planStale(); err != nil {
		return err
	}
	slices.SortFunc(p.Changes, func(a, b Change) int { return strings.Compare(a.Location, b.Location) })
	if p.target.Recorded {
		return p.planRecord()
	}
	return nil
}

func (p *Plan) close() {
	for _, d := range slices.AppendSeq(slices.Clone(p.directories), maps.Values(p.outside)) {
		d.close()
	}
}

func (p *Plan) find(full string) (filePath, bool) {
	for _, d := range p.directories {
		if name, err := filepath.Rel(d.full, full); err == nil && name != "." && filepath.IsLocal(name) {
			return filePath{d, name}, true
		}
	}
	return filePath{}, false
}

// planFile plans one file of the target.
func (p *Plan) planFile(full string, file File) error {
	at, err := p.reach(full)
	if err != nil {
		return err
	}
	p.wanted[full] = true
	change, ok, err := p.changeFor(at, file)
	if change != nil {
		p.Changes = append(p.Changes, *change)
	} else if ok {
		p.Unchanged++
	}
	return err
}

// changeFor returns the change that writes a file, or nil if none is needed. ok is false if it may not be written.
func (p *Plan) changeFor(at filePath, file File) (change *Change, ok bool, err error) {
	info, err := at.directory.stat(at.name, false)
	if obstacle, ok := errors.AsType[*obstacleError](err); ok {
		pos := diag.Pos{File: filePath{at.directory, obstacle.name}.location()}
		p.diags.Errorf(pos, diag.NotOwned, "this is %s, and stands in the way of generated files", obstacle.is).
			WithHint("remove it, or change the output directory. No link inside an output directory is followed")
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	if info == nil {
		return &Change{Action: Create, Location: at.location(), New: file.Content, filePath: at}, true, nil
	}
	old, err := at.directory.root.ReadFile(at.name)
	if err != nil {
		return nil, false, at.directory.failure("read", at.name, err)
	}
	p.present = append(p.present, presentFile{info, old})
	content, ok := file.Content, true
	if !sameText(old, content) && !file.Permanent {
		content, ok = p.contentFor(at, file, old)
	}
	if !ok || sameText(old, content) {
		return nil, ok, nil
	}
	change = &Change{Action: Update, Location: at.location(), Old: old, New: content, filePath: at, mode: info.Mode()}
	return change, true, nil
}

// sameText ignores the line endings that git may give a checkout.
func sameText(a, b []byte) bool {
	return bytes.Equal(a, b) || bytes.Equal(withLF(a), withLF(b))
}

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
