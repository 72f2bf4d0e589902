package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/probe/shape"
)

// tool constructs the probes of one tool.
type tool struct {
	set        *Set
	name       string
	contract   contract.ResultContract
	parameters *value.Value
	// documents are the schemas of a scene's roots. Those that are only sketched have examples.
	examples  map[string]*value.Value
	documents map[string]*shape.Document
	rules     []*Rule
	// stubborn are the rules that no scene was found to keep. Later searches leave them broken.
	stubborn map[*Rule]bool
	// offered is the tool as a request must have it, if the suite does not describe it.
	offered []conversation.Tool
	peers   map[string]*tool
}

func newTools(set *Set, offered []conversation.Tool) (tools []*tool, err error) {
	s := set.Suite
	peers := map[string]*tool{}
	add := func(name string, parameters *value.Value, isOffered bool) {
		if peers[name] != nil || err != nil {
			return
		}
		t := newTool(set, peers, name)
		own := cmp.Or(s.Tool(name), &contract.Tool{})
		t.parameters = parameters
		t.contract = *cmp.Or(own.Result, &contract.ResultContract{})
		for root, document := range map[string]*value.Value{arguments: parameters, payload: t.contract.Document} {
			t.documents[root], err = shape.New(document, s.Formats)
			if err != nil {
				err = fmt.Errorf("%s: the schema of %s cannot be used: %w", s.Name, value.Quote(name), err)
				return
			}
		}
		if isOffered || s.Open { // in a suite for logs, only an offer makes another name unknown
			t.offered = []conversation.Tool{{Name: name, Parameters: parameters}}
		}
		skips := func(rule *contract.Rule) bool {
			return parameters != nil && !rule.Fits(name, t.documents[arguments].Schema(), nil)
		}
		t.adopt(arguments, slices.DeleteFunc(slices.Clone(s.RulesFor(name)), skips))
		t.adopt(payload, t.contract.Rules)
		tools = append(tools, t)
		peers[name] = t
	}
	for _, offer := range offered {
		add(offer.Name, offer.Parameters, true)
	}
	for _, own := range s.Tools {
		if s.Mode == suite.Constrained && own.Parameters != nil {
			add(own.Name, schema.AllowNullOptionals(schema.Normalise(own.Parameters)), false)
		} else {
			add(own.Name, own.Parameters, false)
		}
	}
	// A suite-wide rule for none of the known tools is tried on one that a log might have.
	for _, rule := range s.Rules {
		if (s.Open || s.Partial && offered == nil) &&
			!slices.ContainsFunc(set.Rules, func(r *Rule) bool { return r.Rule == rule }) {
			add(strings.NewReplacer("*", "any", "?", "x").Replace(append(slices.Clip(rule.Tools), "*")[0]), nil, true)
		}
	}
	return tools, err
}

func newTool(set *Set, peers map[string]*tool, name string) *tool {
	anything, _ := shape.New(nil, false)
	documents := map[string]*shape.Document{arguments: anything, payload: anything}
	return &tool{
		set:       set,
		name:      name,
		peers:     peers,
		documents: documents,
		examples:  map[string]*value.Value{},
		stubborn:  map[*Rule]bool{},
	}
}

// peer returns another tool. A rule may name one of which nothing else is known.
func (t *tool) peer(name string) *tool {
	if t.peers[name] == nil {
		t.peers[name] = newTool(t.set, t.peers, name)
	}
	return t.peers[name]
}

func (t *tool) adopt(on string, rules []*contract.Rule) {
	for _, declared := range rules {
		rule := &Rule{Rule: declared, Tool: t.name, probing: declared.Probing(), on: on}
		t.rules = append(t.rules, rule)
		t.set.Rules = append(t.set.Rules, rule)
	}
}

func (t *tool) shape(root string) *shape.Shape { return t.documents[root].Root }

// plain returns the simplest value that fits a root's schema, which is an object if it can be, or else an empty object.
func (t *tool) plain(root string) *value.Value {
	values := t.shape(root).Values()
	if i := slices.IndexFunc(values, func(v *value.Value) bool { return v.Kind == value.Object }); i >= 0 {
		return values[i]
	} else if root != arguments && len(values) > 0 {
		return values[0]
	}
	return value.NewObject()
}

func (t *tool) lacks(format string, args ...any) {
	if gap := (Gap{t.name, fmt.Sprintf(format, args...)}); !slices.Contains(t.set.Gaps, gap) {
		t.set.Gaps = append(t.set.Gaps, gap)
	}
}

func (t *tool) construct() {
	for _, rule := range t.rules {
		t.survey(rule)
		rule.whyDead = t.proveDead(rule)
	}
	start := t.stage()
	t.documents[intent] = t.documents[arguments]
	for _, rule := range t.rules {
		t.survey(rule) // again, with the sketched schemas that a proof must not rest on
	}
	least, valid := t.constructSide(start, arguments)
	t.addUnreadable(least)
	if slices.ContainsFunc(t.rules, func(rule *Rule) bool { return rule.Reads(contract.IntentInput) }) {
		least = least.with(intent, least.roots.Get(arguments))
	}
	if t.contract.Spot.File == nil && t.contract.Document == nil {
		return
	} else if !valid {
		t.lacks("a result, which needs a valid call")
	} else if least, accepted := t.constructSide(least, payload); accepted {
		t.addFailures(least)
	}
}

// constructSide adds the probes for the schema and the rules of the arguments, or of the payload. It returns
// the least scene, and whether that breaks nothing.
func (t *tool) constructSide(start scene, on string) (scene, bool) {
	least := t.search(start.with(on, cmp.Or(t.examples[on], t.plain(on))), goal{}, longSearch)
	if least.faulty != nil {
		t.lacks("a %s that fits the schema", noun(on))
		return least.scene, false
	}
	for _, rule := range least.broken {
		t.stubborn[rule] = true
	}
	valid := t.addValid(on, "minimal", least)
	bases := []scene{least.scene}
	if !valid {
		t.lacks("a %s that keeps the schema and every rule", noun(on))
	}
	if t.examples[on] == nil {
		full := t.search(least.with(on, t.documents[on].Filled(least.roots.Get(on))), goal{}, longSearch)
		t.addValid(on, "full", full)
		if !value.Equal(full.roots, least.roots) {
			bases = append(bases, full.scene)
		}
		t.addVariants(least.scene, on)
	}
	for _, rule := range t.rules {
		if rule.on == on {
			t.addRule(rule, bases)
		}
	}
	return least.scene, valid
}

// noun names a side in words, and prefix in ids.
func noun(on string) string   { return map[string]string{arguments: "call", payload: "result"}[on] }
func prefix(on string) string { return map[string]string{payload: "result-"}[on] }

// addVariants adds the schema's own probes. A breach has its label from how it was made, whatever the rules say.
func (t *tool) addVariants(base scene, on string) {
	variants, complete := t.documents[on].Variants(base.roots.Get(on))
	if !complete {
		t.lacks("probes for the later fields of so large a schema")
	}
	for _, v := range variants {
		where := strings.Join(v.Field, ".")
		s := base.with(on, v.Value)
		want := Label{Bucket: judge.SchemaViolation}
		if on == payload {
			want = t.dispose("schema", contract.Reject, 1)
		} else if v.Keyword != "" && !slices.ContainsFunc(v.Field, isOddName) {
			want.Clauses = []string{strings.TrimSuffix("schema:"+v.Keyword+":"+where, ":")}
		}
		switch {
		case v.Value == nil:
			t.lacks("a breach of %s alone at %s", v.Name, strings.TrimSuffix(on+"."+where, "."))
		case on == arguments && v.Value.Kind != value.Object: // that is a parse failure
		case v.Breaks:
			if on == arguments {
				s.story = nil
			}
			t.keep(strings.TrimSuffix(prefix(on)+"schema/"+v.Name+":"+where, ":"), s, want)
		case len(t.stubborn) == 0:
			t.addValid(
				on,
				strings.TrimPrefix(where+"="+v.Name, "="),
				t.search(s, goal{kept: []field{{on, v.Field}}}, shortSearch),
			)
		}
	}
}

// isOddName is true of a property that a clause would show quoted or cut short.
func isOddName(name string) bool {
	return name == "" || len(name) > 64 || strings.ContainsAny(name, `.["`) ||
		strings.ContainsFunc(name, unicode.IsControl)
}

func (t *tool) addValid(on, name string, a trial) bool {
	return a.broken == nil && t.add(prefix(on)+"valid/"+name, a)
}

// add keeps a scene that the oracle finds to fit its schemas, labelled by the rules that the judge found broken.
func (t *tool) add(name string, a trial) bool {
	want := Label{Bucket: judge.Valid, Clauses: []string{}}
	for _, root := range []string{arguments, payload} {
		if v := a.roots.Get(root); v != nil && t.examples[root] == nil && !t.documents[root].Fits(v) {
			return false
		} else if v != nil && root == payload {
			want.Disposition = contract.Accept
		}
	}
	if a.broken != nil {
		want = labelOf(a.verdict.Bucket, []judge.Call{a.verdict})
	}
	if !t.keep(name, a.scene, want) {
		return false
	}
	for _, rule := range a.broken {
		rule.probed = true
		rule.probedAlone = rule.probedAlone || len(a.broken) == 1
	}
	return true
}

// keep adds a scene to the set, unless a schema has driven it past the limits of `check`.
func (t *tool) keep(name string, s scene, want Label) bool {
	line, call := t.line(s)
	want.Call = call
	if call > 0 {
		want.Disposition, want.Clause = "", ""
	}
	text := line.Without("request").JSON()
	if _, err := value.Parse(text); err != nil || len(text) >= limits.ArgumentBytes {
		return false
	}
	// In a request or a log, a result may count as failed that did not in the search, and a tool without a schema has
	// an empty one.
	if line.Get("tool") == nil || t.offered != nil && t.parameters == nil {
		verdicts, err := check.Checker{Suite: t.set.Suite}.Check(check.Item{Text: line.JSON()})
		if err != nil || verdicts[0].Bucket != judge.Disagreement && !want.admits(want.sibling(verdicts[0])) {
			return false
		}
	}
	t.set.add(t.name+"/"+name, line, want)
	return true
}
