package suite

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// For returns the suite as a case is offered it, which is the suite itself unless the case has its own tools, system
// text or limit. Either may be nil.
func (s *Suite) For(c *Case) *Suite {
	if s == nil || c == nil || c.Tools == nil && c.System == "" && c.MaxTurns == 0 {
		return s
	}
	narrowed := *s
	narrowed.Spots = maps.Clone(s.Spots)
	if c.Tools != nil {
		narrowed.Contract = s.WithTools(c.Tools)
	}
	if c.System != "" {
		narrowed.System = c.System
		narrowed.Spots["system"] = c.Spot
	}
	if c.MaxTurns > 0 {
		narrowed.MaxTurns = c.MaxTurns
		narrowed.Spots["max_turns"] = c.Spot
	}
	return &narrowed
}

// readOffer reads a case's `tools`, and returns a reader that knows those that it defines.
func (r *reader) readOffer(c *Case, list *value.Value) *reader {
	if !list.Given() {
		return r
	} else if r.suite.Agent != nil {
		r.Fail(list, "a case's `tools` have no effect beside `agent`, whose program offers its own; remove them")
		return r
	}
	c.Tools = []*contract.Tool{}
	var entries []*value.Value
	for _, entry := range source.OneOrMore(list) {
		var tool *contract.Tool
		if entry.Kind != value.Object {
			tool = r.Tool(r.Text(&entry), &entry)
		} else if r.section(&entry, "tool") && r.Need(&entry, "name", "tool") != nil {
			tool = r.ownTool(&entry)
			c.Defined = append(c.Defined, tool)
			entries = append(entries, &entry)
		}
		if tool != nil && c.Offers(tool.Name) {
			r.Fail(&entry, "this case lists %q twice; remove one", tool.Name)
		} else if tool != nil {
			c.Tools = append(c.Tools, tool)
		}
	}
	if choice := r.suite.Settings.Get("tool_choice").Str(); r.suite.Tool(choice) != nil && !c.Offers(choice) {
		r.Fail(list, "`tool_choice` is %q, which this case does not offer; add it here", choice)
	}
	if c.Defined == nil {
		return r
	}
	own := *r
	own.Contract = new(r.suite.Beside(c.Defined))
	for i, tool := range c.Defined {
		own.readOwnContract(tool, entries[i])
	}
	return &own
}

// Offers reports whether a tool of that name may be among the case's.
func (c *Case) Offers(name string) bool {
	return c.Tools == nil || slices.ContainsFunc(c.Tools, func(tool *contract.Tool) bool { return tool.Name == name })
}

// ownTool reads what a model sees of a case's tool. One with the name of a suite's tool starts as that.
func (r *reader) ownTool(entry *value.Value) *contract.Tool {
	tool := &contract.Tool{Name: r.Text(entry.Get("name")), Spot: r.Spot(entry), Entry: r.Spot(entry)}
	if base := r.suite.Tool(tool.Name); base != nil {
		tool.Description = base.Description
		tool.Parameters = base.Parameters
		tool.Schema = base.Schema
		tool.SchemaFile = base.SchemaFile
		tool.Rules = base.Rules
		tool.Result = base.Result
		tool.FailedWhen = base.FailedWhen
		tool.Fixtures = base.Fixtures
		tool.Volatile = base.Volatile
	}
	if entry.Get("description").Given() {
		tool.Description = r.expand(entry.Get("description"))
	}
	if parameters := entry.Get("parameters"); parameters.Given() {
		tool.Parameters = parameters
		tool.SchemaFile = r.File
		tool.Schema = r.compile(parameters, r.File)
	}
	if entry.Get("result").Given() {
		tool.Result = nil
		r.readResultShape(tool, entry.Get("result"))
	}
	tool.Volatile = tool.Volatile.And(r.volatile(entry.Get("volatile")))
	return tool
}

func (r *reader) readOwnContract(tool *contract.Tool, entry *value.Value) {
	tool.Rules = slices.Concat(tool.Rules, r.Rules(tool, entry.Get("rules"), false))
	r.readResultRules(tool, entry.Get("result"))
	if entry.Get("failed_when").Given() {
		tool.FailedWhen = r.FailedWhen(tool, entry.Get("failed_when"))
	}
	inherited := tool.Fixtures
	tool.Fixtures = nil
	r.readFixtures(tool, entry.Get("fixtures"))
	tool.Fixtures = append(tool.Fixtures, inherited...)
}

// needsNoTools reports whether a suite has something to check without a list of tools.
func needsNoTools(root *value.Value) bool {
	hasOwnTools := func(c value.Value) bool { return c.Get("tools").Given() }
	return root.Get("answer") != nil || slices.ContainsFunc(root.Get("cases").Items(), hasOwnTools)
}
