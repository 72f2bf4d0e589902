package lint

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/refusal"
)

// subject is a tool that is being linted, with all that the rules may read.
type subject struct {
	*contract.Tool
	suite *suite.Suite
	// entry is the tool as a tool list has it, with what a contract.Tool leaves out. It may be nil.
	entry *value.Value
	// normalised is Parameters in plain JSON Schema, and arguments is its root.
	normalised *value.Value
	arguments  *field
	results    []result
	targets    []target
	refusals   []refusal.Refusal

	rule     string
	findings []Finding
}

// result is one thing that the tool returned.
type result struct {
	*conversation.Result
	// origin says where it was seen, for messages.
	origin string
	// fixture is the zero Spot for a recorded result.
	fixture source.Spot
}

func newSubject(s *suite.Suite, tool *contract.Tool) *subject {
	t := &subject{Tool: tool, suite: s, normalised: schema.Normalise(tool.Parameters)}
	t.arguments = readFields(t.normalised)
	for _, fixture := range tool.Fixtures {
		t.results = append(t.results, result{conversation.ResultOf(fixture.Result), "a fixture", fixture.Spot})
	}
	return t
}

func declaredTools(s *suite.Suite) []*subject {
	entries := map[source.Spot]*value.Value{}
	indexed := map[*source.File]bool{s.Spot.File: s.Dir != ""} // a suite's own file is no tool list
	tools := make([]*subject, len(s.Tools))
	for i, tool := range s.Tools {
		if file := tool.Spot.File; !indexed[file] {
			indexed[file] = true
			list, _ := file.Data() // the loader has read it already, and reported any fault
			indexEntries(file, list, entries)
		}
		tools[i] = newSubject(s, tool)
		tools[i].entry = entries[tool.Spot]
	}
	return tools
}

func indexEntries(file *source.File, v *value.Value, entries map[source.Spot]*value.Value) {
	if v == nil {
		return
	}
	if v.Get("name").Is(value.String) {
		entries[source.Spot{File: file, Offset: v.Offset}] = v
	}
	for i := range v.Kids {
		indexEntries(file, &v.Kids[i], entries)
	}
}

// agentTools joins the tools that an agent offered with the suite's contracts for them.
// Before anything is recorded, it gives those that the suite spells out.
func agentTools(s *suite.Suite, declared []*subject, offered []conversation.Tool) []*subject {
	if len(offered) == 0 {
		return slices.DeleteFunc(declared, func(t *subject) bool { return t.Parameters == nil })
	}
	tools := make([]*subject, len(offered))
	for i, offer := range offered {
		tool := *cmp.Or(s.Tool(offer.Name), &contract.Tool{Name: offer.Name, Spot: s.Spots["agent"]})
		tool.Description = offer.Description
		tool.Parameters = offer.Parameters
		tool.SchemaFile = nil
		tools[i] = newSubject(s, &tool)
	}
	return tools
}

// isBuiltIn is true of a provider's own tool, such as web_search_20250305, which the user did not design.
func (t *subject) isBuiltIn() bool {
	kind := t.entry.Get("type").Str()
	return t.Parameters == nil && t.Description == "" &&
		(t.SchemaFile == nil || kind != "" && kind != "function" && kind != "custom")
}

// spot returns the place of a part of the argument schema. An agent's schema is in none of the
// suite's files, so there it is the place of the tool.
func (t *subject) spot(part *value.Value) source.Spot {
	if t.SchemaFile == nil || part == nil {
		return t.Spot
	}
	return source.Spot{File: t.SchemaFile, Offset: part.Offset}
}

// label names a field of the tool, or the tool itself, in a message.
func (t *subject) label(path string) string { return join(t.Name, path) }

// walk visits each subschema of a document that is an object.
func walk(doc *value.Value, visit func(path string, subschema *value.Value)) {
	schema.Walk(doc, func(path string, subschema *value.Value) {
		if subschema.Is(value.Object) {
			visit(path, subschema)
		}
	})
}

func join(path, name string) string {
	if path == "" || name == "" {
		return path + name
	}
	return path + "." + name
}
