package recorded

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// CallsIn judges an agent's exchanges so far, and returns their calls as a test reads them.
func CallsIn(exchanges []wire.Exchange, s *suite.Suite) (*value.Value, error) {
	t := &transcript.Transcript{Origin: transcript.Agent, Task: value.NewObject()}
	for _, x := range exchanges {
		t.Observe(x, s.AgentMode())
	}
	verdict, err := Judge(t, s, nil)
	if err != nil {
		return nil, err
	}
	hide := redact.New(nil, s.Redact)
	ConcealMessages(verdict, hide)
	return value.Map(verdict.Calls(), func(call judge.Call) *value.Value {
		return value.NewObject(
			"tool", call.Tool,
			"arguments", cmp.Or(call.Arguments, value.NewNull()),
			"bucket", call.Bucket,
			"findings", value.Map(call.Findings, func(f contract.Finding) *value.Value {
				message := hide.Exit().Text(f.Message)
				return value.NewObject(
					"clause", f.Clause,
					"path", f.Path,
					"message", message,
					"level", f.Level.String(),
				)
			}),
		)
	}), nil
}
