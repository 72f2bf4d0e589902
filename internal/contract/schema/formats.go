package schema

import "github.com/santhosh-tekuri/jsonschema/v5"

// format is a well-known format. The oracle's functions serve both checkers, so that they assert
// the very same thing.
type format struct {
	name, example string
	holds         func(any) bool
}

// formats leaves out regex: a tool that takes one may mean any flavour.
var formats = withExamples(map[string]string{
	"date-time":             "2030-01-31T09:30:00Z",
	"date":                  "2030-01-31",
	"time":                  "09:30:00Z",
	"duration":              "PT1H30M",
	"email":                 "name@example.com",
	"hostname":              "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"uri":                   "https://example.com/page",
	"uri-reference":         "/page",
	"iri":                   "https://example.com/page",
	"iri-reference":         "/page",
	"uri-template":          "https://example.com/{id}",
	"json-pointer":          "/items/0",
	"relative-json-pointer": "1/name",
	"uuid":                  "123e4567-e89b-42d3-a456-426614174000",
})

func withExamples(examples map[string]string) map[string]*format {
	known := make(map[string]*format, len(examples))
	for name, example := range examples {
		known[name] = &format{name, example, jsonschema.Formats[name]}
	}
	return known
}
