package conversion

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// path leads from a struct to a value inside it, by JSON names.
type path []string

// each is the step into the elements of a list or map. No property has an empty name.
const each = ""

var (
	plainName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	pathStep  = regexp.MustCompile(`^(?:\.([^.\[\]]+)|\.?\["([^"]+)"\]|\.?\['([^']+)'\]|\[\*\])`)
)

// parsePath reads spec.steps[*].cmd, or spec["a.io/b"] for a name with a dot or a bracket.
func parsePath(text string) (path, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	rest := text
	if rest[0] != '.' && rest[0] != '[' {
		rest = "." + rest
	}
	var steps path
	for rest != "" {
		match := pathStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, errors.New("cannot read " + strconv.Quote(rest))
		}
		steps = append(steps, match[1]+match[2]+match[3])
		rest = rest[len(match[0]):]
	}
	return steps, nil
}

// Steps returns the property names in a path of `moved` that has been checked. "" stands for [*].
func Steps(text string) []string {
	steps, _ := parsePath(text)
	return steps
}

// suffix spells the path so that it can follow another.
func (p path) suffix() string {
	var text strings.Builder
	for _, step := range p {
		switch {
		case step == each:
			text.WriteString("[*]")
		case step == unknownName || plainName.MatchString(step):
			text.WriteString("." + strings.TrimPrefix(step, ","))
		default:
			text.WriteString("[" + strconv.Quote(step) + "]")
		}
	}
	return text.String()
}

func (p path) String() string { return strings.TrimPrefix(p.suffix(), ".") }

func (p path) with(steps ...string) path { return slices.Concat(p, steps) }

// under reports whether p goes through parent and on from there.
func (p path) under(parent path) bool {
	return len(p) > len(parent) && slices.Equal(p[:len(parent)], parent)
}

// head is the part of p before its first list or map entry.
func (p path) head() path {
	if i := slices.Index(p, each); i >= 0 {
		return p[:i]
	}
	return p
}

// collections returns the path of each list and map that p steps into.
func (p path) collections() []path {
	var paths []path
	for i, step := range p {
		if step == each {
			paths = append(paths, p[:i])
		}
	}
	return paths
}
