package learn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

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
func try(p *proposal, known *contract.Contract, conversations Source) error {
	candidates, err := p.contract(known)
	if err != nil {
		return fmt.Errorf("the candidate rules do not load, which is a bug in callpact: %w", err)
	}
	for i, r := range p.rules {
		r.parsed, r.trial = candidates.Rules[i], trial{map[string]*tally{}, map[string]int{}}
		for _, tool := range r.Tools {
			r.trial.byTool[tool] = &tally{}
		}
	}
	var mutex sync.Mutex
	return conversations(func(talk *conversation.Conversation) {
		for _, e := range talk.Events {
			if e.Reply != nil {
				e.Reply.Offered = nil // only the rules are on trial
			}
		}
		verdict, _ := judge.Whole(candidates, talk, judge.Options{}, nil) // only a schema can fail
		mutex.Lock()
		defer mutex.Unlock()
		for _, r := range p.rules {
			r.take(verdict)
		}
	})
}

// contract returns the candidates as the suite's reader takes them. Each is named by its number.
func (p *proposal) contract(known *contract.Contract) (*contract.Contract, error) {
	entities, rules := value.NewObject(), value.NewArray()
	for _, e := range p.entities {
		entities = entities.With(e.name, e.declaration)
	}
	for i, r := range p.rules {
		rules.Kids = append(rules.Kids, *r.Body.With("name", value.NewString(strconv.Itoa(i))).With("tools", value.NewStrings(r.Tools)))
	}
	tools := value.Map(p.sortedTools(), func(t *tool) *value.Value { return value.NewObject("name", t.name) })
	text, err := yamlOf(value.NewObject("callpact", suite.Version, "entities", entities, "rules", rules, "tools", tools), 0)
	if err != nil {
		return nil, err
	}
	s, err := suite.Parse(&source.File{Name: "candidates", Text: text}, "")
	if err != nil {
		return nil, err
	}
	s.FailedWhen = known.FailedWhen
	for _, declared := range known.Tools {
		s.Tool(declared.Name).FailedWhen = declared.FailedWhen
	}
	return &s.Contract, nil
}

func (r *Rule) take(v *judge.Verdict) {
	var applied []string
	hasResults := hasResults(v.Conversation)
	for turn, answer := range v.Answers {
		for i := range answer.Calls {
			call := &answer.Calls[i]
			t := r.trial.byTool[call.Tool]
			if t == nil || call.Bucket != judge.Valid && call.Bucket != judge.SemanticViolation || hasResults && !call.Result.Succeeded() || !r.concerns(call.Arguments) {
				continue
			}
			t.calls, applied = t.calls+1, append(applied, call.Tool)
			if broken := slices.IndexFunc(call.Findings, func(f contract.Finding) bool { return f.Clause == r.parsed.Name }); broken >= 0 {
				t.broken++
				t.exceptions = firstExceptions(append(t.exceptions, exception(v.Conversation, turn+1, call, call.Findings[broken].Message)))
			}
		}
	}
	if slices.Sort(applied); applied != nil {
		r.trial.conversations[intern(strings.Join(slices.Compact(applied), "\n"))]++
	}
}

func (r *Rule) concerns(arguments *value.Value) bool {
	top, _, _ := strings.Cut(r.field, ".")
	return top == "" || arguments.Get(top).Given()
}

func exception(talk *conversation.Conversation, turn int, call *judge.Call, finding string) Exception {
	e := Exception{Call: strings.Clone(call.ID), Tool: strings.Clone(call.Tool), Turn: turn, Place: talk.Place, Finding: finding}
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
