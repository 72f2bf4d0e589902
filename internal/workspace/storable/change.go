package storable

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// ruling is one thing that a golden pins: the outcome for a subject, and the clauses behind it.
type ruling struct {
	subject, outcome string
	findings         []contract.Finding
}

// firstChange words where two verdicts differ, or gives "". A clause may name a secret, so both are read through hide.
func firstChange(truth, stored *judge.Verdict, hide *redact.Redactor) string {
	before, after := rulingsOf(truth), rulingsOf(stored)
	for i := range min(len(before), len(after)) {
		is, would := before[i].text(hide), after[i].text(hide)
		if is != would {
			// The stored subject is free of credentials too.
			return fmt.Sprintf("%s is %s, and would be %s", after[i].subject, is, would)
		}
	}
	if len(before) != len(after) {
		return "its calls would be read otherwise"
	}
	return ""
}

func (r ruling) text(hide *redact.Redactor) string {
	var clauses []string
	for _, finding := range r.findings {
		if finding.Clause != "" {
			clauses = append(clauses, hide.Text(finding.Clause))
		}
	}
	if clauses == nil {
		return r.outcome
	}
	slices.Sort(clauses)
	return r.outcome + " (" + strings.Join(slices.Compact(clauses), ", ") + ")"
}

func rulingsOf(v *judge.Verdict) (rulings []ruling) {
	for i, answer := range v.Answers {
		for _, call := range answer.Calls {
			rulings = append(rulings, ruling{"the call of " + call.Tool, call.Bucket, call.Findings})
			if d := call.Decision; d != nil {
				decided := []contract.Finding{{Clause: d.Clause}}
				rulings = append(rulings, ruling{"the result of " + call.Tool, d.Disposition, decided})
			}
		}
		if answer.Structured != nil {
			rulings = append(rulings, ruling{"the answer", answer.Structured.Bucket, answer.Structured.Findings})
		}
		rulings = append(rulings, ruling{subject: fmt.Sprintf("reply %d", i+1), outcome: answer.Bucket})
	}
	if v.Expectation != nil {
		rulings = append(rulings, ruling{"the expectation", v.Expectation.Name(), v.Expectation.Misses})
	}
	return rulings
}
