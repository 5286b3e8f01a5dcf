package diag

import "strings"

// Sources keeps the text of the files that were read, by the name that positions use.
type Sources map[string]string

// Quote fills in each diagnostic's source line.
func (s Sources) Quote(diagnostics []Diagnostic) []Diagnostic {
	lines := map[string][]string{}
	for i, d := range diagnostics {
		text, ok := s[d.Pos.File]
		if !ok || d.Pos.Line == 0 {
			continue
		}
		if lines[d.Pos.File] == nil {
			lines[d.Pos.File] = strings.Split(text, "\n")
		}
		if file := lines[d.Pos.File]; d.Pos.Line <= len(file) {
			diagnostics[i].Source = strings.TrimRight(file[d.Pos.Line-1], " \t\r")
		}
	}
	return diagnostics
}
