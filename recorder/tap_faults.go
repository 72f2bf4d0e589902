package recorder

import (
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// takeBlow keeps a fault's response in the place of the provider's.
func (t *tap) takeBlow(x *exchange, to proxy.Destination, blow *fault.Blow) {
	s := t.session
	switch {
	case s.isScript():
		x.Model = suite.ScriptModel
	case s.model != nil:
		x.Model = s.model.String()
	default:
		x.Model = to.Model(x.Exchange).String()
	}
	x.Response = blow.Response
	x.isFault = true
	t.mutex.Lock()
	t.clock++
	x.answered = t.clock
	t.mutex.Unlock()
	t.settle(x, nil)
}

// isAskedAgain reports whether a later request has the same conversation, for whichever model and in whichever form.
func (x *exchange) isAskedAgain(later *exchange) bool {
	said := func(x *exchange) string {
		return value.Map(wire.Messages(x.Codec, x.Request), transcript.EventValue).Canonical()
	}
	return said(later) == said(x)
}

// awaitReplies waits for the responses that have begun. A client may go on before the last bytes of a stream.
func (t *tap) awaitReplies() (begun []*exchange) {
	t.mutex.Lock()
	for _, x := range t.exchanges {
		if x.answered > 0 {
			begun = append(begun, x)
		}
	}
	t.mutex.Unlock()
	for _, x := range begun {
		select {
		case <-x.settled:
		case <-t.ctx.Done():
			return nil
		case <-time.After(unreadPatience):
			return nil
		}
	}
	return begun
}

// unreadPatience bounds the wait for a stream that the agent is still reading.
const unreadPatience = 5 * time.Second

// Calls returns the verdicts so far, for a test that asks.
func (t *tap) Calls() (*value.Value, error) {
	var answered []wire.Exchange
	for _, x := range t.awaitReplies() {
		if x.err == nil && !x.isFault {
			answered = append(answered, x.Exchange)
		}
	}
	return recorded.CallsIn(answered, t.session.Suite.Suite)
}
