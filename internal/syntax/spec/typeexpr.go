package spec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// TypeExpr is a parsed type: collections around a name.
type TypeExpr struct {
	// Collections has "list", "set" or "map" for each level, from the outside in.
	Collections []string
	// Qualifier is an alias, a version, group/version or an import path, and empty for a local or built-in name.
	Qualifier, Name string
}

// ErrTypeTooDeep is the error for a type expression that is past the nesting limit.
var ErrTypeTooDeep = fmt.Errorf("the type is nested deeper than the nesting limit of %d levels", yamldoc.MaxDepth)

// ParseType parses a type expression. The error says what to write instead.
func ParseType(source string) (TypeExpr, error) {
	var expr TypeExpr
	rest := strings.TrimSpace(source)
	for {
		collection, inner, isCollection := strings.Cut(rest, "<")
		if !isCollection {
			break
		}
		if collection = strings.TrimSpace(collection); collection != "list" && collection != "set" && collection != "map" {
			return expr, errors.New("the collections are list<T>, set<T> and map<T>")
		}
		inner, closed := strings.CutSuffix(inner, ">")
		if !closed {
			return expr, errors.New("end each < with >; a map has one parameter, as in map<string>, because its " +
				"keys are strings")
		}
		if expr.Collections = append(expr.Collections, collection); len(expr.Collections) > yamldoc.MaxDepth {
			return expr, ErrTypeTooDeep
		}
		rest = strings.TrimSpace(inner)
	}
	if err := checkName(rest); err != nil {
		return expr, err
	}
	expr.Name = rest
	if dot := strings.LastIndexByte(rest, '.'); dot >= 0 {
		expr.Qualifier, expr.Name = rest[:dot], rest[dot+1:]
	}
	return expr, nil
}

func checkName(name string) error {
	switch {
	case strings.HasPrefix(name, "[]"):
		return fmt.Errorf("write list<%s>", name[len("[]"):])
	case strings.HasSuffix(name, "[]"):
		return fmt.Errorf("write list<%s>", strings.TrimSuffix(name, "[]"))
	case strings.HasPrefix(name, "map["):
		_, element, _ := strings.Cut(name, "]")
		return fmt.Errorf("write map<%s>", element)
	case strings.HasPrefix(name, "*"):
		return fmt.Errorf("write %s: an optional field is a pointer by itself", name[1:])
	case strings.Contains(name, ","):
		return errors.New("a map has one parameter, as in map<string>, because its keys are strings")
	case name == "", name[0] == '.', name[len(name)-1] == '.', strings.ContainsAny(name, "<>[] \t\n"):
		return errors.New("write a name such as string or Backup, or list<T>, set<T> or map<T>")
	}
	return nil
}

// Element returns the type inside the outermost collection.
func (e TypeExpr) Element() TypeExpr {
	e.Collections = e.Collections[1:]
	return e
}

func (e TypeExpr) String() string {
	var out strings.Builder
	for _, collection := range e.Collections {
		out.WriteString(collection + "<")
	}
	if e.Qualifier != "" {
		out.WriteString(e.Qualifier + ".")
	}
	return out.String() + e.Name + strings.Repeat(">", len(e.Collections))
}
