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
}

var (
	safe      = standard{1, 0.15}
	lookedUp  = standard{3, 0.15}
	lifecycle = standard{3, 0.15}
	custom    = standard{2 * fewConversations, 0.02}
)

// Rule is a rule with its evidence.
type Rule struct {
	Name string
	// Tools is nil for a rule that is for all.
	Tools []string
	// Body is the rule's kind and options, as a suite has them.
	Body *value.Value
	// Held of the Calls that it applies to, in that many Conversations.
	Held, Calls, Conversations int
	// Exceptions are the first few that it did not hold for.
	Exceptions []Exception

	standard
	// field is the argument that a call must have for the rule to say anything, if any.
	field  string
	entity *entity
	parsed *contract.Rule
	trial  trial
}

// proposal is the candidates, before they are tried.
type proposal struct {
	*census
	known    *contract.Contract
	entities []*entity
	rules    []*Rule
}

func propose(c *census, known *contract.Contract) *proposal {
	p := &proposal{census: c, known: known}
	for _, t := range c.sortedTools() {
		if p.takesIdentifiers(t.name) {
			p.add(t.name, Rule{Name: "no-invented-ids", Body: value.NewObject("grounded", "ids"), standard: safe})
		}
	}
	p.sources()
	p.lookUps()
	p.states()
	p.relations()
	for _, t := range c.sortedTools() {
		if t.writes && p.takesIdentifiers(t.name) {
			p.add(t.name, Rule{Name: "ask-first", Body: value.NewObject("confirmed", true), standard: custom})
		}
		if t.writes {
			p.add(t.name, Rule{Name: "no-repeats", Body: value.NewObject("no_repeat", true), standard: standard{fewConversations, 0.05}})
		}
	}
	return p
}

func (p *proposal) takesIdentifiers(tool string) bool {
	return slices.ContainsFunc(p.byKind[gave], func(f fact) bool { return f.tool == tool })
}

// add proposes a rule for a tool. Tools that share one are tried together.
func (p *proposal) add(tool string, r Rule) {
	i := slices.IndexFunc(p.rules, func(other *Rule) bool { return value.Equal(other.Body, r.Body) })
	if i < 0 {
		i, p.rules = len(p.rules), append(p.rules, &r)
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
	return 4*p.count[f] >= 3*p.count[fact{kind: gave, tool: f.tool, field: f.field}]
}

// lookUps proposes that a change follows a look-up of the same thing, and happens once.
func (p *proposal) lookUps() {
	readers := map[string][]string{}
	for _, f := range p.byKind[followed] {
		reader := p.tools[f.about]
		if p.tools[f.tool].writes && !reader.writes && p.usually(f) && p.count[f] > 1 && reader.has(f.field) && !slices.Contains(readers[f.field], f.about) {
			readers[f.field] = append(readers[f.field], f.about)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(readers)) {
		slices.Sort(readers[field])
		thing := slug(noun(field)...)
		for _, t := range p.sortedTools() {
			if !t.writes || !t.has(field) || !p.isGiven(t.name, field) && (p.support(t.name) > 0 || t.declared == nil) {
				continue
			}
			p.add(t.name, Rule{Name: "look-up-the-" + thing + "-first", Body: value.NewObject("after", oneOrList(readers[field]), "same", field), standard: lookedUp, field: field})
			// That nothing was done twice says little, so each tool needs evidence of its own.
			if p.count[fact{kind: gave, tool: t.name, field: field}] >= custom.support {
				p.add(t.name, Rule{Name: "once-for-each-" + thing, Body: value.NewObject("unique", field), standard: standard{custom.support, 0.02}, field: field})
			}
		}
	}
}

func (p *proposal) isGiven(tool, field string) bool {
	return p.count[fact{kind: gave, tool: tool, field: field}] > 0
}
