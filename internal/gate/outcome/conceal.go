package outcome

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/retest"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Exit returns the redaction of what is printed about suites with those patterns. It is nil if there is nothing to do.
func Exit(patterns []*regexp.Regexp) *redact.Exit {
	return recorded.Exit(redact.New(redact.Environment(), patterns)).Keeping(ownWords...)
}

// ownWords are the gate's words that renderers and programs go by.
var ownWords = slices.Concat(Kinds, judge.Reactions, fault.Results, goldenfile.Expectations, []string{
	RecordingCause, SchemaCause, RuleCause, CatalogCause, ExpectationCause, AgentCause, CallpactCause,
	BucketAxis, DispositionAxis, StdoutAxis, Warning, ContractEdit, Narrowed, goldenfile.Unseen,
	suite.ScriptModel, suite.OwnModels, retest.Unconfirmed, retest.Confirmed, retest.Chance,
})

// Concealed returns the report as it may be shown. Each suite's patterns apply to its own part, and all to the rest.
// The result has the same status, and cannot be accepted.
func (r *Report) Concealed() *Report {
	if r.concealed {
		return r
	}
	var all []*regexp.Regexp
	suites := map[*suite.Suite]*concealedSuite{}
	of := func(s *suite.Suite) *concealedSuite {
		if suites[s] == nil {
			suites[s] = concealSuite(s, r.Runs)
			all = append(all, s.Redact...)
		}
		return suites[s]
	}
	var runs []*Run
	for _, run := range r.Runs {
		runs = append(runs, of(run.Suite).run(*run))
	}
	var gaps []Unrecorded
	for _, gap := range r.Unrecorded {
		gaps = append(gaps, of(gap.Suite).gap(gap))
	}
	rest := *r
	rest.Runs, rest.Unrecorded = nil, nil
	rest = redact.Conceal(Exit(all), rest)
	rest.Runs, rest.Unrecorded = runs, gaps
	rest.concealed = true
	return &rest
}

// concealedSuite is a suite as it may be shown, with the exit of all that belongs to it.
type concealedSuite struct {
	*suite.Suite
	exit *redact.Exit
	// renamed has the cases whose ids were concealed, which the suite's own index no longer finds.
	renamed map[string]*suite.Case
}

func concealSuite(s *suite.Suite, runs []*Run) *concealedSuite {
	exit := Exit(s.Redact)
	if exit == nil {
		return &concealedSuite{Suite: s}
	}
	c := &concealedSuite{exit: exit.Naming(caseNames(exit, s, runs)), renamed: map[string]*suite.Case{}}
	shown := *s
	shown.Contract = contract.Contract{} // no report shows it, and its catalogs may be large
	c.Suite = redact.Conceal(c.exit, &shown)
	for i := range c.Cases {
		if id := c.Cases[i].ID; id != s.Cases[i].ID {
			c.renamed[id] = &c.Cases[i]
		}
	}
	return c
}

// caseNames keeps apart the cases, and their samples, whose ids are concealed.
func caseNames(exit *redact.Exit, s *suite.Suite, runs []*Run) map[string]string {
	ids := s.CaseIDs()
	var keys []goldenfile.Key
	for _, run := range runs {
		if run.Suite != s {
			continue
		}
		for i := range run.Cases {
			keys = append(keys, run.Cases[i].Key)
		}
		for i := range run.Changes {
			keys = append(keys, run.Changes[i].Key)
			ids = append(ids, run.Changes[i].Case)
		}
	}
	names := exit.Distinct(ids)
	for _, key := range keys {
		if key.Sample > 1 {
			shown := goldenfile.Key{Case: cmp.Or(names[key.Case], key.Case), Sample: key.Sample}
			names[key.String()] = shown.String()
		}
	}
	return names
}

func (s *concealedSuite) run(run Run) *Run {
	run.Suite = nil
	run.Plan = nil
	run.Pinned = nil
	run = redact.Conceal(s.exit, run)
	run.Suite = s.Suite
	run.renamed = s.renamed
	return &run
}

func (s *concealedSuite) gap(gap Unrecorded) Unrecorded {
	gap.Suite = nil
	gap = redact.Conceal(s.exit, gap)
	gap.Suite = s.Suite
	gap.renamed = s.renamed
	return gap
}

// Source returns the suite's case with that id, or nil.
func (r *Run) Source(id string) *suite.Case { return cmp.Or(r.renamed[id], r.Suite.Case(id)) }

// Source returns the suite's case with that id, or nil.
func (u Unrecorded) Source(id string) *suite.Case { return cmp.Or(u.renamed[id], u.Suite.Case(id)) }

// Concealed returns the outcome of `check` by a suite as it may be shown.
func (c *Checked) Concealed(s *suite.Suite) *Checked {
	shown := concealSuite(s, nil)
	bare := *c
	bare.Models = nil
	concealed := redact.Conceal(shown.exit, bare)
	for _, model := range c.Models {
		traffic := *model
		traffic.Suite = nil
		traffic = redact.Conceal(shown.exit, traffic)
		traffic.Suite = shown.Suite
		concealed.Models = append(concealed.Models, &traffic)
	}
	return &concealed
}
