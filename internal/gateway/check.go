package gateway

import (
	"cmp"
	"net/http"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/guard"
)

// check answers a `check` line with the verdicts of its last reply.
func (x *exchange) check() error {
	if x.request.Method != http.MethodPost {
		return failure(http.StatusMethodNotAllowed, "POST a line of `check` input to /check")
	}
	_, text, err := x.body()
	if err != nil {
		return err
	}
	checker := check.Checker{Suite: x.policy.Suite, Sightings: x.policy.sightings}
	verdicts, err := checker.Check(check.Item{Text: text, Place: source.Place{File: "the request", Line: 1, Col: 1}})
	if err := cmp.Or(err, x.policy.sightings.Slips()); err != nil {
		return failure(http.StatusBadRequest, "%v", err)
	}
	calls := verdicts[0].Calls
	if log := verdicts[0].Log; log != nil && len(log.Answers) > 0 {
		calls = log.Answers[len(log.Answers)-1].Calls
	}
	body := value.NewObject("verdicts", value.Map(calls, func(call judge.Call) *value.Value {
		return guard.VerdictValue(x.policy.exit, call)
	}))
	return x.client.sendWhole(http.StatusOK, http.Header{"Content-Type": {"application/json"}}, body.JSON()+"\n")
}
