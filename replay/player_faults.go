package replay

import (
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// otherStrikes returns a cause for each fault that struck more or less often than when it was recorded.
func (p *player) otherStrikes() (causes []playback.Cause) {
	then := p.recorded.Struck
	faults := fault.List(p.recorded.Task.Get("faults"))
	for i, now := range p.faults.Struck() {
		if i < len(then) && then[i] != now {
			const words = "the fault of %s strikes %d times, and struck %d times when it was recorded"
			what := fmt.Sprintf(words, faults[i].Target(), now, then[i])
			causes = append(causes, playback.Cause{What: what, Spot: p.suite.Spots["agent"]})
		}
	}
	return causes
}

// Calls returns the verdicts so far, for a test that asks.
func (p *player) Calls() (*value.Value, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var answered []wire.Exchange
	for i, served := range p.served {
		if served && !p.recorded.Turns[i].Fault {
			answered = append(answered, p.recorded.Exchange(i))
		}
	}
	return recorded.CallsIn(answered, p.suite.Suite)
}
