package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A notice says which spec a file came from, but a copy of the file says the same. So each spec has a record beside it,
// which lists the files that the last run wrote.

const (
	recordIntroduction = "# Commit this list. It lets kindsmith remove the files that the spec no longer generates.\n"
	// doubtMark starts the line of a file in Plan.Doubtful.
	doubtMark = "? "
)

// record is the content of records, as absolute paths.
type record struct {
	exists            bool
	written, doubtful []string
}

// RecordPath returns where the record of a spec is: kindsmith.files for kindsmith.yaml.
func RecordPath(spec string) string { return strings.TrimSuffix(spec, filepath.Ext(spec)) + ".files" }

// read adds the record of a spec, whose path is absolute. A comment or a merge's conflict marker is taken for the name
// of a file that does not exist, and does no harm.
func (r *record) read(spec string) error {
	text, err := os.ReadFile(RecordPath(spec))
	if errors.Is(err, fs.ErrNotExist) || err == nil && owners(spec, text) == nil {
		return nil
	}
	r.exists, r.written = true, append(r.written, RecordPath(spec))
	for line := range strings.SplitSeq(string(withLF(text)), "\n") {
		name, isDoubtful := strings.CutPrefix(line, doubtMark)
		full := filepath.Join(filepath.Dir(spec), filepath.FromSlash(unquoteName(name)))
		if isDoubtful {
			r.doubtful = append(r.doubtful, full)
		} else {
			r.written = append(r.written, full)
		}
	}
	return err
}

// recordText returns the record of the target, or nil if it has no file to list.
func (p *Plan) recordText() []byte {
	var lines []string
	for _, file := range p.target.Files {
		if owners(file.Path, file.Content) != nil {
			lines = append(lines, quoteName(file.Path))
		}
	}
	if len(lines) == 0 {
		return nil
	}
	for _, location := range p.Doubtful {
		lines = append(lines, doubtMark+quoteName(p.fromSpec(absolute(location))))
	}
	slices.Sort(lines)
	notice := Notice(filepath.Base(RecordPath(p.target.Spec)), p.target.Spec)
	return []byte("# " + notice + "\n" + recordIntroduction + strings.Join(lines, "\n") + "\n")
}

// planRecord plans the change to the record. Its creation is not among Changes: a missing record is no fault, since a
// run without one looks for stale files in another way.
func (p *Plan) planRecord() error {
	at, err := p.reach(absolute(RecordPath(p.target.Spec)))
	if err != nil {
		return err
	}
	if text := p.recordText(); text != nil {
		p.record, _, err = p.changeFor(at, File{Content: text})
	} else {
		p.record, err = p.staleChange(at)
	}
	if p.record != nil && p.record.Action != Create {
		p.Changes = append(p.Changes, *p.record)
	}
	return err
}
