package recorded

import (
	"cmp"
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
)

// noteFaults marks the results that a case's faults gave. A fault that never struck tested nothing, so it is a miss.
func noteFaults(v *judge.Verdict, t *transcript.Transcript, c *suite.Case) {
	for i, f := range fault.List(cmp.Or(t.Task.Get("faults"), c.Faults)) {
		v.Expectation = cmp.Or(v.Expectation, &judge.Outcome{})
		if i >= len(t.Struck) || t.Struck[i] == 0 {
			miss(v, c, "fault:"+f.Target(), "the fault of "+f.Target()+" never struck, so it tested nothing")
		} else if f.Tool != "" {
			markInjected(v, f, t.Struck[i])
		}
	}
}

func markInjected(v *judge.Verdict, f fault.Fault, count int) {
	given := fault.ResultOf(f.Result).Payload
	for _, answer := range v.Answers {
		for i := range answer.Calls {
			call := &answer.Calls[i]
			if count > 0 && call.Tool == f.Tool && !call.Injected && call.Result != nil &&
				value.Equal(call.Result.Payload, given) {
				call.Injected = true
				count--
			}
		}
	}
}

// noteUnplayed makes it a miss that an agent ended before its script did.
func noteUnplayed(v *judge.Verdict, t *transcript.Transcript, c *suite.Case) {
	if turns := len(t.Task.Get("script").Items()); t.Origin == transcript.Agent && len(v.Answers) < turns {
		miss(v, c, "script", fmt.Sprintf("the agent ended after %d of the script's %d replies", len(v.Answers), turns))
	}
}

func miss(v *judge.Verdict, c *suite.Case, clause, message string) {
	v.Expectation = cmp.Or(v.Expectation, &judge.Outcome{})
	v.Expectation.Misses = append(
		v.Expectation.Misses,
		contract.Finding{Clause: clause, Message: message, Spot: c.Spot},
	)
}
