package suite

import (
	"errors"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract/schema"
)

// Tool is a tool as the model sees it, and its contract.
type Tool struct {
	Name, Description string
	// Parameters is the schema as it was written; nil accepts anything.
	Parameters *value.Value
	Schema     *schema.Schema
	// Writes is nil where the suite does not say.
	Writes     *bool
	Rules      []*Rule
	Result     *Contract
	Fixtures   []Fixture
	Volatile   volatile.Set
	LintIgnore *value.Value

	// Spot is where the tool is defined, and Entry where the suite adds to it, if that is elsewhere.
	Spot, Entry source.Spot
	// SchemaFile is the file that the offsets in Parameters point into.
	SchemaFile *source.File

	fieldUses []fieldUse
}

// fieldUse is one place that names a field of a tool's arguments.
type fieldUse struct {
	field Field
	spot  source.Spot
}

// Field is a dotted path. It steps through arrays.
type Field []string

func (f Field) String() string { return strings.Join(f, ".") }

// SchemaSpot returns the place of the tool's schema, or of the tool if it has none.
func (t *Tool) SchemaSpot() source.Spot {
	if t.Parameters == nil {
		return t.Spot
	}
	return source.Spot{File: t.SchemaFile, Offset: t.Parameters.Offset}
}

// CheckFields reports each field that the contract names and the argument schema does not declare.
func (t *Tool) CheckFields(arguments *schema.Schema) error {
	var faults source.Errors
	for _, use := range t.fieldUses {
		faults.Add(checkField(arguments, use, t.Name), use.spot)
	}
	return faults.Err()
}

func checkField(declaring *schema.Schema, use fieldUse, owner string) error {
	if declaring == nil {
		return nil
	}
	for depth := range use.field {
		if found := declaring.Lookup(use.field[:depth+1]); !found.Declared {
			return use.spot.Errorf("%s has no field %q%s", owner, use.field.String(), suggest.HintOrList(use.field[depth], found.Siblings))
		}
	}
	return nil
}

func (r *reader) readTools(root *value.Value) {
	s := r.suite
	if root.Get("tools") == nil && root.Get("tools_from") == nil && s.Agent == nil {
		r.fail(root, "the suite has no `tools`; list them, or name a file of them with `tools_from`")
	}
	for _, named := range oneOrMore(root.Get("tools_from")) {
		if list := r.beside(&named); list != nil {
			list.readToolList(list.data())
		}
	}
	// Contracts refer to each other's tools and results, so each step is done for all tools first.
	entries := r.list(root.Get("tools"))
	tools, listed := make([]*Tool, len(entries)), map[string]bool{}
	for i := range entries {
		tools[i] = r.readDefinition(&entries[i], listed, root.Get("tools_from").Given())
	}
	for _, tool := range s.Tools {
		tool.Schema = r.compile(tool.Parameters, tool.SchemaFile)
	}
	for i, tool := range tools {
		if tool != nil {
			r.readResultShape(tool, entries[i].Get("result"))
		}
	}
	for i, tool := range tools {
		if tool != nil {
			tool.Rules = r.readRules(tool, entries[i].Get("rules"), false)
			r.readResultRules(tool, entries[i].Get("result"))
			r.readFixtures(tool, entries[i].Get("fixtures"))
		}
	}
}

func (r *reader) readDefinition(entry *value.Value, listed map[string]bool, hasList bool) *Tool {
	if !r.section(entry, "tool") || r.need(entry, "name", "tool") == nil {
		return nil
	}
	name := r.text(entry.Get("name"))
	tool := r.suite.Tool(name)
	switch {
	case listed[name]:
		r.fail(entry, "the tool %q is already defined on line %d; remove or rename one", name, tool.Spot.Place().Line)
		return nil
	case tool == nil && hasList && entry.Get("parameters") == nil && entry.Get("description") == nil:
		if len(r.suite.Tools) > 0 {
			r.fail(entry.Get("name"), "`tools_from` has no tool %q%s", name, suggest.HintOrList(name, r.suite.ToolNames()))
		}
		return nil
	case tool == nil:
		tool = r.addTool(name, entry)
	}
	listed[name], tool.Entry = true, r.spot(entry)
	r.suite.ToolUses = append(r.suite.ToolUses, ToolUse{name, r.spot(entry)})
	if entry.Get("description").Given() {
		tool.Description = r.expand(entry.Get("description"))
	}
	if parameters := entry.Get("parameters"); parameters.Given() {
		tool.Parameters, tool.SchemaFile = parameters, r.file
	}
	if entry.Get("writes").Given() {
		tool.Writes = new(r.flag(entry.Get("writes"), false))
	}
	tool.Volatile, tool.LintIgnore = r.volatile(entry.Get("volatile")), r.lintIgnore(entry.Get("lint_ignore"))
	return tool
}

func (r *reader) addTool(name string, at *value.Value) *Tool {
	tool := &Tool{Name: name, Spot: r.spot(at), Entry: r.spot(at), SchemaFile: r.file}
	r.suite.Tools, r.suite.toolByName[name] = append(r.suite.Tools, tool), tool
	return tool
}

func (r *reader) compile(doc *value.Value, file *source.File) *schema.Schema {
	if !doc.Given() {
		return nil
	}
	compiled, err := schema.Compile(doc, schema.Options{Formats: r.suite.Formats})
	if fault, ok := errors.AsType[*schema.Error](err); ok {
		err = file.Errorf(int(fault.Offset), "%s", fault.Message)
	}
	r.faults.Add(err, source.Spot{File: file, Offset: doc.Offset})
	return compiled
}

// tool returns the tool that a place names. An agent's tools are known only from its requests,
// so there it may be nil without a fault.
func (r *reader) tool(name string, at *value.Value) *Tool {
	tool := r.suite.Tool(name)
	if r.suite.Agent != nil {
		r.suite.ToolUses = append(r.suite.ToolUses, ToolUse{name, r.spot(at)})
	} else if tool == nil {
		r.fail(at, "unknown tool %q%s", name, suggest.HintOrList(name, r.suite.ToolNames()))
	}
	return tool
}

func (r *reader) field(dotted string, at *value.Value) fieldUse {
	if dotted == "" || strings.Contains("."+dotted+".", "..") {
		r.fail(at, "%q is not a field; write a name, or names joined by dots", dotted)
	}
	return fieldUse{strings.Split(dotted, "."), r.spot(at)}
}

// argument reads a field of a tool's arguments. The tool may be nil.
func (r *reader) argument(tool *Tool, dotted string, at *value.Value) Field {
	use := r.field(dotted, at)
	if tool != nil && tool.Schema == nil {
		tool.fieldUses = append(tool.fieldUses, use)
	} else if tool != nil {
		r.faults.Add(checkField(tool.Schema, use, tool.Name), use.spot)
	}
	return use.field
}

// resultField reads a field of a tool's payload. The tool may be nil.
func (r *reader) resultField(tool *Tool, dotted string, at *value.Value) Field {
	use := r.field(dotted, at)
	if tool != nil && tool.Result != nil {
		r.faults.Add(checkField(tool.Result.Schema, use, "the result of "+tool.Name), use.spot)
	}
	return use.field
}
