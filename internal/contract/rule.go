package contract

import (
	"regexp"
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
	// Wide marks a suite-wide rule. It is for the tools that fit the globs in Tools, or for all, if they have the fields in Needs.
	Wide  bool
	Tools []string
	Needs []Field
	// Fields are what the rule is about: for `after`, `not_after` and `then`, those in Same, and for `state`, the arguments that name entities.
	Fields, Same []Field
	// Targets go with Fields one to one, in `catalog`, `from`, `echo`, `state` and `total`.
	Targets []Target
	Strict  bool
	// Peers are the tools in `after`, `not_after` and `then`.
	Peers []string
	// Most is `at_most`, or a turn's `max_calls`. Silent is a turn's `text: false`.
	Most   int
	Silent bool
	// Identifiers is `grounded: ids`.
	Identifiers bool
	// Assent is the pattern of `confirmed`, if it has one.
	Assent *regexp.Regexp
	Assert *expr.Program
	// Paths are what Assert reads, itself or through Lets.
	Paths [][]string
	// Catalogs, Entities and Lets are all that the rule reads.
	Catalogs []*Catalog
	Entities []*Entity
	Lets     []*Let

	Spot source.Spot
	// Meaning is the rule as written, without its message.
	Meaning *value.Value

	kind *kind
	// arguments are the places where a suite-wide rule names one.
	arguments []fieldUse
}

// Guard holds when the field has one of the values. A null among them stands for absent.
type Guard struct {
	Field  Field
	Values []value.Value
}

// Target is what a field is compared with: a catalog, a field of a tool's result, an argument, an entity's field, or a limit.
type Target struct {
	Catalog *Catalog
	// Tool may also be UserSource or SystemSource.
	Tool  string
	Field Field
	// Or are the further sources of a `from`.
	Or []Target
	// Entity must have one of Values in Field.
	Entity *Entity
	Values []value.Value
	Limit  *value.Value
}

// Sources returns the sources of a `from`, of which any one will do.
func (t Target) Sources() []Target { return append([]Target{{Tool: t.Tool, Field: t.Field}}, t.Or...) }

// ruleReader reads one rule of a tool, or of the whole suite. In a result contract, fields name the payload.
type ruleReader struct {
	*Reader
	owner            *Tool
	onResult, isWide bool
	entry            *value.Value
	rule             *Rule
}

// Rules reads a tool's rules, or those of its result.
func (r *Reader) Rules(tool *Tool, list *value.Value, onResult bool) []*Rule {
	return r.readRules(list, ruleReader{Reader: r, owner: tool, onResult: onResult})
}

func (r *Reader) readRules(list *value.Value, each ruleReader) (rules []*Rule) {
	for _, entry := range r.List(list) {
		each.entry, each.rule = &entry, &Rule{Spot: r.Spot(&entry), Wide: each.isWide}
		rule := each.read()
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
	case !body.Given():
		r.Fail(body, "`%s` is empty; give it a value", rule.Kind)
	default:
		rule.kind.read(r, body)
	}
	if rule.Name == "" {
		rule.Name = strings.TrimSuffix(rule.Kind+":"+strings.Join(namesOf(rule.Fields, Field.String), ","), ":")
	}
	if !rule.kind.apart {
		rule.Needs = append(rule.Needs, rule.Fields...)
	}
	for _, guard := range rule.When {
		r.need(guard.Field)
	}
	if r.isWide {
		r.readReach()
	} else if entry.Get("tools") != nil {
		r.Fail(entry.Get("tools"), "`tools` belongs to suite-wide rules; remove it, or move this rule to the top-level `rules`")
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
	return r.argument(dotted, at)
}

// argument reads a field of the arguments of the rule's own calls.
func (r ruleReader) argument(dotted string, at *value.Value) Field {
	field := r.Argument(r.owner, dotted, at)
	if r.isWide {
		r.rule.arguments = append(r.rule.arguments, fieldUse{field, r.Spot(at)})
	}
	return field
}

// need notes a field without which a suite-wide rule skips a tool.
func (r ruleReader) need(field Field) Field {
	r.rule.Needs = append(r.rule.Needs, field)
	return field
}

func (r ruleReader) guards(v *value.Value) (guards []Guard) {
	for _, entry := range r.Mapping(v).Members() {
		guards = append(guards, Guard{r.subject(entry.Key, &entry), guardValues(&entry)})
	}
	return guards
}

func guardValues(entry *value.Value) []value.Value {
	if entry.Kind == value.Array {
		return entry.Kids
	}
	return []value.Value{*entry}
}

// Reads reports whether the rule depends on the intent, on the history of calls, or on messages, whichever is named.
func (r *Rule) Reads(variable string) bool {
	reads := func(name string) bool {
		return r.kind.reads == name || slices.ContainsFunc(r.Paths, func(path []string) bool { return path[0] == name })
	}
	isMessage := func(t Target) bool { return t.Tool == UserSource || t.Tool == SystemSource }
	switch variable {
	case "history":
		return reads("history") || reads("last") || r.Entities != nil || r.Reads("messages")
	case "messages":
		return reads("messages") || slices.ContainsFunc(r.Targets, func(t Target) bool { return slices.ContainsFunc(t.Sources(), isMessage) })
	}
	return reads(variable)
}
