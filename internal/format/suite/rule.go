package suite

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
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
	*reader
	owner    *Tool
	onResult bool
	rule     *Rule
}

func (r *reader) readRules(tool *Tool, list *value.Value, onResult bool) (rules []*Rule) {
	for _, entry := range r.list(list) {
		rule := ruleReader{r, tool, onResult, &Rule{Spot: r.spot(&entry)}}.read(&entry)
		if rule == nil {
			continue
		}
		named := func(other *Rule) bool { return other.Name == rule.Name }
		if first := slices.IndexFunc(rules, named); first >= 0 && entry.Get("name").Given() {
			r.fail(entry.Get("name"), "the rule name %q is already used on line %d; rename one", rule.Name, rules[first].Spot.Place().Line)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (r ruleReader) read(entry *value.Value) *Rule {
	faultsBefore := len(*r.faults)
	if !r.section(entry, "rule") {
		return nil
	}
	kinds := slices.DeleteFunc(entry.Keys(), func(key string) bool { return !slices.Contains(RuleKinds, key) })
	if len(kinds) > 1 {
		r.fail(entry, "this rule is both `%s` and `%s`; split it in two", kinds[0], kinds[1])
	} else if len(kinds) == 0 && len(*r.faults) == faultsBefore {
		r.fail(entry, "this rule checks nothing; add one of %s", strings.Join(RuleKinds, ", "))
	}
	if len(kinds) != 1 {
		return nil
	}
	rule := r.rule
	rule.Kind, rule.Name, rule.Message = kinds[0], r.text(entry.Get("name")), r.text(entry.Get("message"))
	rule.Meaning = entry.Without("message")
	rule.When, rule.Unless = r.guards(entry.Get("when")), r.guards(entry.Get("unless"))
	rule.Strict = r.flag(entry.Get("strict"), false)
	for key, kind := range map[string]string{"strict": "ordered", "same": "after"} {
		if entry.Get(key) != nil && rule.Kind != kind {
			r.fail(entry.Get(key), "`%s` belongs to `%s` rules; remove it", key, kind)
		}
	}
	r.readBody(entry, entry.Get(rule.Kind))
	if rule.Name == "" && rule.Kind == "assert" {
		r.fail(entry, "an `assert` needs a `name`, which is its clause in goldens; add one")
	} else if rule.Name == "" && rule.Kind == "after" {
		rule.Name = "after:" + rule.After
	} else if rule.Name == "" {
		rule.Name = rule.Kind + ":" + strings.Join(namesOf(rule.Fields, Field.String), ",")
	}
	return rule
}

func (r ruleReader) readBody(entry, body *value.Value) {
	rule := r.rule
	switch onlyResult := rule.Kind == "echo" || rule.Kind == "intent"; {
	case onlyResult && !r.onResult:
		r.fail(body, "`%s` checks a result; move this rule under `result: {rules: ...}`", rule.Kind)
		return
	case r.onResult && (rule.Kind == "after" || rule.Kind == "unique"):
		r.fail(body, "`%s` checks a call; move this rule to the tool's own `rules`", rule.Kind)
		return
	}
	switch rule.Kind {
	case "catalog", "from", "echo":
		r.readPairs(body)
	case "assert":
		r.readAssert(body)
	case "after":
		rule.After = r.text(body)
		earlier := r.tool(rule.After, body)
		for _, item := range oneOrMore(entry.Get("same")) {
			rule.Fields = append(rule.Fields, r.argument(r.owner, r.text(&item), &item))
			r.argument(earlier, item.Text, &item)
		}
	default:
		for _, item := range oneOrMore(body) {
			if rule.Kind == "intent" {
				rule.Fields = append(rule.Fields, r.argument(r.owner, r.text(&item), &item))
			} else {
				rule.Fields = append(rule.Fields, r.subject(r.text(&item), &item))
			}
		}
		if len(rule.Fields) == 0 || len(rule.Fields) == 1 && (rule.Kind == "exclusive" || rule.Kind == "together") {
			r.fail(body, "`%s` lists too few fields ever to be broken; add the others", rule.Kind)
		}
	}
}

// subject reads a field of what the rule checks: the arguments, or the payload.
func (r ruleReader) subject(dotted string, at *value.Value) Field {
	if r.onResult {
		return r.resultField(r.owner, dotted, at)
	}
	return r.argument(r.owner, dotted, at)
}

func (r ruleReader) guards(v *value.Value) (guards []Guard) {
	for _, entry := range r.mapping(v).Members() {
		guard := Guard{r.subject(entry.Key, &entry), []value.Value{entry}}
		if entry.Kind == value.Array {
			guard.Values = entry.Kids
		}
		guards = append(guards, guard)
	}
	return guards
}

func (r ruleReader) readPairs(body *value.Value) {
	rule := r.rule
	if len(body.Members()) == 0 {
		example := map[string]string{"catalog": "{field: catalog}", "from": "{field: tool.path}", "echo": "{result field: argument}"}
		r.wrongType(body, "a mapping such as "+example[rule.Kind])
	}
	// Sorted, so that the default name does not depend on the layout.
	pairs := slices.Clone(body.Members())
	slices.SortFunc(pairs, func(a, b value.Value) int { return strings.Compare(a.Key, b.Key) })
	for _, pair := range pairs {
		var target Target
		switch text := r.text(&pair); rule.Kind {
		case "catalog":
			target.Catalog = r.catalog(text, &pair)
			rule.Catalogs = append(rule.Catalogs, target.Catalog)
		case "echo":
			target.Field = r.argument(r.owner, text, &pair)
		default:
			target = r.origin(text, &pair)
		}
		rule.Fields, rule.Targets = append(rule.Fields, r.subject(pair.Key, &pair)), append(rule.Targets, target)
	}
}

// origin splits tool.path after the longest tool name that fits, since a name may hold dots.
func (r ruleReader) origin(text string, at *value.Value) Target {
	name, _, _ := strings.Cut(text, ".")
	for _, tool := range r.suite.Tools {
		if len(tool.Name) > len(name) && strings.HasPrefix(text+".", tool.Name+".") {
			name = tool.Name
		}
	}
	target, tool := Target{Tool: name}, r.tool(name, at)
	if name != text {
		target.Field = r.resultField(tool, text[len(name)+1:], at)
	}
	return target
}

func (r ruleReader) readAssert(body *value.Value) {
	program, err := expr.Compile(r.text(body))
	if err != nil {
		r.fail(body, "this `assert` is not valid CEL: %v; its variables are %s", err, strings.Join(expr.Variables, ", "))
		return
	}
	r.rule.Assert = program
	for _, read := range program.Reads {
		switch variable, rest := read[0], strings.Join(read[1:], "."); {
		case (variable == "result" || variable == "intent") && !r.onResult:
			r.fail(body, "`%s` is known only in a result contract; move this rule under `result: {rules: ...}`", variable)
		case variable == "catalogs" && rest == "":
			r.rule.Catalogs = r.suite.Catalogs
		case variable == "catalogs":
			r.rule.Catalogs = append(slices.Clone(r.rule.Catalogs), r.catalog(read[1], body))
		case variable == "history" && rest != "":
			r.fail(body, "`history` is a list, and has no field %q%s", rest, suggest.HintOrList("", []string{"history.exists(c, ...)", "size(history)"}))
		case variable == "args" && rest != "":
			r.argument(r.owner, rest, body)
		case variable == "result" && rest != "":
			r.resultField(r.owner, rest, body)
		}
	}
}

// Reads reports whether the rule depends on the history or on the intent, whichever is named.
func (r *Rule) Reads(variable string) bool {
	if r.Assert != nil {
		return slices.ContainsFunc(r.Assert.Reads, func(path []string) bool { return path[0] == variable })
	}
	return map[string]string{"after": "history", "from": "history", "unique": "history", "intent": "intent"}[r.Kind] == variable
}
