package contract

import (
	"slices"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// SuiteRules reads the rules that stand for every tool, or for those in their `tools`. It comes after the
// tools, and so also checks those that entities name.
func (r *Reader) SuiteRules(list *value.Value) {
	for _, entity := range r.Contract.Entities {
		for _, item := range source.OneOrMore(entity.Meaning.Get("from")) {
			r.Tool(item.Text, &item)
		}
	}
	r.Contract.Rules = r.readRules(list, ruleReader{Reader: r, on: onCalls, isWide: true})
}

// readReach reads which tools a suite-wide rule is for, and reports one that could apply to none.
func (r ruleReader) readReach() {
	rule := r.rule
	c := r.Contract
	listed := r.entry.Get("tools")
	if listed != nil && len(source.OneOrMore(listed)) == 0 {
		r.Fail(listed, "`tools` is empty, so this rule applies to nothing; list some, or remove it to mean every tool")
	}
	for _, item := range source.OneOrMore(listed) {
		pattern := r.Text(&item)
		if pattern == Writers {
			r.reachWriters(&item)
			continue
		}
		rule.Tools = append(rule.Tools, pattern)
		switch {
		case !glob.IsPattern(pattern):
			r.Tool(pattern, &item)
		case !c.Partial && !c.Open && !slices.ContainsFunc(c.Tools, func(t *Tool) bool { return glob.Fits(pattern, t.Name) }):
			r.Fail(&item, "%q matches no tool%s", pattern, suggest.HintOrList(pattern, c.ToolNames()))
		}
	}
	if !c.Partial && !c.Open {
		schemas := map[string]*schema.Schema{}
		for _, tool := range c.Tools {
			schemas[tool.Name] = tool.Schema
		}
		r.Faults.Add(rule.CheckReach(schemas), rule.Spot)
	}
}

// Writers stands in a rule's `tools` for those that the suite lists with `writes: true`.
const Writers = "$writes"

func (r ruleReader) reachWriters(at *value.Value) {
	before := len(r.rule.Tools)
	for _, tool := range r.Contract.Tools {
		if tool.Writes != nil && *tool.Writes {
			r.rule.Tools = append(r.rule.Tools, tool.Name)
		}
	}
	if len(r.rule.Tools) == before {
		r.Fail(at, "no tool has `writes: true`, so this rule applies to nothing; mark the tools that change something")
	}
}

// CheckReach reports each argument that a suite-wide rule names and that none of its tools has, given all their
// schemas.
func (r *Rule) CheckReach(schemas map[string]*schema.Schema) error {
	var faults source.Errors
	for _, use := range r.arguments {
		var siblings []string
		lacks := false
		for tool, declaring := range schemas {
			if !glob.Any(r.Tools, tool) {
				continue
			}
			lacks = declaring != nil && !declaring.Names(use.field)
			if !lacks {
				break
			}
			for depth := range use.field {
				if found := declaring.Lookup(use.field[:depth+1]); !found.Declared {
					siblings = append(siblings, found.Siblings...)
					break
				}
			}
		}
		if lacks && siblings != nil {
			hint := suggest.HintOrList(
				use.field[len(use.field)-1],
				slices.Compact(slices.Sorted(slices.Values(siblings))),
			)
			faults = append(
				faults,
				use.spot.Errorf("no tool that this rule is for has a field %q%s", use.field.String(), hint),
			)
		}
	}
	return faults.Err()
}

// RulesFor returns the rules on a tool's calls: the suite's that are for it, and then its own.
// A suite-wide one may still skip it: see Rule.Fits.
func (c *Contract) RulesFor(tool string) []*Rule {
	var own []*Rule
	if declared := c.Tool(tool); declared != nil {
		own = declared.Rules
	}
	if len(c.Rules) == 0 {
		return own
	}
	rules := make([]*Rule, 0, len(c.Rules)+len(own))
	for _, rule := range c.Rules {
		if glob.Any(rule.Tools, tool) {
			rules = append(rules, rule)
		}
	}
	return append(rules, own...)
}

// Fits reports whether a tool has the fields that a suite-wide rule needs. The schema and the arguments may be nil.
func (r *Rule) Fits(tool string, declaring *schema.Schema, arguments *value.Value) bool {
	has := func(field Field) bool { return r.finds(field, tool, declaring, arguments) }
	if !r.Wide {
		return true
	} else if r.kind.apart && len(r.Fields) > 0 && !slices.ContainsFunc(r.Fields, has) {
		return false
	}
	return !slices.ContainsFunc(r.Needs, func(field Field) bool { return !has(field) })
}

// finds reports whether a tool has a field. Without a schema that is known only from the call,
// or from the rule's having picked the tool.
func (r *Rule) finds(field Field, tool string, declaring *schema.Schema, arguments *value.Value) bool {
	switch {
	case !r.Wide || len(field) == 0 || gives(arguments, field):
		return true
	case declaring != nil:
		return declaring.Names(field)
	}
	isPicked := slices.Contains(r.Tools, tool) || r.Tools != nil && r.kind.absence == absenceMayBreak
	return isPicked || arguments.Get(field[0]) != nil
}

func gives(v *value.Value, field Field) bool {
	found := gather(v, field)
	return found.Given() && (found.Kind != value.Array || len(found.Kids) > 0)
}

// AllRules returns every rule on calls, in the suite's order.
func (c *Contract) AllRules() []*Rule {
	rules := slices.Clone(c.Rules)
	for _, tool := range c.Tools {
		rules = append(rules, tool.Rules...)
	}
	return rules
}
