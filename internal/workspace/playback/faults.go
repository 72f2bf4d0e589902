package playback

import (
	"fmt"

	"github.com/callpact/callpact/internal/contract/judge"
)

// Faults words everything that a conversation fails on, on all three axes.
func Faults(c *judge.Verdict) (faults []string) {
	for _, answer := range c.Answers {
		if answer.Error != "" {
			faults = append(faults, judge.ProviderError+": "+answer.Error)
		}
		calls := answer.Calls
		if answer.Structured != nil {
			calls = []judge.Call{*answer.Structured}
		}
		for _, call := range calls {
			for _, finding := range call.Faults() {
				faults = append(
					faults,
					fmt.Sprintf("%s %s (%s): %s", call.Bucket, call.Tool, finding.Clause, finding.Message),
				)
			}
			if d := call.Decision; d != nil && d.Clause != "" && call.MayRun() {
				faults = append(faults, fmt.Sprintf("%s %s (%s): %s", d.Disposition, call.Tool, d.Clause, d.Reason))
			}
		}
	}
	if c.Expectation != nil {
		for _, miss := range c.Expectation.Misses {
			faults = append(faults, "missed: "+miss.Message)
		}
	}
	return faults
}
