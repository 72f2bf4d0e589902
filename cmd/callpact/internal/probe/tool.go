package probe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// side is the half of a contract that a field belongs to.
type side int

const (
	arguments side = iota
	payload
)

// tool constructs the probes of one tool.
type tool struct {
	set      *Set
	name     string
	contract contract.ResultContract
	// documents are the schemas of the two sides.
	documents [2]*shape.Document
	// plain remembers the simplest value of each side, for histories.
	plain [2]*value.Value
	rules []*Rule
	// request offers the tool, where the suite does not.
	request *value.Value
	peers   map[string]*tool
}

func newTools(set *Set, offered []conversation.Tool) (tools []*tool, err error) {
	s, recorded := set.Suite, len(offered)
	for _, own := range s.Tools {
		if !slices.ContainsFunc(offered[:recorded], func(t conversation.Tool) bool { return t.Name == own.Name }) {
			parameters := own.Parameters
			if s.Mode == suite.Constrained && parameters != nil {
				parameters = schema.AllowNullOptionals(schema.Normalise(parameters))
			}
			offered = append(slices.Clip(offered), conversation.Tool{Name: own.Name, Parameters: parameters})
		}
	}
	peers := map[string]*tool{}
	for i, offer := range offered {
		t := &tool{set: set, name: offer.Name, peers: peers}
		if i < recorded {
			function := value.NewObject("name", offer.Name, "parameters", offer.Parameters)
			t.request = value.NewObject("tools", value.NewArray(value.NewObject("type", "function", "function", function)))
		}
		t.adopt(s.Tool(offer.Name))
		for side, document := range []*value.Value{offer.Parameters, t.contract.Document} {
			if t.documents[side], err = shape.New(document, s.Formats); err != nil {
				return nil, fmt.Errorf("%s: the schema of %s cannot be used: %w", s.Name, value.Quote(t.name), err)
			}
		}
		tools, peers[t.name] = append(tools, t), t
	}
	// Until an agent is recorded, a rule may name a tool of which nothing else is known.
	for _, use := range s.ToolUses {
		if peers[use.Name] == nil {
			anything, _ := shape.New(nil, false)
			peers[use.Name] = &tool{name: use.Name, documents: [2]*shape.Document{anything, anything}}
		}
	}
	return tools, nil
}

// adopt takes the rules of the suite's entry for the tool, if it has one.
func (t *tool) adopt(own *contract.Tool) {
	if own == nil {
		return
	}
	if own.Result != nil {
		t.contract = *own.Result
	}
	for on, declared := range [][]*contract.Rule{arguments: own.Rules, payload: t.contract.Rules} {
		for _, rule := range declared {
			t.rules = append(t.rules, newRule(t.name, rule, side(on)))
		}
	}
	t.set.Rules = append(t.set.Rules, t.rules...)
}

func (t *tool) root(on side) shape.Shape { return t.documents[on].Root() }

func (t *tool) lacks(format string, args ...any) {
	if gap := (Gap{t.name, fmt.Sprintf(format, args...)}); !slices.Contains(t.set.Gaps, gap) {
		t.set.Gaps = append(t.set.Gaps, gap)
	}
}

func (t *tool) construct() {
	for _, rule := range t.rules {
		rule.whyDead = t.proveDead(rule)
	}
	calls, valid := t.constructSide(scene{}, arguments)
	if calls == nil {
		calls = []scene{{roots: [2]*value.Value{value.NewObject()}}}
	}
	t.addUnreadable(calls[0])
	if t.contract.Spot.File != nil || t.contract.Document != nil {
		if !valid {
			t.lacks("a result, which needs a valid call")
		} else if results, accepted := t.constructSide(calls[0], payload); accepted {
			t.addFailures(results[0])
		}
	}
}

// plainest returns the simplest value that fits a side's schema, or nil. It is an object if it can be.
func (t *tool) plainest(on side) *value.Value {
	values := t.documents[on].Values()
	if i := slices.IndexFunc(values, func(v *value.Value) bool { return v.Kind == value.Object }); i >= 0 {
		return values[i]
	} else if on == payload && values != nil {
		return values[0]
	}
	return nil
}

// constructSide adds the probes for one side's schema and rules. It returns the scenes that they
// vary, the least first, and whether those break nothing.
func (t *tool) constructSide(start scene, on side) (bases []scene, valid bool) {
	noun := [...]string{"call", "result"}[on]
	if start.roots[on] = t.plainest(on); start.roots[on] == nil {
		t.lacks("a %s that fits the schema", noun)
		return nil, false
	}
	least, valid := t.search(start, goal{}, longSearch)
	if valid = valid && t.add(passing(on)+"/minimal", least); !valid {
		t.lacks("a %s that keeps the schema and every rule", noun)
	}
	bases = []scene{least}
	if full, ok := t.search(least.with(on, t.documents[on].Filled(least.roots[on])), goal{}, longSearch); ok {
		t.add(passing(on)+"/full", full)
		bases = append(bases, full)
	}
	t.addVariants(least, on)
	for _, rule := range t.rules {
		if rule.side == on {
			t.addRule(rule, bases)
		}
	}
	return bases, valid
}

// passing and failing are the middle parts of ids.
func passing(on side) string { return [...]string{"valid", "result-valid"}[on] }

func failing(on side, layer string) string { return [...]string{"", "result-"}[on] + layer }

func (t *tool) addVariants(base scene, on side) {
	variants, whole := t.documents[on].Variants(base.roots[on])
	if !whole {
		t.lacks("probes for the later fields of so large a schema")
	}
	for _, v := range variants {
		where, kept := strings.Join(v.Field, "."), []field{{on, v.Field}}
		switch {
		case v.Value == nil:
			t.lacks("a breach of %s alone at %s", v.Name, strings.TrimSuffix([...]string{"args.", "result."}[on]+where, "."))
		case on == arguments && v.Value.Kind != value.Object: // that is a parse failure
		case v.Breaks:
			// The rules are mended where they can be, though the validator never gets to them.
			breach, _ := t.search(base.with(on, v.Value), goal{faultSide: on, fault: &v.Fault, kept: kept}, shortSearch)
			t.addBreach(strings.TrimSuffix(failing(on, "schema")+"/"+v.Name+":"+where, ":"), breach, base, on, v)
		default:
			if mended, ok := t.search(base.with(on, v.Value), goal{kept: kept}, shortSearch); ok {
				t.add(passing(on)+"/"+strings.TrimPrefix(where+"="+v.Name, "="), mended)
			}
		}
	}
}

func (t *tool) addBreach(name string, mended, base scene, on side, v shape.Variant) {
	want := Label{Bucket: judge.SchemaViolation}
	if on == payload {
		want, mended = t.dispose("schema", "reject", 1), base.with(on, v.Value)
		if t.assess(scene{roots: [2]*value.Value{mended.roots[arguments]}, extra: mended.extra}, goal{}).cost > 0 {
			return
		}
	} else if t.documents[on].Exact(v) && !slices.ContainsFunc(v.Fault.Field, isOddName) {
		want.Clauses = []string{strings.TrimSuffix("schema:"+v.Fault.Keyword+":"+strings.Join(v.Fault.Field, "."), ":")}
	}
	if faults := t.documents[on].Faults(mended.roots[on]); len(faults) != 1 || !faults[0].Is(v.Fault) {
		mended = base.with(on, v.Value)
	}
	t.addConfirmed(name, mended, want, [2]bool{on != arguments, on != payload})
}

// isOddName is true of a property that a clause would show quoted or cut short.
func isOddName(name string) bool {
	return name == "" || len(name) > 64 || strings.ContainsAny(name, `.["`) || strings.ContainsFunc(name, unicode.IsControl)
}

// add keeps a scene that fits its schemas, labelled by the rules that it breaks. It reports whether the label stands.
func (t *tool) add(name string, s scene) bool {
	a := t.assess(s, goal{})
	want, known := t.label(s, a)
	if !known || !t.addConfirmed(name, s, want, [2]bool{true, true}) {
		return false
	}
	for _, rule := range a.broken {
		if rule.probed = true; len(a.broken) == 1 {
			rule.probedAlone = true
		}
	}
	return true
}

func (t *tool) label(s scene, a assessment) (want Label, known bool) {
	want = Label{Bucket: judge.Valid, Clauses: []string{}}
	switch {
	case a.misfit || a.unsure:
		return want, false
	case s.roots[payload] != nil:
		return t.labelResult(a)
	}
	for _, rule := range a.broken {
		want.Bucket, want.Clauses = judge.SemanticViolation, append(want.Clauses, rule.Name)
	}
	slices.Sort(want.Clauses)
	want.Clauses = slices.Compact(want.Clauses)
	return want, true
}

// addConfirmed keeps a scene if the oracle agrees on which of its sides fit their schemas.
func (t *tool) addConfirmed(name string, s scene, want Label, fits [2]bool) bool {
	unconfirmed := false
	for on, root := range s.roots {
		if root != nil {
			stands, abstained := t.documents[on].Confirm(root, fits[on])
			if unconfirmed = unconfirmed || abstained; !stands {
				return false
			}
		}
	}
	input := t.line(s)
	if !isReadable(input) {
		return false
	}
	if t.set.add(t.name+"/"+name, input, want) && unconfirmed {
		t.set.Abstained++
	}
	return true
}

// offer adds the request that tells `check` an agent's schema.
func (t *tool) offer(input *value.Value) *value.Value {
	if t.request == nil {
		return input
	}
	return input.With("protocol", value.NewString("openai-chat")).With("request", t.request)
}
