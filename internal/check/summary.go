package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// Digest is a verdict, ready to be added to a Summary.
type Digest struct {
	Verdict
	// entry has only what a tally counts. Its one answer brings a failure that no call has.
	entry  goldenfile.Entry
	faults []outcome.Fault
}

// Digest does the part of summing up that needs no other verdict.
func (v Verdict) Digest() Digest {
	d := Digest{Verdict: v, entry: goldenfile.Entry{Calls: make([]goldenfile.Call, len(v.Calls))}}
	var known map[breachKey]bool
	add := func(f outcome.Fault) {
		if known == nil {
			known = map[breachKey]bool{}
		}
		if key := keyOf(f); !known[key] && len(d.faults) <= limits.RankedClauses {
			known[key] = true
			d.faults = append(d.faults, f)
		}
	}
	for i := range v.Calls {
		call := &v.Calls[i]
		d.entry.Calls[i] = goldenfile.Call{Bucket: call.Bucket, Disposition: call.Disposition()}
		for _, finding := range call.Findings {
			add(outcome.Fault{Finding: finding, Call: i + 1})
		}
		// The result of a call that is not valid is refused for that, which is no second fault.
		decided := call.Decision
		if decided != nil && (decided.Disposition != contract.Accept || decided.Findings != nil) && call.MayRun() {
			for _, finding := range resultFaults(call) {
				add(outcome.Fault{Finding: finding, Call: i + 1, Disposition: decided.Disposition})
			}
		}
	}
	if answer := v.Structured; answer != nil {
		for _, finding := range answer.Findings {
			add(outcome.Fault{Finding: finding, Written: answer.Written(lineLength)})
		}
	}
	d.entry.Answers = []goldenfile.Call{{Bucket: v.Bucket}}
	if v.Bucket == judge.ProviderError {
		add(outcome.Fault{Finding: contract.Finding{Clause: judge.ProviderError, Message: v.Error}})
	}
	return d
}

func resultFaults(call *judge.Call) []contract.Finding {
	d := call.Decision
	if len(d.Findings) > 0 {
		return d.Findings
	}
	clause, message := d.Clause, d.Reason
	if said := call.Result.Payload; said.Given() && !call.Result.Succeeded() {
		message += "; the tool said " + value.Shorten(said.JSON(), lineLength)
	}
	if strings.Contains(clause, " ") {
		clause = "error" // it is a sentence, and each wording would rank alone
	}
	return []contract.Finding{{Clause: clause, Message: message, Spot: d.Spot}}
}

// breachKey has a spot, since two tools may each have a rule of one name.
type breachKey struct {
	clause   string
	spot     source.Spot
	inResult bool
}

func keyOf(f outcome.Fault) breachKey { return breachKey{f.Clause, f.Spot, f.Disposition != ""} }

// SummaryOptions say what a summary keeps beyond its figures and examples.
type SummaryOptions struct {
	// Cases keeps a case for each record, and Details its conversation too, within the limits.
	Cases, Details bool
	// ImportFlags send a conversation to the suite that it was checked by.
	ImportFlags []string
	// Exit is the redaction that the verdicts have passed.
	Exit *redact.Exit
}

// Summary sums verdicts up by model, in bounded memory.
type Summary struct {
	SummaryOptions
	suite   *suite.Suite
	checked outcome.Checked
	models  map[string]*modelSummary
	ids     idCounts
	// imports are the records whose commands wait to learn whether their ids are unique.
	imports []pendingImport
	// kept is what is spent on records that pass, and on those that fail.
	kept map[bool]*spending
}

type modelSummary struct {
	*outcome.Traffic
	breaches map[breachKey]*outcome.Breach
}

// NewSummary starts one for a suite, which may be nil.
func NewSummary(s *suite.Suite, options SummaryOptions) *Summary {
	summary := &Summary{
		SummaryOptions: options,
		suite:          labelled(s),
		models:         map[string]*modelSummary{},
		kept: map[bool]*spending{
			false: {detailLimit: limits.PassingDetailBytes},
			true:  {detailLimit: limits.FailingDetailBytes},
		},
	}
	summary.checked.Unapplied = summary.suite.AllRules()
	for _, tool := range summary.suite.Tools {
		if tool.Result != nil {
			summary.checked.Unapplied = append(summary.checked.Unapplied, tool.Result.Rules...)
		}
	}
	if answer := summary.suite.Answer; answer != nil {
		summary.checked.Unapplied = append(summary.checked.Unapplied, answer.Rules...)
	}
	return summary
}

// labelled returns a suite, which may be nil, under the name that `import` would give it.
func labelled(s *suite.Suite) *suite.Suite {
	if s == nil {
		return &suite.Suite{Name: "(no suite)"}
	}
	named := *s
	named.Name = s.OwnName()
	return &named
}

// Add counts a verdict. The order decides the examples, so it must be the input's.
func (s *Summary) Add(d *Digest) {
	fails := d.Fails()
	s.checked.Failing = s.checked.Failing || fails
	s.checked.Unapplied = slices.DeleteFunc(s.checked.Unapplied, d.applied.Has)
	if d.Log != nil {
		s.ids.add(d.Name())
	}
	m := s.model(d.Model)
	if m == nil {
		return
	}
	m.Tally.Add(&d.entry)
	if fails {
		m.Failing++
	}
	if d.Log == nil {
		m.Noun = "record"
	}
	m.countCalls(d.Calls)
	var record *outcome.Record
	for i, fault := range d.faults {
		// An example that can be imported takes the place of one that cannot.
		if b := m.count(fault); b != nil && (b.Example == nil || b.Example.Import == nil && d.files != nil) {
			if record == nil {
				record = s.record(d)
			}
			b.Example, b.Fault = record, record.Faults[i]
		}
	}
	if s.Cases {
		s.keep(m, d, record)
	}
}

func (s *Summary) model(name string) *modelSummary {
	name = value.Shorten(cmp.Or(name, "unknown"), nameLength)
	m := s.models[name]
	if m == nil && len(s.models) == limits.TalliedModels {
		s.checked.Untallied = true
	} else if m == nil {
		figures := outcome.Figures{Suite: s.suite, Model: strings.Clone(name)}
		m = &modelSummary{&outcome.Traffic{Figures: figures, Noun: "conversation"}, map[breachKey]*outcome.Breach{}}
		s.models[m.Model] = m
	}
	return m
}

func (m *modelSummary) countCalls(calls []judge.Call) {
	const namedTools = 100
	for i := range calls {
		if calls[i].Abstained {
			m.Abstained++
		}
		if result := calls[i].Result; result != nil && !result.Succeeded() && calls[i].Decision == nil {
			m.ToolErrors++
		}
		if calls[i].Undescribed {
			m.Undescribed++
			tool := value.Shorten(calls[i].Tool, nameLength)
			if len(m.UndescribedTools) < namedTools && !slices.Contains(m.UndescribedTools, tool) {
				m.UndescribedTools = append(m.UndescribedTools, strings.Clone(tool))
			}
		}
	}
}

// count returns the breach that a fault adds to, or nil if there is no room for another.
func (m *modelSummary) count(fault outcome.Fault) *outcome.Breach {
	key := keyOf(fault)
	b := m.breaches[key]
	if b == nil {
		// A model or a tool can make up any number of fields and errors, and those must not crowd out a rule.
		isRule := key.spot.File != nil && !key.inResult && !strings.HasPrefix(key.clause, "schema:")
		if len(m.breaches) >= limits.RankedClauses && !isRule {
			m.Unranked = true
			return nil
		}
		key.clause = strings.Clone(key.clause)
		b = &outcome.Breach{}
		m.breaches[key] = b
		m.Breaches = append(m.Breaches, b)
	}
	b.Records++
	return b
}

// Report ends the summary. The error is all that went wrong in reading, and unread counts the records or parts in it.
func (s *Summary) Report(unread int, err error) *outcome.Checked {
	s.checked.Unread = unread
	if err != nil {
		s.checked.Faults = strings.Split(s.Exit.Text(err.Error()), "\n")
	}
	for _, pending := range s.imports {
		pending.record.Import = s.importArguments(pending)
	}
	for _, m := range s.models {
		slices.SortStableFunc(m.Breaches, func(a, b *outcome.Breach) int { return b.Records - a.Records })
		s.checked.Models = append(s.checked.Models, m.Traffic)
	}
	slices.SortFunc(s.checked.Models, func(a, b *outcome.Traffic) int { return strings.Compare(a.Model, b.Model) })
	return s.checked.Concealed(s.suite)
}
