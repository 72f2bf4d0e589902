package suite

import (
	"errors"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
)

func (r *reader) readTools(root *value.Value) {
	s := r.suite
	if root.Get("tools") == nil && root.Get("tools_from") == nil && !needsNoTools(root) && s.Agent == nil {
		r.Fail(root, "the suite has no `tools`; list them, or name a file of them with `tools_from`")
	}
	for _, named := range source.OneOrMore(root.Get("tools_from")) {
		if list := r.beside(&named); list != nil {
			list.readToolList(list.data())
		}
	}
	s.FailedWhen = r.FailedWhen(nil, root.Get("failed_when"))
	// Contracts refer to each other's tools and results, so each step is done for all tools first.
	entries := r.List(root.Get("tools"))
	tools := make([]*contract.Tool, len(entries))
	listed := map[string]bool{}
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
			tool.Rules = r.Rules(tool, entries[i].Get("rules"), false)
			r.readResultRules(tool, entries[i].Get("result"))
			tool.FailedWhen = r.FailedWhen(tool, entries[i].Get("failed_when"))
			r.readFixtures(tool, entries[i].Get("fixtures"))
			for _, field := range source.OneOrMore(entries[i].Get("unpinned")) {
				tool.Unpinned = append(tool.Unpinned, r.Argument(tool, r.Text(&field), &field))
			}
		}
	}
}

func (r *reader) readDefinition(entry *value.Value, listed map[string]bool, hasList bool) *contract.Tool {
	if !r.section(entry, "tool") || r.Need(entry, "name", "tool") == nil {
		return nil
	}
	name := r.Text(entry.Get("name"))
	tool := r.suite.Tool(name)
	switch {
	case listed[name]:
		r.Fail(entry, "the tool %q is already defined on line %d; remove or rename one", name, tool.Spot.Place().Line)
		return nil
	case tool == nil && hasList && entry.Get("parameters") == nil && entry.Get("description") == nil:
		if len(r.suite.Tools) > 0 {
			r.Fail(entry.Get("name"), "`tools_from` has no tool %q%s", name,
				suggest.HintOrList(name, r.suite.ToolNames()))
		}
		return nil
	case tool == nil:
		tool = r.addTool(name, entry)
	}
	listed[name], tool.Entry = true, r.Spot(entry)
	r.suite.ToolUses = append(r.suite.ToolUses, contract.ToolUse{Name: name, Spot: r.Spot(entry)})
	if entry.Get("description").Given() {
		tool.Description = r.expand(entry.Get("description"))
	}
	if parameters := entry.Get("parameters"); parameters.Given() {
		tool.Parameters, tool.SchemaFile = parameters, r.File
	}
	if entry.Get("writes").Given() {
		tool.Writes = new(r.Flag(entry.Get("writes"), false))
	}
	tool.Volatile = r.volatile(entry.Get("volatile"))
	tool.LintIgnore = r.lintIgnore(entry.Get("lint_ignore"))
	return tool
}

func (r *reader) addTool(name string, at *value.Value) *contract.Tool {
	tool := &contract.Tool{Name: name, Spot: r.Spot(at), Entry: r.Spot(at), SchemaFile: r.File}
	r.suite.AddTool(tool)
	return tool
}

func (r *reader) compile(doc *value.Value, file *source.File) *schema.Schema {
	if !doc.Given() {
		return nil
	}
	for _, slip := range schema.Misspelt(doc) {
		if fault := file.Errorf(int(slip.Offset), "%s", slip.Message); file == r.suite.Spot.File {
			r.suite.Misspelt = append(r.suite.Misspelt, fault)
		} else {
			r.suite.MisspeltElsewhere = append(r.suite.MisspeltElsewhere, fault)
		}
	}
	compiled, err := schema.Compile(doc, schema.Options{Formats: r.suite.Formats})
	if fault, ok := errors.AsType[*schema.Error](err); ok {
		err = file.Errorf(int(fault.Offset), "%s", fault.Message)
	}
	r.Faults.Add(err, source.Spot{File: file, Offset: doc.Offset})
	return compiled
}
