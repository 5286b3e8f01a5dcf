// Package naming turns the names in a spec into Go identifiers. A name depends on its own text alone,
// never on its neighbours, so that adding a field or a value renames nothing.
package naming

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gobuffalo/flect"
)

// Exported returns the identifier for a property, type or kind.
func Exported(name string) string {
	id := join(name)
	if first, _ := utf8.DecodeRuneInString(id); !unicode.IsUpper(first) {
		return "X" + id
	}
	return id
}

// TypeName keeps a name that is already an exported identifier, and makes one of any other.
func TypeName(name string) string {
	if IsExported(name) {
		return name
	}
	return Exported(name)
}

// IsExported reports whether name is an exported Go identifier.
func IsExported(name string) bool { return token.IsIdentifier(name) && token.IsExported(name) }

// Constant returns the name of the constant for an enum value.
func Constant(typeName, value string) string {
	if value == "" {
		return typeName + "Empty"
	}
	return typeName + join(value)
}

// Plural is the resource name that controller-gen chooses for a kind.
func Plural(kind string) string { return strings.ToLower(flect.Pluralize(kind)) }

// Package makes a Go package and directory name of a group's label, a version or a directory's name.
func Package(label string) string {
	name := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return -1
	}, strings.ToLower(label))
	if name == "" || name[0] < 'a' {
		return "api" + name
	}
	if token.IsKeyword(name) || types.Universe.Lookup(name) != nil || specialPackage.MatchString(name) {
		return name + "api"
	}
	return name
}

// specialPackage matches the names that mean something to the go command, to Windows, or to the generated layout.
var specialPackage = regexp.MustCompile(
	`^(main|init|internal|vendor|testdata|documentation|.*_test|con|prn|aux|nul|com[1-9]|lpt[1-9]|install)$`)

// GroupPackage is the value of {group} in output paths.
func GroupPackage(group string) string {
	label, _, _ := strings.Cut(group, ".")
	return Package(label)
}

// FitsJSONTag reports whether encoding/json accepts name in a struct tag.
func FitsJSONTag(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return !isAlphanumeric(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// join capitalises the words of name and replaces its symbols with words.
func join(name string) string {
	runes := []rune(name)
	// ROUND_ROBIN would be unreadable without its separator.
	shouting := strings.ContainsAny(name, "_- ") && !strings.ContainsFunc(name, unicode.IsLower)
	var out strings.Builder
	for start := 0; start < len(runes); {
		end := start + 1
		if !isAlphanumeric(runes[start]) {
			out.WriteString(symbol(runes, start))
		} else {
			for end < len(runes) && isAlphanumeric(runes[end]) &&
				(!unicode.IsUpper(runes[end]) || unicode.IsUpper(runes[end-1])) {
				end++
			}
			out.WriteString(capitalise(string(runes[start:end]), shouting))
		}
		start = end
	}
	return out.String()
}

// symbol returns the word for the rune at i.
// A separator between words is dropped, but not one between digits: 5.7 is not 57.
func symbol(runes []rune, i int) string {
	if i > 0 && i+1 < len(runes) && strings.ContainsRune("-_./: ", runes[i]) {
		before, after := runes[i-1], runes[i+1]
		if isAlphanumeric(before) && isAlphanumeric(after) && (!unicode.IsDigit(before) || !unicode.IsDigit(after)) {
			return ""
		}
	}
	if word, ok := symbols[runes[i]]; ok {
		return word
	}
	return fmt.Sprintf("U%04X", runes[i])
}

func capitalise(word string, shouting bool) string {
	lower := strings.ToLower(word)
	if initialism, ok := initialisms[lower]; ok {
		return initialism
	}
	if stem := strings.TrimRight(lower, "0123456789"); initialisms[stem] != "" {
		return initialisms[stem] + lower[len(stem):]
	}
	if shouting {
		word = lower
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

var symbols = map[rune]string{
	' ': "Space", '!': "Not", '"': "Quote", '#': "Hash", '$': "Dollar", '%': "Percent", '&': "And", '\'': "Apostrophe",
	'(': "OpenParen", ')': "CloseParen", '*': "Star", '+': "Plus", ',': "Comma", '-': "Minus", '.': "Dot", '/': "Slash",
	':': "Colon", ';': "Semicolon", '<': "Less", '=': "Equal", '>': "Greater", '?': "Question", '@': "At",
	'[': "OpenBracket", '\\': "Backslash", ']': "CloseBracket", '^': "Caret", '_': "Underscore", '`': "Backquote",
	'{': "OpenBrace", '|': "Or", '}': "CloseBrace", '~': "Tilde",
}

// initialisms is part of the generated API: adding a word would rename users' fields.
var initialisms = func() map[string]string {
	words := map[string]string{}
	for word := range strings.FieldsSeq(`ACL ACLs API APIs ARN ASCII AWS CA CAs CIDR CIDRs CPU CPUs CRD CRDs CSI CSS DB
		DNS EOF FQDN GCP GID GPU GPUs GRPC GUID HTML HTTP HTTPS IAM ID IDs IP IPs IPv4 IPv6 JSON JVM JWT
		OAuth OIDC OS PEM PID PVC QPS RAM RBAC RPC SASL SLA
		SMTP SNI SQL SSH SSL TCP TLS TTL UDP UI UID UIDs URI URIs URL URLs UTF8 UUID VM XML XMPP XSRF XSS YAML`) {
		words[strings.ToLower(word)] = word
	}
	return words
}()
