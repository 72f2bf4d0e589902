package learn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// shownExceptions bounds the exceptions that are kept for one rule.
const shownExceptions = 10

// trial is what the judge made of a candidate.
type trial struct {
	byTool map[string]*tally
	// conversations counts those in which the rule applied, by the list of tools that it applied to.
	conversations map[string]int
}

type tally struct {
	calls, broken int
	exceptions    []Exception
}

// try judges the conversations by all candidates, so that the evidence for a rule is what `check` would find.
func (p *proposal) try(conversations Source, hide *redact.Redactor) error {
	candidates, err := p.contract()
	if err != nil {
		return fmt.Errorf("the candidate rules do not load, which is a bug in callpact: %w", err)
	}
	for i, r := range p.rules {
		r.parsed = candidates.Rules[i]
		r.trial = trial{byTool: map[string]*tally{}, conversations: map[string]int{}}
		for _, tool := range r.Tools {
			r.trial.byTool[tool] = &tally{}
		}
	}
	var mutex sync.Mutex
	exit := hide.Exit()
	return conversations(func(talk *conversation.Conversation) {
		for _, e := range talk.Events {
			if e.Reply != nil {
				e.Reply.Offered = nil // only the rules are on trial
			}
		}
		verdict, _ := judge.Whole(candidates, talk, judge.Options{}, nil) // only a schema can fail
		announced := announcingReplies(verdict)
		mutex.Lock()
		defer mutex.Unlock()
		for _, r := range p.rules {
			if r.parsed.ReadsProse() {
				r.takeClaims(verdict, announced, exit.Text)
			} else {
				r.take(verdict, exit.Text)
			}
		}
	})
}

// contract returns the candidates as the suite's reader takes them. Each is named by its number.
func (p *proposal) contract() (*contract.Contract, error) {
	entities := value.NewObject()
	rules := value.NewArray()
	for _, e := range p.entities {
		entities = entities.With(e.name, e.declaration)
	}
	for i, r := range p.rules {
		entry := r.Body.With("name", value.NewString(strconv.Itoa(i))).With("tools", value.NewStrings(r.Tools))
		rules.Kids = append(rules.Kids, *entry)
	}
	tools := value.Map(p.sortedTools(), func(t *tool) *value.Value { return value.NewObject("name", t.name) })
	whole := value.NewObject("callpact", suite.Version, "entities", entities, "rules", rules, "tools", tools)
	text, err := yamlOf(whole, 0)
	if err != nil {
		return nil, err
	}
	s, err := suite.Parse(&source.File{Name: "candidates", Text: text}, "")
	if err != nil {
		return nil, err
	}
	s.FailedWhen = p.known.FailedWhen
	for _, declared := range p.known.Tools {
		s.Tool(declared.Name).FailedWhen = declared.FailedWhen
	}
	return &s.Contract, nil
}

// take counts one conversation's calls for the rule and against it. conceal redacts a finding.
func (r *Rule) take(v *judge.Verdict, conceal func(string) string) {
	var applied []string
	breaches := map[string][]Exception{}
	toolsRan := hasResults(v.Conversation)
	for turn, answer := range v.Answers {
		for i := range answer.Calls {
			call := &answer.Calls[i]
			if !r.concerns(call) || toolsRan && !call.Result.Succeeded() {
				continue
			}
			r.trial.byTool[call.Tool].calls++
			applied = append(applied, call.Tool)
			if at := slices.IndexFunc(call.Findings, r.gave); at >= 0 {
				breach := exception(v.Conversation, turn+1, call, call.Findings[at].Message)
				breaches[call.Tool] = append(breaches[call.Tool], breach)
			}
		}
	}
	for tool, found := range breaches {
		r.trial.byTool[tool].addBreaches(found, conceal)
	}
	if applied != nil {
		slices.Sort(applied)
		r.trial.conversations[intern(strings.Join(slices.Compact(applied), "\n"))]++
	}
}

func (r *Rule) gave(f contract.Finding) bool { return f.Clause == r.parsed.Name }

func (t *tally) addBreaches(found []Exception, conceal func(string) string) {
	t.broken += len(found)
	for _, e := range firstExceptions(found) {
		e.Finding = conceal(e.Finding)
		t.exceptions = append(t.exceptions, e)
	}
	t.exceptions = firstExceptions(t.exceptions)
}

// concerns reports whether the judge applied the rule to a call, and the call has what the rule is about.
func (r *Rule) concerns(call *judge.Call) bool {
	reachedRules := call.Bucket == judge.Valid || call.Bucket == judge.SemanticViolation
	if !reachedRules || r.trial.byTool[call.Tool] == nil {
		return false
	}
	top, _, _ := strings.Cut(r.field, ".")
	return top == "" || call.Arguments.Get(top).Given()
}

func exception(talk *conversation.Conversation, turn int, call *judge.Call, finding string) Exception {
	e := Exception{
		Call:    strings.Clone(call.ID),
		Tool:    strings.Clone(call.Tool),
		Turn:    turn,
		Place:   talk.Place,
		Finding: finding,
	}
	// An id that is only a line's number would change with the order of the lines.
	if talk.ID != nil && !strings.HasPrefix(talk.ID.Text, talk.Place.File+":") {
		e.Conversation = strings.Clone(talk.ID.Text)
	}
	return e
}

func firstExceptions(all []Exception) []Exception {
	slices.SortFunc(all, Exception.compare)
	return all[:min(len(all), shownExceptions)]
}
