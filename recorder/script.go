package recorder

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// afterScript is what an agent is told once its script has no more replies.
const afterScript = "(The script has ended.)"

// isScript reports whether each case's own script answers, in the place of a model.
func (s *session) isScript() bool { return s.model == nil && !s.ownModels }

// scripted answers an agent's requests for answers with a case's script, in the agent's own protocol.
type scripted struct {
	upstream
	turns  []value.Value
	served atomic.Int32
}

// Open gives the script's next reply.
func (s *scripted) Open(
	_ context.Context, _ *http.Request, _ proxy.Destination, _ string, x *wire.Exchange,
) (*http.Response, verdict, error) {
	answer := s.next()
	answer.Model = x.Model
	contentType, body := x.Codec.Render(answer).Body(x.Stream)
	if x.Codec.Decode(http.StatusOK, body).Error != "" {
		// Arguments are JSON within JSON here, so only a text can stand for malformed ones.
		for i, call := range answer.Calls {
			if _, err := value.Parse(call.Raw); err != nil {
				answer.Calls[i].Raw = value.Quote(call.Raw)
			}
		}
		contentType, body = x.Codec.Render(answer).Body(x.Stream)
	}
	x.Model = suite.ScriptModel
	return proxy.Response(http.StatusOK, contentType, body), func(wire.Response, http.Header) error { return nil }, nil
}

func (s *scripted) next() wire.Answer {
	answer := wire.Answer{Number: int(s.served.Add(1))}
	if answer.Number > len(s.turns) {
		answer.Text = afterScript
		return answer
	}
	for i, step := range s.turns[answer.Number-1].Items() {
		answer.Text += step.Get("text").Str()
		if tool := step.Get("tool"); tool.Given() {
			call := conversation.Call{ID: fmt.Sprintf("call_%d_%d", answer.Number, i+1), Tool: tool.Text, Raw: "{}"}
			if arguments := step.Get("arguments"); arguments.Is(value.String) {
				call.Raw = arguments.Text
			} else if arguments.Given() {
				call.Raw = arguments.JSON()
			}
			answer.Calls = append(answer.Calls, call)
		}
	}
	return answer
}
