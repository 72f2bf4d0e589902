package probe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// The ways in which a verdict can differ from its label.
const (
	InvalidMarkedValid = "invalid_marked_valid"
	ValidMarkedInvalid = "valid_marked_invalid"
	OtherMislabel      = "other_mislabels"
)

// Mislabel is a probe whose verdict is not its label.
type Mislabel struct {
	Probe
	Kind string
	Got  Label
}

// Report is a suite's probes, judged.
type Report struct {
	*Set
	Mislabels []Mislabel
	// Abstained counts the probes whose structural label the oracle could not confirm.
	Abstained int
}

// Run constructs a suite's probes, puts them through the validator, and reads its recordings for broken rules.
func Run(s *suite.Suite) (*Report, error) {
	recorded, err := readRecordings(s)
	if err != nil {
		return nil, err
	}
	set, err := Construct(s, recorded.offered.Tools())
	if err != nil {
		return nil, err
	}
	for _, rule := range set.Rules {
		rule.Models = recorded.models[breach{rule.Tool, rule.Name, rule.Spot}]
		if rule.Wide || rule.ReadsProse() {
			rule.Models = recorded.models[breach{"", rule.Name, rule.Spot}]
		}
	}
	return set.Judge((check.Checker{Suite: s}).Check)
}

// Judge sets each probe's label against the verdict that a validator gives its line.
func (s *Set) Judge(validate func(check.Item) ([]check.Verdict, error)) (*Report, error) {
	r := &Report{Set: s}
	for i, p := range s.Probes {
		verdicts, err := validate(
			check.Item{Place: source.Place{File: s.Suite.Name + " probes", Line: i + 1, Col: 1}, Text: p.Line()},
		)
		if err != nil {
			return nil, fmt.Errorf("the probe %s cannot be checked: %w", p.ID, err)
		}
		got := p.Want.sibling(verdicts[0])
		if slices.ContainsFunc(verdicts[0].Calls, func(c judge.Call) bool { return c.Abstained }) {
			r.Abstained++
		}
		if !p.Want.admits(got) {
			kinds := map[[2]bool]string{{true, false}: InvalidMarkedValid, {false, true}: ValidMarkedInvalid}
			r.Mislabels = append(
				r.Mislabels,
				Mislabel{p, cmp.Or(kinds[[2]bool{p.Want.fails(), got.fails()}], OtherMislabel), got},
			)
		}
	}
	return r, nil
}

// sibling returns a verdict as a label of the call that this one is about.
func (l Label) sibling(v check.Verdict) Label {
	if own := max(1, l.Call) - 1; own < len(v.Calls) {
		v.Calls = slices.Clone(v.Calls)
		v.Calls[own] = withProse(v.Calls[own], v.Structured)
	}
	if l.Call == 0 || l.Call > len(v.Calls) {
		return labelOf(v.Bucket, v.Calls)
	}
	got := labelOf(v.Calls[l.Call-1].Bucket, v.Calls[l.Call-1:l.Call])
	got.Call = l.Call
	got.Disposition = ""
	got.Clause = ""
	return got
}

func labelOf(bucket string, calls []judge.Call) Label {
	l := Label{Bucket: bucket, Clauses: []string{}}
	for _, call := range calls {
		for _, finding := range call.Findings {
			l.Clauses = append(l.Clauses, finding.Clause)
		}
		if d := call.Decision; d != nil {
			l.Disposition = d.Disposition
			l.Clause = d.Clause
		}
	}
	slices.Sort(l.Clauses)
	l.Clauses = slices.Compact(l.Clauses)
	return l
}

func (l Label) admits(got Label) bool {
	return l.Bucket == got.Bucket && l.Disposition == got.Disposition &&
		(l.Clauses == nil || slices.Equal(l.Clauses, got.Clauses)) && (l.Clause == "" || l.Clause == got.Clause)
}

func (l Label) fails() bool {
	return judge.Fails(l.Bucket) || l.Disposition != "" && l.Disposition != contract.Accept
}

// Count returns how many probes are mislabelled in one way.
func (r *Report) Count(kind string) int {
	return count(r.Mislabels, func(m Mislabel) bool { return m.Kind == kind })
}

func (r *Report) withStatus(status string) int {
	return count(r.Rules, func(rule *Rule) bool { return rule.Status() == status })
}

func (r *Report) inBucket(bucket string) int {
	return count(r.Probes, func(p Probe) bool { return p.Want.Bucket == bucket })
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}

// Fails reports whether a verdict differs from its label, or a rule is shown to be dead.
func (r *Report) Fails() bool { return len(r.Mislabels) > 0 || r.withStatus(NeverBroken) > 0 }

// breach names a rule as a finding does. Two rules may share a clause, but not a place too. A suite-wide one has no
// tool.
type breach struct {
	tool, clause string
	spot         source.Spot
}

type recordings struct {
	models  map[breach][]string
	offered playback.Offered
}

func readRecordings(s *suite.Suite) (*recordings, error) {
	r := &recordings{models: map[breach][]string{}}
	err := playback.EachOf(s, func(run *playback.Run, _ playback.Slot, played *playback.Played) {
		if s.Agent != nil {
			r.offered.Add(played.Verdict.Conversation)
		}
		for _, call := range slices.Concat(played.Verdict.Calls(), played.Verdict.Structured()) {
			for _, finding := range findingsOf(call) {
				for _, tool := range []string{call.Tool, ""} {
					if key := (breach{tool, finding.Clause, finding.Spot}); !slices.Contains(r.models[key], run.Name) {
						r.models[key] = append(r.models[key], run.Name)
					}
				}
			}
		}
	})
	if err == nil {
		err = r.offered.Check(s)
	}
	return r, err
}

// findingsOf returns a call's findings and its result's.
func findingsOf(call judge.Call) []contract.Finding {
	if call.Decision == nil {
		return call.Findings
	}
	return slices.Concat(call.Findings, call.Decision.Findings)
}
