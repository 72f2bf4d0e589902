package check

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// conceal redacts an item's verdicts, and returns its error redacted. It comes after judging, since
// what a program is about to run must be judged as it is.
func (c Checker) conceal(item Item, verdicts []Verdict, err error) error {
	var hide *redact.Redactor
	if c.Suite != nil {
		hide = redact.New(nil, c.Suite.Redact)
	}
	// A key is echoed in a refusal, so other records are spared the search.
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Error != "" }) {
		record, _ := value.ParseLenient(item.Text)
		hide = hide.Printing().With(redact.Credentials(record))
	}
	for i := range verdicts {
		if v := &verdicts[i]; hide != nil {
			recorded.Conceal(&v.Answer, hide)
			v.concealNames(hide)
		}
	}
	return hide.Error(err)
}

// concealNames redacts the names that come from the input: a field or an error in a clause, the model, and a conversation's id.
func (v *Verdict) concealNames(hide *redact.Redactor) {
	if v.hide, v.Model = hide, hide.Text(v.Model); v.Log != nil {
		v.ID = hide.Value(v.ID)
	}
	inFindings := func(findings []contract.Finding) {
		for i := range findings {
			findings[i].Clause, findings[i].Path = hide.Text(findings[i].Clause), hide.Text(findings[i].Path)
		}
	}
	if v.Structured != nil {
		inFindings(v.Structured.Findings)
	}
	for _, call := range v.Calls {
		if inFindings(call.Findings); call.Decision != nil {
			call.Decision.Clause = hide.Text(call.Decision.Clause)
			inFindings(call.Decision.Findings)
		}
	}
}
