package gofile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Code collects the statements of one function body. Formatting indents them.
type Code struct {
	*File
	text strings.Builder
	// visible are the locals of the open blocks.
	visible []string
}

// Code starts a function body.
func (f *File) Code() *Code { return &Code{File: f} }

// Line adds a statement.
func (c *Code) Line(format string, args ...any) {
	fmt.Fprintf(&c.text, format, args...)
	c.text.WriteByte('\n')
}

// Block adds `header { … }`, with what body adds between the braces.
func (c *Code) Block(header string, body func()) {
	c.Line("%s {", header)
	c.Scope(body)
	c.Line("}")
}

// Scope frees, after body, the locals that body asked for. It is for those of a loop's header.
func (c *Code) Scope(body func()) {
	before := len(c.visible)
	body()
	c.visible = c.visible[:before]
}

// Local returns a name for a variable that hides no import and no other local of the open blocks.
func (c *Code) Local(base string) string {
	name := base
	for n := 2; c.imported[name] || slices.Contains(c.visible, name); n++ {
		name = base + strconv.Itoa(n)
	}
	c.visible, c.locals[name] = append(c.visible, name), true
	return name
}

// String returns the statements, without the last line break.
func (c *Code) String() string { return strings.TrimSuffix(c.text.String(), "\n") }

// Deref prints the value behind a pointer.
func Deref(pointer string) string {
	if value, ok := strings.CutPrefix(pointer, "&"); ok {
		return value
	}
	return "*" + pointer
}

// Address prints a pointer to a value.
func Address(value string) string {
	if pointer, ok := strings.CutPrefix(value, "*"); ok {
		return pointer
	}
	return "&" + value
}

// Select prints a field or method of a value. Go follows a pointer by itself.
func Select(value, name string) string { return strings.TrimPrefix(value, "*") + "." + name }

// Index prints an element of a slice or map.
func Index(value, index string) string {
	if strings.HasPrefix(value, "*") {
		value = "(" + value + ")"
	}
	return value + "[" + index + "]"
}
