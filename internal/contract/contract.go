// Package contract is what a suite declares of its tools, and the semantic layer that applies it:
// rules over calls, and dispositions for results. It knows no protocol, process or file format.
package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/conversation"
)

// Contract is all that is declared of a set of tools. It is not changed once read.
type Contract struct {
	Catalogs []*Catalog
	Tools    []*Tool
	Entities []*Entity
	Lets     []*Let
	// Rules are the suite-wide ones.
	Rules []*Rule
	// Answer, which may be nil, is the contract on structured answers, in the form of a tool's.
	Answer *Tool
	// Open says that the suite is for logs, which may have tools that it does not list.
	Open bool
	// FailedWhen, which may be nil, serves the tools that have none.
	FailedWhen *FailedWhen
	// HasRulesOnProse says that some rule reads what the model says, rather than what it calls.
	HasRulesOnProse bool
	// Formats says that a schema's `format` is asserted.
	Formats bool
	// Constrained says that the suite's models decode under the schemas, and give null for what they leave out.
	Constrained bool
	// Partial says that there are more tools than these, which only an agent's requests show.
	// ToolUses are then the places that name one.
	Partial  bool
	ToolUses []ToolUse
	// Recorded are the tools as recordings offered them, for calls that come without their request. It is usually nil.
	Recorded map[string]*conversation.Tool

	toolByName map[string]*Tool
	rulesRead  int
	// env compiles asserts, which may use these names of entities and of `let`.
	env   *expr.Env
	names []string
}

// AddTool adds a tool whose name is new.
func (c *Contract) AddTool(tool *Tool) {
	if c.toolByName == nil {
		c.toolByName = map[string]*Tool{}
	}
	c.Tools = append(c.Tools, tool)
	c.toolByName[tool.Name] = tool
}

// ToolUse is one place that names a tool.
type ToolUse struct {
	Name string
	Spot source.Spot
}

// Tool returns the tool of exactly that name, or nil.
func (c *Contract) Tool(name string) *Tool { return c.toolByName[name] }

// IsOnOffer reports whether a reply's request has the tool or, if that has none, the contract does. It may be nil.
func (c *Contract) IsOnOffer(name string, reply *conversation.Reply) bool {
	if len(reply.Offered) == 0 {
		return c != nil && c.Tool(name) != nil
	}
	return reply.Offers(name)
}

// ToolNames returns the tools' names in the suite's order.
func (c *Contract) ToolNames() []string {
	return namesOf(c.Tools, func(t *Tool) string { return t.Name })
}

// Catalog returns the catalog of that name, or nil.
func (c *Contract) Catalog(name string) *Catalog {
	return named(c.Catalogs, name, func(catalog *Catalog) string { return catalog.Name })
}

func named[T any](list []*T, name string, nameOf func(*T) string) *T {
	if i := slices.IndexFunc(list, func(item *T) bool { return nameOf(item) == name }); i >= 0 {
		return list[i]
	}
	return nil
}

// CatalogNames returns the catalogs' names in the suite's order.
func (c *Contract) CatalogNames() []string {
	return namesOf(c.Catalogs, func(catalog *Catalog) string { return catalog.Name })
}

func namesOf[T any](list []T, name func(T) string) []string { return mapped(list, name) }

func mapped[T, U any](list []T, each func(T) U) []U {
	results := make([]U, len(list))
	for i, item := range list {
		results[i] = each(item)
	}
	return results
}
