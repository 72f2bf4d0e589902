package check

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/run/recorded"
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
		recorded.Conceal(&verdicts[i].Answer, hide)
	}
	return hide.Error(err)
}
