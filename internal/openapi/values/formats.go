package values

import "strings"

// formats has valid values for each string format that the server checks: a simple one, then edge cases.
var formats = map[string][]string{
	"bsonobjectid": {"507f1f77bcf86cd799439011"},
	"uri":          {"https://example.com", "/", "https://example.com/a%20b?c=d&e"},
	"email":        {"user@example.com"},
	"hostname":     {"example.com", "a"},
	"ipv4":         {"192.0.2.1", "192.0.2.2", "0.0.0.0"},
	"ipv6":         {"2001:db8::1", "2001:db8::2", "::"},
	"cidr":         {"192.0.2.0/24", "2001:db8::/32"},
	"mac":          {"00:00:5e:00:53:01"},
	"uuid":         {"123e4567-e89b-42d3-a456-426614174000"},
	"uuid3":        {"123e4567-e89b-32d3-a456-426614174000"},
	"uuid4":        {"123e4567-e89b-42d3-a456-426614174000"},
	"uuid5":        {"123e4567-e89b-52d3-a456-426614174000"},
	"isbn":         {"0321751043"},
	"isbn10":       {"0321751043"},
	"isbn13":       {"978-0321751041"},
	"creditcard":   {"4111111111111111"},
	"ssn":          {"000-00-0000"},
	"hexcolor":     {"#326ce5"},
	"rgbcolor":     {"rgb(50,108,229)"},
	"byte":         {"ZXhhbXBsZQ==", "AA==", "+/+/"},
	"date":         {"2025-01-01", "2024-02-29", "9999-12-31"},
	"duration":     {"30s", "0s", "1h30m", "2d", "22 ns"},
	"datetime": {
		"2025-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "2024-02-29T23:59:59+05:30", "9999-12-31T23:59:59Z",
	},
	"k8sshortname": {"example", "a"},
	"k8slongname":  {"example.com", "a"},
}

// OfFormat returns values of a string format, the simplest first, or nil if the server does not check the format.
func OfFormat(format string) []string { return formats[strings.ReplaceAll(format, "-", "")] }
