package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// fewConversations is the least support for any rule that could refuse a sound call.
const fewConversations = 5

// standard is the evidence that a kind of rule needs.
type standard struct {
	// support is the fewest conversations.
	support int
	// exceptions is the largest share of calls that may break it. It is high where a breach is all but
	// certainly the model's mistake, and low where it may only show that the rule is none.
	exceptions float64
	// sharing is how tools come to share the rule.
	sharing sharing
	// allOrNothing says that a rule which falls short is not worth a warning either.
	allOrNothing bool
	// ofAllChanges marks a rule that says what any change must keep, and that no first, sound call can break.
	// Where it holds for all the changes that were seen, it is written for every tool that writes.
	ofAllChanges bool
}

// sharing says which of the tools that a rule is proposed for keep it.
type sharing uint8

const (
	// The default is most tools: a low bar, so that a shared rule's evidence is not made of the tools that were lucky.
	_ sharing = iota
	// allTools is for what is one habit, whatever the tool.
	allTools
	// provenTools is for what is a matter of each tool, which must meet the standard by itself.
	provenTools
)

// manyConversations is the least support for a rule that may only be a custom.
const manyConversations = 2 * fewConversations

var (
	safe      = standard{support: 1, exceptions: 0.15}
	lookedUp  = standard{support: 3, exceptions: 0.15}
	lifecycle = standard{support: 3, exceptions: 0.15, allOrNothing: true}
	steady    = standard{support: fewConversations, exceptions: 0.05, ofAllChanges: true}
	custom    = standard{support: manyConversations, exceptions: 0.02, allOrNothing: true}
	asking    = standard{support: manyConversations, exceptions: 0.02, sharing: allTools}
	once      = standard{support: manyConversations, exceptions: 0.02, sharing: provenTools}
)

// Rule is a rule with its evidence.
type Rule struct {
	Name string
	// Tools is nil for a rule that is for all.
	Tools []string
	// Body is the rule's kind and options, as a suite has them.
	Body *value.Value
	// forWriters says that Tools are only those of all the tools that write which gave evidence.
	forWriters bool
	// Warns marks a doubtful one, which gets the level warn.
	Warns bool
	// Held of the Calls that it applies to, in that many Conversations.
	Held, Calls, Conversations int
	// Exceptions are the first few that it did not hold for.
	Exceptions []Exception

	standard
	// field is the argument that a call must have for the rule to say anything, if any.
	field string
	// entity is the thing whose state or whose relation to an argument the rule is about, if any.
	entity *entity
	// lookUps are the tools that it wants called first, sources where it wants a value to be from,
	// and relation how it wants an argument to stand to the entity. A rule has one of them at most.
	lookUps, sources []string
	relation         string

	parsed *contract.Rule
	trial  trial
}

// proposal is the candidates, before they are tried.
type proposal struct {
	*census
	entities []*entity
	rules    []*Rule
}

func propose(c *census) *proposal {
	p := &proposal{census: c}
	p.grounds()
	p.sources()
	p.lookUps()
	p.states()
	p.relations()
	p.ownership()
	p.farBounds()
	p.manners()
	p.claims()
	return p
}

// grounds proposes that identifiers are not invented.
func (p *proposal) grounds() {
	for _, t := range p.sortedTools() {
		if p.takesIdentifiers(t.name) {
			p.add(t.name, Rule{Name: "no-invented-ids", Body: value.NewObject("grounded", "ids"), standard: safe})
		}
	}
}

// manners proposes that a change is asked about first, and is not repeated.
func (p *proposal) manners() {
	for _, t := range p.sortedTools() {
		if !t.writes || p.support(t.name) == 0 {
			continue
		}
		if p.takesIdentifiers(t.name) {
			p.add(t.name, Rule{Name: "ask-first", Body: value.NewObject("confirmed", true), standard: asking})
		}
		p.add(t.name, Rule{Name: "no-repeats", Body: value.NewObject("no_repeat", true), standard: steady})
	}
}

func (p *proposal) takesIdentifiers(tool string) bool {
	return slices.ContainsFunc(p.byKind[gave], func(f fact) bool { return f.tool == tool })
}

// add proposes a rule for a tool. Tools that share one are tried together.
func (p *proposal) add(tool string, r Rule) {
	i := slices.IndexFunc(p.rules, func(other *Rule) bool { return value.Equal(other.Body, r.Body) })
	if i < 0 {
		i = len(p.rules)
		p.rules = append(p.rules, &r)
	}
	if !slices.Contains(p.rules[i].Tools, tool) {
		p.rules[i].Tools = append(p.rules[i].Tools, tool)
	}
}

func slug(parts ...string) string {
	return strings.Join(naming.Words(strings.Join(parts, " ")), "-")
}

// usually reports whether a fact stands in most of the conversations in which its tool was given its field.
func (p *proposal) usually(f fact) bool {
	return 4*p.count[f] >= 3*p.timesGiven(f.tool, f.field)
}

// lookUps proposes that a change follows a look-up of the same thing, and happens once.
func (p *proposal) lookUps() {
	readers := p.readersByField()
	for _, field := range slices.Sorted(maps.Keys(readers)) {
		thing := slug(noun(field)...)
		for _, t := range p.sortedTools() {
			if !t.writes || !p.takes(t, field) {
				continue
			}
			p.add(t.name, Rule{
				Name:     "look-up-the-" + thing + "-first",
				Body:     value.NewObject("after", oneOrList(readers[field]), "same", field),
				standard: lookedUp,
				field:    field,
				lookUps:  readers[field],
			})
			// That nothing was done twice says little, so each tool needs evidence of its own.
			if p.timesGiven(t.name, field) >= once.support {
				body := value.NewObject("unique", field)
				p.add(t.name, Rule{Name: "once-for-each-" + thing, Body: body, standard: once, field: field})
			}
		}
	}
}

// readersByField returns, in order, the look-ups that usually come before a change with the same value in a field.
func (p *proposal) readersByField() map[string][]string {
	readers := map[string][]string{}
	for _, f := range p.byKind[followed] {
		reader := p.tools[f.about]
		isLookUp := p.tools[f.tool].writes && !reader.writes && reader.has(f.field)
		if isLookUp && p.usually(f) && p.count[f] > 1 && !slices.Contains(readers[f.field], f.about) {
			readers[f.field] = append(readers[f.field], f.about)
		}
	}
	for _, tools := range readers {
		slices.Sort(tools)
	}
	return readers
}

// takes reports whether a tool's calls gave a field.
func (p *proposal) takes(t *tool, field string) bool {
	return t.has(field) && p.timesGiven(t.name, field) > 0
}

// timesGiven counts the conversations in which a tool was given a field.
func (p *proposal) timesGiven(tool, field string) int {
	return p.count[fact{kind: gave, tool: tool, field: field}]
}
