package openapi

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Path leads from a schema to one inside it. Each step is a property name or Each.
type Path []string

// Each is the step into the items of a list or the values of a map. No property in a spec has an empty name.
const Each = ""

var (
	plainName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	pathStep  = regexp.MustCompile(`^(?:\.([^.\[\]]+)|\.?\["([^"]+)"\]|\.?\['([^']+)'\]|\[\*\])`)
)

// ParsePath reads spec.steps[*].cmd, or spec["a.io/b"] for a name with a dot or a bracket.
func ParsePath(text string) (Path, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	rest := text
	if rest[0] != '.' && rest[0] != '[' {
		rest = "." + rest
	}
	var path Path
	for rest != "" {
		match := pathStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, errors.New("cannot read " + strconv.Quote(rest))
		}
		path = append(path, match[1]+match[2]+match[3])
		rest = rest[len(match[0]):]
	}
	return path, nil
}

// String formats the path as ParsePath reads it. The root is "".
func (p Path) String() string { return strings.TrimPrefix(p.Suffix(), ".") }

// Suffix formats the path so that it can follow another.
func (p Path) Suffix() string {
	var text strings.Builder
	for _, step := range p {
		switch {
		case step == Each:
			text.WriteString("[*]")
		case plainName.MatchString(step):
			text.WriteString("." + step)
		default:
			text.WriteString("[" + strconv.Quote(step) + "]")
		}
	}
	return text.String()
}

// Describe is String for a message: it has words for the root.
func (p Path) Describe() string {
	if len(p) == 0 {
		return "the root"
	}
	return p.String()
}

// Child returns a new path that goes on from p.
func (p Path) Child(steps ...string) Path { return slices.Concat(p, steps) }

// HasPrefix reports whether p is prefix or goes through it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// Under reports whether p goes through parent and on from there.
func (p Path) Under(parent Path) bool { return len(p) > len(parent) && p.HasPrefix(parent) }
