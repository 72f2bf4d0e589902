package contract

import (
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// ruleReader reads one rule of a tool, or of the whole suite. In a result contract, fields name the payload.
type ruleReader struct {
	*Reader
	owner *Tool
	// on is the one thing that the rule is to check.
	on     scope
	isWide bool
	entry  *value.Value
	rule   *Rule
}

// Rules reads a tool's rules, or those of its result.
func (r *Reader) Rules(tool *Tool, list *value.Value, onResult bool) []*Rule {
	each := ruleReader{Reader: r, owner: tool, on: onCalls}
	if onResult {
		each.on = onResults
	}
	return r.readRules(list, each)
}

func (r *Reader) readRules(list *value.Value, each ruleReader) (rules []*Rule) {
	for _, entry := range r.List(list) {
		each.entry = &entry
		rule := each.read()
		if rule == nil {
			continue
		}
		namesake := named(rules, rule.Name, func(other *Rule) string { return other.Name })
		if name := entry.Get("name"); name.Given() && namesake != nil {
			r.Fail(name, "the rule name %q is already used on line %d; rename one",
				rule.Name, namesake.Spot.Place().Line)
		}
		rules = append(rules, rule)
	}
	return rules
}

// read returns nil for an entry that is of no one kind.
func (r ruleReader) read() *Rule {
	k := r.readKind()
	if k == nil {
		return nil
	}
	r.rule = &Rule{
		Name:    r.Text(r.entry.Get("name")),
		Message: r.Text(r.entry.Get("message")),
		Root:    ArgumentsRoot,
		Wide:    r.isWide,
		Spot:    r.Spot(r.entry),
		Meaning: r.entry.Without("message"),
		number:  r.Contract.rulesRead,
		kind:    k,
	}
	r.Contract.rulesRead++
	if r.on == onResults {
		r.rule.Root = ResultRoot
	}
	if r.Choice(r.entry.Get("level"), []string{"error", "warn"}, "error") == "warn" {
		r.rule.Level = LevelWarn
	}
	r.dependsOn(k.reads...)
	r.rule.When = r.guards(r.entry.Get("when"))
	r.rule.Unless = r.guards(r.entry.Get("unless"))
	r.checkOptions()
	r.readBody()
	r.noteNeeds()
	r.readTools()
	return r.rule
}

// readKind returns the kind that the entry names, or nil after reporting why there is no such one.
func (r ruleReader) readKind() *kind {
	faultsBefore := len(*r.Faults)
	if !r.Section(r.entry, "rule", RuleKeys) {
		return nil
	}
	names := slices.DeleteFunc(r.entry.Keys(), func(key string) bool { return !slices.Contains(RuleKinds, key) })
	switch {
	case len(names) == 1:
		return kinds[slices.Index(RuleKinds, names[0])]
	case len(names) > 1:
		r.Fail(r.entry, "this rule is both `%s` and `%s`; split it in two", names[0], names[1])
	case len(*r.Faults) == faultsBefore:
		r.Fail(r.entry, "this rule checks nothing; add one of %s", strings.Join(RuleKinds, ", "))
	}
	return nil
}

// checkOptions reports each option that belongs to other kinds.
func (r ruleReader) checkOptions() {
	for _, key := range r.entry.Keys() {
		if owners := KindsWith(key); owners != nil && !slices.Contains(r.rule.kind.options, key) {
			r.Fail(r.entry.Get(key), "`%s` belongs to `%s` rules; remove it", key, strings.Join(owners, "` and `"))
		}
	}
}

// readBody lets the kind read its own value, if the rule stands where that kind can.
func (r ruleReader) readBody() {
	rule, k := r.rule, r.rule.kind
	body := r.entry.Get(k.name)
	misplaced := k.on&r.on == 0
	switch {
	case misplaced && k.on&onResults != 0:
		r.Fail(body, "`%s` checks a result; move this rule under `result: {rules: ...}`", k.name)
	case misplaced && r.on == onResults:
		r.Fail(body, "`%s` checks a call; move this rule to the tool's own `rules`", k.name)
	case misplaced:
		r.Fail(r.entry, "`%s` checks a call, not an answer; move this rule to a tool", k.name)
	case !body.Given():
		r.Fail(body, "`%s` is empty; give it a value", k.name)
	default:
		k.read(r, body)
	}
	if rule.Name == "" {
		fields := strings.Join(namesOf(rule.Fields, Field.String), ",")
		rule.Name = strings.TrimSuffix(k.name+":"+fields, ":")
	}
}

func (r ruleReader) noteNeeds() {
	if !r.rule.kind.apart {
		r.rule.Needs = append(r.rule.Needs, r.rule.Fields...)
	}
	for _, guard := range r.rule.When {
		r.need(guard.Field)
	}
}

func (r ruleReader) readTools() {
	if r.isWide {
		r.readReach()
	} else if listed := r.entry.Get("tools"); listed != nil {
		r.Fail(listed, "`tools` belongs to suite-wide rules; remove it, or move this rule to the top-level `rules`")
	}
}

// dependsOn notes inputs that the rule's verdict depends on.
func (r ruleReader) dependsOn(inputs ...Input) { r.rule.inputs = append(r.rule.inputs, inputs...) }

// fieldsOf returns the reader of a list of that many fields or more.
func fieldsOf(fewest int) func(ruleReader, *value.Value) {
	return func(r ruleReader, body *value.Value) {
		for _, item := range source.OneOrMore(body) {
			r.rule.Fields = append(r.rule.Fields, r.subject(r.Text(&item), &item))
		}
		if len(r.rule.Fields) < fewest {
			r.Fail(body, "`%s` lists too few fields ever to be broken; add the others", r.rule.kind.name)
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
			r.rule.Fields = append(r.rule.Fields, r.subject(pair.Key, &pair))
			r.rule.Targets = append(r.rule.Targets, target(r, &pair))
		}
	}
}

// subject reads a field of what the rule checks: the arguments, or the payload.
func (r ruleReader) subject(dotted string, at *value.Value) Field {
	if r.on == onResults {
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

// readPattern reads a /pattern/ into the rule. wanted words what else there should have been.
func (r ruleReader) readPattern(body *value.Value, wanted string) {
	text := body.Str()
	if len(text) < 3 || text[0] != '/' || text[len(text)-1] != '/' {
		r.WrongType(body, wanted)
		return
	}
	var err error
	r.rule.pattern, err = regexp.Compile(text[1 : len(text)-1])
	if err != nil {
		r.Fail(body, "%v; write the pattern in RE2 syntax", err)
	}
}
