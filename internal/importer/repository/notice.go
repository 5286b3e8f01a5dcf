package repository

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var (
	licenceWords = regexp.MustCompile(`(?i)copyright|licen[sc]e|©|rights reserved`)
	notWording   = regexp.MustCompile(`\bYEAR\b|[^\pL]+`)
	leading      = regexp.MustCompile(`\A(?:[ \t]*(?:#.*|---)?\r?\n)*`)
)

// IsNotice reports whether a comment at the top of a file is a licence notice.
func IsNotice(comment string) bool { return licenceWords.MatchString(comment) }

// wording returns the letters of a notice, which stay when its years and its comment signs change.
func wording(notice string) string { return notWording.ReplaceAllString(notice, "") }

// JoinNotices returns one text with all that some notices say. Of those that differ only in their years, it takes the
// earliest, which says when the work began.
func JoinNotices(notices []string) string {
	var kept []string
	for _, notice := range slices.Sorted(slices.Values(notices)) {
		if !slices.ContainsFunc(kept, func(other string) bool { return strings.Contains(wording(other), wording(notice)) }) {
			kept = slices.DeleteFunc(kept, func(other string) bool { return strings.Contains(wording(notice), wording(other)) })
			kept = append(kept, strings.TrimRight(notice, "\n"))
		}
	}
	return strings.Join(kept, "\n\n")
}

// Header returns the comments at the top of a YAML file, without their signs.
func Header(text string) (header string) {
	for line := range strings.Lines(strings.Trim(leading.FindString(text), " \t\r\n")) {
		if line = strings.TrimSpace(line); line != "---" && !strings.Contains(line, output.NoticeStart) {
			header += strings.TrimPrefix(strings.TrimPrefix(line, "#"), " ") + "\n"
		}
	}
	if strings.TrimSpace(header) == "" {
		return ""
	}
	return strings.Trim(header, "\n") + "\n"
}

// Notice returns the path of a file that has a licence notice as a Go comment, whatever its years, or "". It prefers
// the shortest path, such as boilerplate.go.txt to boilerplate.generatego.txt.
func (r *Repository) Notice(notice string) string {
	var found []string
	for _, path := range r.notices {
		data, _ := yamldoc.ReadFile(path)
		text := strings.TrimSpace(yamldoc.Decode(data))
		if strings.HasPrefix(text, "/") && wording(text) == wording(notice) {
			found = append(found, path)
		}
	}
	if found == nil {
		return ""
	}
	return slices.MinFunc(found, func(a, b string) int { return len(a) - len(b) })
}
