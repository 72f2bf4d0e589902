package check

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
)

// conceal gives an item's verdicts the item's own credentials, for Shown, and takes those out of its error.
func (c Checker) conceal(item string, verdicts []Verdict, err error) error {
	// A key is echoed in a refusal, or quoted in a fault, so other records are spared the search.
	refused := slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Error != "" })
	if !refused && err == nil {
		return nil
	}
	record, _ := value.ParseLenient(item)
	hide := redact.New(redact.Credentials(record), nil)
	for i := range verdicts {
		verdicts[i].hide = hide
	}
	return hide.Exit().Error(err)
}

// Shown returns the verdict as it may be printed. Its Log stays as it is, since little of that is ever shown.
func (v Verdict) Shown(exit *redact.Exit) Verdict {
	log := v.Log
	v.Log = nil
	v = redact.Conceal(exit.With(v.hide), v)
	v.Log = log
	return v
}
