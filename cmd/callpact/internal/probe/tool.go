package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// tool constructs the probes of one tool.
type tool struct {
	set      *Set
	name     string
	contract contract.ResultContract
	// documents are the schemas of a scene's roots.
	documents map[string]*shape.Document
	rules     []*Rule
	// stubborn are the rules that no scene was found to keep. Later searches leave them broken.
	stubborn map[*Rule]bool
	// offered is the tool as a recorded request has it, if one does.
	offered []conversation.Tool
	peers   map[string]*tool
}

func newTools(set *Set, offered []conversation.Tool) (tools []*tool, err error) {
	s, peers, all := set.Suite, map[string]*tool{}, slices.Clone(offered)
	for _, own := range s.Tools {
		parameters := own.Parameters
		if s.Mode == suite.Constrained && parameters != nil {
			parameters = schema.AllowNullOptionals(schema.Normalise(parameters))
		}
		all = append(all, conversation.Tool{Name: own.Name, Parameters: parameters})
	}
	probed := len(all)
	for _, use := range s.ToolUses { // until an agent is recorded, a rule may name a tool of which nothing else is known
		all = append(all, conversation.Tool{Name: use.Name})
	}
	for i, offer := range all {
		if peers[offer.Name] != nil {
			continue
		}
		t, own := &tool{set: set, name: offer.Name, peers: peers, stubborn: map[*Rule]bool{}}, cmp.Or(s.Tool(offer.Name), &contract.Tool{})
		t.contract, t.documents = *cmp.Or(own.Result, &contract.ResultContract{}), map[string]*shape.Document{}
		for root, document := range map[string]*value.Value{arguments: offer.Parameters, payload: t.contract.Document} {
			if t.documents[root], err = shape.New(document, s.Formats); err != nil {
				return nil, fmt.Errorf("%s: the schema of %s cannot be used: %w", s.Name, value.Quote(t.name), err)
			}
		}
		t.documents[intent], peers[t.name] = t.documents[arguments], t
		t.adopt(arguments, own.Rules)
		t.adopt(payload, t.contract.Rules)
		if i < len(offered) {
			t.offered = offered[i : i+1]
		}
		if i < probed {
			tools = append(tools, t)
		}
	}
	return tools, nil
}

func (t *tool) adopt(on string, rules []*contract.Rule) {
	for _, declared := range rules {
		rule := &Rule{Rule: declared, Tool: t.name, on: on}
		t.rules, t.set.Rules = append(t.rules, rule), append(t.set.Rules, rule)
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
	least, valid := t.constructSide(scene{roots: value.NewObject()}, arguments)
	t.addUnreadable(least)
	if slices.ContainsFunc(t.rules, func(rule *Rule) bool { return rule.Reads(intent) }) {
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
	least := t.search(start.with(on, t.plain(on)), goal{}, longSearch)
	if least.faulty != nil {
		t.lacks("a %s that fits the schema", noun(on))
		return least.scene, false
	}
	for _, rule := range least.broken {
		t.stubborn[rule] = true
	}
	full := t.search(least.with(on, t.documents[on].Filled(least.roots.Get(on))), goal{}, longSearch)
	valid := t.addValid(on, "minimal", least)
	if t.addValid(on, "full", full); !valid {
		t.lacks("a %s that keeps the schema and every rule", noun(on))
	}
	t.addVariants(least.scene, on)
	for _, rule := range t.rules {
		if rule.on == on {
			t.addRule(rule, []scene{least.scene, full.scene})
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
		where, s, want := strings.Join(v.Field, "."), base.with(on, v.Value), Label{Bucket: judge.SchemaViolation}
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
			t.keep(strings.TrimSuffix(prefix(on)+"schema/"+v.Name+":"+where, ":"), s, want)
		case len(t.stubborn) == 0:
			t.addValid(on, strings.TrimPrefix(where+"="+v.Name, "="), t.search(s, goal{kept: []field{{on, v.Field}}}, shortSearch))
		}
	}
}

// isOddName is true of a property that a clause would show quoted or cut short.
func isOddName(name string) bool {
	return name == "" || len(name) > 64 || strings.ContainsAny(name, `.["`) || strings.ContainsFunc(name, unicode.IsControl)
}

func (t *tool) addValid(on, name string, a trial) bool {
	return a.broken == nil && t.add(prefix(on)+"valid/"+name, a)
}

// add keeps a scene that the oracle finds to fit its schemas, labelled by the rules that the judge found broken.
func (t *tool) add(name string, a trial) bool {
	want := Label{Bucket: judge.Valid, Clauses: []string{}}
	for _, root := range []string{arguments, payload} {
		if v := a.roots.Get(root); v != nil && !t.documents[root].Fits(v) {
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
		rule.probed, rule.probedAlone = true, rule.probedAlone || len(a.broken) == 1
	}
	return true
}

// keep adds a scene to the set, unless a schema has driven it past the limits of `check`.
func (t *tool) keep(name string, s scene, want Label) bool {
	line := t.line(s)
	text := line.Without("request").JSON()
	if _, err := value.Parse(text); err != nil || len(text) >= limits.ArgumentBytes {
		return false
	}
	t.set.add(t.name+"/"+name, line, want)
	return true
}

// offer adds the request that tells `check` an agent's schema.
func (t *tool) offer(input *value.Value) *value.Value {
	if t.offered == nil {
		return input
	}
	function := value.NewObject("type", "function", "function", value.NewObject("name", t.name, "parameters", t.offered[0].Parameters))
	return input.With("protocol", value.NewString("openai-chat")).With("request", value.NewObject("tools", value.NewArray(function)))
}
