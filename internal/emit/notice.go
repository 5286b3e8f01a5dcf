package emit

import (
	"bytes"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// NoticeFor returns the usual way to mark a file with that name as generated.
func NoticeFor(name string) output.NoticeFunc {
	switch strings.ToLower(path.Ext(name)) {
	case ".go", ".proto", ".js", ".ts", ".cue", ".jsonnet", ".libsonnet", ".java", ".rs", ".adoc":
		return NoticeInComment("// ", "\n\n")
	case ".md", ".html", ".xml", ".svg":
		return NoticeInComment("<!-- ", " -->\n\n")
	case ".sql", ".lua":
		return NoticeInComment("-- ", "\n")
	case ".json":
		return NoticeInJSON("$comment")
	}
	return NoticeInComment("# ", "\n")
}

// NoticeInComment puts the notice on the first line, between the signs of a comment. after ends the line.
func NoticeInComment(before, after string) output.NoticeFunc {
	return func(notice string, content []byte) ([]byte, error) {
		return slices.Concat([]byte(before+notice+after), content), nil
	}
}

// NoticeInJSON makes the notice the first member of an object, under a key such as JSON Schema's $comment.
func NoticeInJSON(key string) output.NoticeFunc {
	return func(notice string, content []byte) ([]byte, error) {
		members, isObject := bytes.CutPrefix(bytes.TrimSpace(content), []byte("{"))
		if !isObject {
			return nil, errors.New("JSON has no comments, and only an object can hold " + key)
		}
		members = bytes.TrimSpace(members)
		separator := ",\n  "
		if bytes.HasPrefix(members, []byte("}")) {
			separator = "\n"
		}
		first := "{\n  " + jsonval.Text(key) + ": " + jsonval.Text(notice) + separator
		return slices.Concat([]byte(first), members, []byte("\n")), nil
	}
}
