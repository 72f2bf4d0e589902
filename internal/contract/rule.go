package contract

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

// Rule is one declared rule, on a call or on a result.
type Rule struct {
	// Kind is one of RuleKinds. Name is the rule's clause in findings and goldens.
	Kind, Name, Message string
	When, Unless        []Guard
	// Fields are what the rule is about; for `after`, those in `same`.
	Fields []Field
	// Targets go with Fields one to one, in `catalog`, `from` and `echo`.
	Targets []Target
	Strict  bool
	// After is the tool that must have been called.
	After  string
	Assert *expr.Program
	// Catalogs are all that the rule reads.
	Catalogs []*Catalog

	Spot source.Spot
	// Meaning is the rule as written, without its message.
	Meaning *value.Value

	kind *kind
}

// Guard holds when the field has one of the values. A null among them stands for absent.
type Guard struct {
	Field  Field
	Values []value.Value
}

// Target is what a field is compared with: a catalog, a field of a tool's result, or an argument.
type Target struct {
	Catalog *Catalog
	Tool    string
	Field   Field
}

// ruleReader reads one rule of a tool. In a result contract, fields name the payload.
type ruleReader struct {
	*Reader
	owner    *Tool
	onResult bool
	entry    *value.Value
	rule     *Rule
}

// Rules reads a tool's rules, or those of its result.
func (r *Reader) Rules(tool *Tool, list *value.Value, onResult bool) (rules []*Rule) {
	for _, entry := range r.List(list) {
		rule := ruleReader{r, tool, onResult, &entry, &Rule{Spot: r.Spot(&entry)}}.read()
		if rule == nil {
			continue
		}
		named := func(other *Rule) bool { return other.Name == rule.Name }
		if first := slices.IndexFunc(rules, named); first >= 0 && entry.Get("name").Given() {
			r.Fail(entry.Get("name"), "the rule name %q is already used on line %d; rename one", rule.Name, rules[first].Spot.Place().Line)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (r ruleReader) read() *Rule {
	entry, rule, faultsBefore := r.entry, r.rule, len(*r.Faults)
	if !r.Section(entry, "rule", RuleKeys) {
		return nil
	}
	named := slices.DeleteFunc(entry.Keys(), func(key string) bool { return !slices.Contains(RuleKinds, key) })
	if len(named) > 1 {
		r.Fail(entry, "this rule is both `%s` and `%s`; split it in two", named[0], named[1])
	} else if len(named) == 0 && len(*r.Faults) == faultsBefore {
		r.Fail(entry, "this rule checks nothing; add one of %s", strings.Join(RuleKinds, ", "))
	}
	if len(named) != 1 {
		return nil
	}
	rule.Kind, rule.Name, rule.Message = named[0], r.Text(entry.Get("name")), r.Text(entry.Get("message"))
	rule.kind, rule.Meaning = kinds[slices.Index(RuleKinds, rule.Kind)], entry.Without("message")
	rule.When, rule.Unless = r.guards(entry.Get("when")), r.guards(entry.Get("unless"))
	for _, key := range entry.Keys() {
		if owners := kindsWith(key); owners != nil && !slices.Contains(owners, rule.Kind) {
			r.Fail(entry.Get(key), "`%s` belongs to `%s` rules; remove it", key, strings.Join(owners, "` and `"))
		}
	}
	switch body := entry.Get(rule.Kind); {
	case rule.kind.only == onResults && !r.onResult:
		r.Fail(body, "`%s` checks a result; move this rule under `result: {rules: ...}`", rule.Kind)
	case rule.kind.only == onCalls && r.onResult:
		r.Fail(body, "`%s` checks a call; move this rule to the tool's own `rules`", rule.Kind)
	default:
		rule.kind.read(r, body)
	}
	if rule.Name == "" {
		rule.Name = rule.Kind + ":" + strings.Join(namesOf(rule.Fields, Field.String), ",")
	}
	return rule
}

// fieldsOf returns the reader of a list of that many fields or more.
func fieldsOf(fewest int) func(ruleReader, *value.Value) {
	return func(r ruleReader, body *value.Value) {
		for _, item := range source.OneOrMore(body) {
			r.rule.Fields = append(r.rule.Fields, r.subject(r.Text(&item), &item))
		}
		if len(r.rule.Fields) < fewest {
			r.Fail(body, "`%s` lists too few fields ever to be broken; add the others", r.rule.Kind)
		}
	}
}

// pairsOf returns the reader of a mapping from fields to their targets.
func pairsOf(example string, target func(r ruleReader, pair *value.Value) Target) func(ruleReader, *value.Value) {
	return func(r ruleReader, body *value.Value) {
		if len(body.Members()) == 0 {
			r.WrongType(body, "a mapping such as "+example)
		}
		// Sorted, so that the default name does not depend on the layout.
		for _, pair := range body.SortedMembers() {
			r.rule.Fields, r.rule.Targets = append(r.rule.Fields, r.subject(pair.Key, &pair)), append(r.rule.Targets, target(r, &pair))
		}
	}
}

// subject reads a field of what the rule checks: the arguments, or the payload.
func (r ruleReader) subject(dotted string, at *value.Value) Field {
	if r.onResult {
		return r.ResultField(r.owner, dotted, at)
	}
	return r.Argument(r.owner, dotted, at)
}

func (r ruleReader) guards(v *value.Value) (guards []Guard) {
	for _, entry := range r.Mapping(v).Members() {
		guard := Guard{r.subject(entry.Key, &entry), []value.Value{entry}}
		if entry.Kind == value.Array {
			guard.Values = entry.Kids
		}
		guards = append(guards, guard)
	}
	return guards
}

// Reads reports whether the rule depends on the history or on the intent, whichever is named.
func (r *Rule) Reads(variable string) bool {
	return r.kind.reads == variable || r.Assert != nil && slices.ContainsFunc(r.Assert.Reads, func(path []string) bool { return path[0] == variable })
}
