// Package applied finds what a suite declares and its recordings never put to use: a contract on a tool
// that was renamed, a rule on a misspelt field, an expectation that nothing can meet.
package applied

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Ledger notes what one suite's recordings show. It is safe for many goroutines.
type Ledger struct {
	suite   *playback.Suite
	offered playback.Offered

	mutex sync.Mutex
	// onOffer are the tools that a request offered or, where it told nothing, called.
	onOffer map[string]bool
	// strangers are the tools that were called as offered, and that the suite lacks.
	strangers map[string]bool
	// ownOffer is set once a recording was offered the suite's own list.
	ownOffer bool
	watches  map[string][]*watch
	// doubted are the cases whose expectation some recording missed, or met only with a failing call.
	doubted    map[*suite.Case]bool
	answers    answers
	recordings int
}

// New returns an empty ledger.
func New(s *playback.Suite) *Ledger {
	return &Ledger{
		suite:     s,
		onOffer:   map[string]bool{},
		strangers: map[string]bool{},
		watches:   watchesOf(s.Suite),
		doubted:   map[*suite.Case]bool{},
	}
}

// Add takes in one recording.
func (l *Ledger) Add(of *suite.Case, played *playback.Played) {
	origin := played.Transcript.Origin
	verdict := played.Verdict
	ownOffer := origin == transcript.Direct || origin == transcript.Scripted
	if !ownOffer {
		l.offered.Add(verdict.Conversation)
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.ownOffer = l.ownOffer || ownOffer
	if !ownOffer {
		l.addOffers(verdict)
	}
	for _, call := range verdict.Calls() {
		for _, w := range l.watches[everyTool] {
			if glob.Any(w.rule.Tools, call.Tool) {
				w.observe(&call)
			}
		}
		for _, w := range l.watches[call.Tool] {
			if !ownOffer || !w.needsOffer() {
				w.observe(&call)
			}
		}
	}
	l.recordings++
	l.addAnswers(verdict)
	if of.Expect != nil && (verdict.Expectation.Name() == judge.Missed || judge.Fails(verdict.Bucket)) {
		l.doubted[of] = true
	}
}

func (l *Ledger) addOffers(verdict *judge.Verdict) {
	for _, e := range verdict.Conversation.Events {
		if e.Reply != nil {
			for _, tool := range e.Reply.Offered {
				l.onOffer[tool.Name] = true
			}
		}
	}
	for _, call := range verdict.Calls() {
		// An unknown tool is pinned as such.
		if call.Bucket == judge.UnknownTool || call.Bucket == judge.ParseFailure {
			continue
		}
		l.onOffer[call.Tool] = true
		if l.suite.Tool(call.Tool) == nil {
			l.strangers[call.Tool] = true
		}
	}
}

// Widen adds the recordings that a filter left out, if they could change what Check says. It runs no program.
func (l *Ledger) Widen() error {
	open := l.answersAreOpen() ||
		slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(l.watches))...), func(w *watch) bool {
			return !w.seen && !(l.ownOffer && w.needsOffer())
		})
	unoffered := func(tool *contract.Tool) bool { return !l.ownOffer && !l.onOffer[tool.Name] }
	open = open ||
		!l.ownOffer && slices.ContainsFunc(l.suite.Rules, func(rule *contract.Rule) bool { return rule.Tools != nil })
	if !open && (l.ownOffer || len(l.onOffer) > 0) && !slices.ContainsFunc(l.suite.Tools, unoffered) &&
		l.offered.Check(l.suite.Suite) == nil {
		return nil
	}
	return l.suite.Each(func(run *playback.Run, slot playback.Slot) error {
		if played, err := run.Read(slot); err == nil { // a broken file fails the replay that selects it
			l.Add(slot.Case, played)
		}
		return nil
	})
}

// Check returns the suite's faults, and warnings of what may be meant. Only all of a suite's current recordings show
// them.
func (l *Ledger) Check() (warnings source.Errors, err error) {
	if err := l.offered.Check(l.suite.Suite); err != nil {
		return nil, err
	}
	var found findings
	l.checkWide(&found)
	for _, tool := range l.suite.Tools {
		l.checkFields(tool, &found)
		l.checkGuards(tool, &found)
	}
	for i := range l.suite.Cases {
		if c := &l.suite.Cases[i]; l.doubted[c] {
			for _, e := range c.Expect.All() {
				l.checkExpectation(c, e, &found)
			}
		}
	}
	l.checkAnswers(&found)
	return found.warnings, errors.Join(l.checkRenames(), found.faults.Err())
}

type findings struct{ faults, warnings source.Errors }

// checkRenames reports the contracts on tools that no recording offers, if recordings call a tool that the suite lacks.
func (l *Ledger) checkRenames() error {
	var faults source.Errors
	called := slices.Sorted(maps.Keys(l.strangers))
	for _, tool := range l.suite.Tools {
		if l.ownOffer || len(called) == 0 || l.onOffer[tool.Name] {
			continue
		}
		// A schema alone may come from a list of all tools, so it counts only where it has a likely successor.
		sameSchema := func(name string) bool {
			return tool.Parameters.Get("properties") != nil &&
				value.Equal(l.offered.AnyVersion(name).Parameters, tool.Parameters)
		}
		// So does any contract in a suite for logs, which lacks most tools by design.
		if !l.suite.Open && (len(tool.Rules) > 0 || tool.Result != nil) || suggest.Nearest(tool.Name, called) != "" ||
			slices.ContainsFunc(called, sameSchema) {
			faults = append(faults, tool.Entry.Errorf(
				"no recording offers %q, so its contract is never applied, while they call %q, which the suite lacks; rename the tool here, or list both",
				tool.Name, cmp.Or(suggest.Nearest(tool.Name, called), called[0]),
			))
		}
	}
	return faults.Err()
}

// schemaOf returns the schema of a tool's arguments: the suite's, or else what the requests give it. It may be nil.
func (l *Ledger) schemaOf(name string) *schema.Schema {
	if tool := l.suite.Tool(name); tool != nil && tool.Schema != nil {
		return tool.Schema
	}
	return l.offeredSchema(name)
}

func (l *Ledger) offeredSchema(name string) *schema.Schema {
	compiled, _ := judge.Compile(l.offered.AnyVersion(name), l.suite.Formats) // one that cannot be used is reported where it is called
	return compiled
}
