package contract

import (
	"cmp"
	"fmt"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// The dispositions.
const (
	Accept   = "accept"
	Reject   = "reject"
	Retry    = "retry"
	Escalate = "escalate"
)

// Dispositions lists them in the order of reports.
var Dispositions = []string{Accept, Reject, Retry, Escalate}

// Decision is what a contract makes of a result.
type Decision struct {
	Disposition, Clause, Reason string
	// Path is the field that decided, if one did.
	Path string
	Spot source.Spot
	// Backoff is the wait before a retry.
	Backoff time.Duration
	// Findings are all that the payload breaks.
	Findings []Finding
	// Disagreement and Abstained are the oracle's word on the payload's schema.
	Disagreement, Abstained bool
}

// Dispose decides on a result. faults are the findings that fail the call itself: none if it is valid.
// The call's Tool may be nil.
func (c *Subject) Dispose(result *conversation.Result, faults []Finding) Decision {
	contract := &noResultContract
	if c.Tool != nil && c.Tool.Result != nil {
		contract = c.Tool.Result
	}
	switch {
	case isOtherVersion(result.ContractVersion, contract.Version):
		const words = "contract_version is %s, but this contract is version %s"
		return Decision{
			Disposition: Escalate,
			Clause:      "version",
			Reason:      fmt.Sprintf(words, result.ContractVersion.Brief(), contract.Version.Brief()),
			Path:        "contract_version",
			Spot:        contract.Spot,
		}
	case len(faults) > 0:
		return Decision{
			Disposition: Reject,
			Clause:      faults[0].Clause,
			Reason:      "the call is not valid: " + faults[0].Message,
			Path:        faults[0].Path,
			Spot:        faults[0].Spot,
		}
	case !result.Succeeded() || result.Partial:
		return decide(contract, failure(result, contract), result.Attempt, Escalate)
	case contract == &noResultContract:
		return accepted
	}
	return c.judgePayload(contract, result)
}

var (
	noResultContract ResultContract
	accepted         = Decision{Disposition: Accept, Reason: "the result meets its contract"}
)

func isOtherVersion(given, declared *value.Value) bool {
	return given.Given() && declared != nil && !value.Equal(given, declared) && given.Text != declared.Text
}

func failure(result *conversation.Result, contract *ResultContract) Finding {
	f := Finding{Subject: AboutResult, Spot: contract.Spot}
	switch {
	case result.Error != "":
		f.Clause = result.Error
		f.Path = "error"
		f.Message = "the error is " + value.Shorten(value.Quote(result.Error), 80)
	case result.Status != "ok":
		f.Clause = "error"
		f.Path = "status"
		f.Message = "the status is " + value.Shorten(value.Quote(result.Status), 80) + `, not "ok"`
	default:
		f.Clause = "partial"
		f.Path = "partial"
		f.Message = "the result is partial"
	}
	if policy, named := contract.Failures[f.Clause]; named {
		f.Spot = policy.Spot
	}
	return f
}

func (c *Subject) judgePayload(contract *ResultContract, result *conversation.Result) Decision {
	payload := cmp.Or(result.Payload, value.NewNull())
	structure := contract.Schema.Check(conversation.Detach(payload))
	findings := SchemaFindings(structure, contract.Spot)
	if structure.Limit != "" {
		findings = []Finding{{Clause: "schema:limit", Message: structure.Limit, Spot: contract.Spot}}
	}
	decision := accepted
	if len(findings) > 0 {
		first := findings[0]
		first.Clause = "schema"
		decision = decide(contract, first, result.Attempt, Reject)
	} else {
		e := evaluation{Subject: c, root: payload, rootSchema: contract.Schema, payload: payload}
		findings = e.run(contract.Rules)
		gravest := 0
		for _, finding := range findings {
			candidate := decide(contract, finding, result.Attempt, Reject)
			if rank := gravity(candidate, finding); rank > gravest && !finding.Warns() {
				decision, gravest = candidate, rank
			}
		}
	}
	for i := range findings {
		findings[i].Subject = AboutResult
	}
	decision.Findings = findings
	decision.Disagreement = structure.Disagreement
	decision.Abstained = structure.Abstained
	return decision
}

func gravity(d Decision, finding Finding) int {
	if finding.Unevaluated {
		return 2
	}
	return map[string]int{Retry: 1, Reject: 3, Escalate: 4}[d.Disposition]
}

func decide(contract *ResultContract, finding Finding, attempt int, whenSilent string) Decision {
	policy, named := contract.Failures[finding.Clause]
	d := Decision{
		Disposition: policy.Action,
		Clause:      finding.Clause,
		Reason:      finding.Message,
		Path:        finding.Path,
		Spot:        finding.Spot,
	}
	switch {
	case finding.Unevaluated:
		d.Disposition = Escalate
	case !named && whenSilent == Escalate:
		d.Disposition = Escalate
		d.Reason = d.Reason + ", which `failures` does not cover"
	case !named:
		d.Disposition = whenSilent
	case policy.Action == Retry && attempt >= policy.MaxAttempts:
		d.Disposition = Escalate
		d.Reason += fmt.Sprintf("; attempt %d has reached the cap of %d", attempt, policy.MaxAttempts)
	case policy.Action == Retry:
		d.Backoff = policy.Backoff
		const words = "; this was attempt %d of at most %d, and the backoff is %s"
		d.Reason += fmt.Sprintf(words, attempt, policy.MaxAttempts, policy.Backoff)
	}
	return d
}
