package playback

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/proxy"
)

func (r *Run) rerunAgent(ctx context.Context, p *Played, c *suite.Case, execution Execution) {
	agent := execution.Agent
	if execution.Off || agent == nil && len(r.Agent) == 0 {
		p.Unchecked = true
		return
	}
	if agent == nil {
		agent = proxy.CommandAgent(r.Workspace.Root, r.Suite.Suite)
	}
	player := r.NewPlayer(p.Transcript)
	err := agent(ctx, c, player)
	// An agent that was refused an answer, then or now, is expected to fail.
	if err != nil && len(player.Misses()) == 0 && (!errors.Is(err, proxy.ErrExited) || !EndsInRefusal(p.Transcript)) {
		p.Failure = err
		return
	}
	if p.Stale = player.Causes(); len(p.Stale) > 0 {
		r.noteBreaks(p, player.today, c)
	}
}

// EndsInRefusal reports whether the agent's last request got no answer that it could go on with.
func EndsInRefusal(t *transcript.Transcript) bool {
	return t.CutShort || t.Turns[len(t.Turns)-1].Status >= http.StatusBadRequest
}

// Player answers an agent's requests from a transcript. It never forwards one.
type Player struct {
	suite    *Suite
	volatile volatile.Set
	recorded *transcript.Transcript
	requests []*value.Value

	mutex  sync.Mutex
	served []bool
	misses []Cause
	// today is the recording, with the tool results that the agent has now in place of its own.
	today *transcript.Transcript
}

// NewPlayer returns a player for one run of the agent.
func (s *Suite) NewPlayer(t *transcript.Transcript) *Player {
	p := &Player{suite: s, volatile: s.Volatile, recorded: t, served: make([]bool, len(t.Turns)), today: withOwnRuns(t)}
	for _, tool := range s.Tools {
		p.volatile = p.volatile.And(tool.Volatile)
	}
	for i, turn := range t.Turns {
		p.requests = append(p.requests, p.meaning(proxy.Request{Codec: turn.Context.Codec(), Body: t.Request(i), Stream: turn.Context.Stream}))
	}
	return p
}

// meaning is what two requests must share to match. The model is left out, because record replaces it.
func (p *Player) meaning(request proxy.Request) *value.Value {
	// A volatile field's value may change, but not its place in a tool's schema.
	body := p.volatile.Mask(request.Body.Without("model", "tools")).With("tools", p.volatile.Patterns().Mask(request.Body.Get("tools")))
	return body.With("stream", value.NewBool(request.Stream)).With("protocol", value.NewString(request.Codec.Name()))
}

// RoundTrip serves the first recorded exchange with the same meaning that has not been served.
func (p *Player) RoundTrip(r *http.Request) (*http.Response, error) {
	response := p.answer(r)
	response.Request = r
	return response, nil
}

func (p *Player) answer(r *http.Request) *http.Response {
	request, refusal := proxy.ReadRequest(r)
	if refusal != nil {
		return refusal
	}
	request.Body = p.suite.Redactor.Value(request.Body)
	asked := p.meaning(request)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for i, recorded := range p.requests {
		if turn := p.recorded.Turns[i]; !p.served[i] && value.Equal(recorded, asked) {
			p.served[i] = true
			return proxy.Response(turn.Status, turn.ContentType, turn.Body)
		}
	}
	if p.recorded.CutShort && !slices.Contains(p.served, false) {
		return proxy.Refusal(http.StatusBadRequest, "the recording was cut short here by max_turns")
	}
	miss := p.explain(request, asked)
	p.misses = append(p.misses, miss)
	return proxy.Refusal(http.StatusBadRequest, "this request was not recorded: "+miss.What+"\n"+strings.Join(miss.Diff, "\n"))
}

// explain shows how a request differs from the nearest recorded one that has not been served.
func (p *Player) explain(request proxy.Request, asked *value.Value) Cause {
	nearest, fewest := -1, 0
	for i, recorded := range p.requests {
		if gaps := len(diff.Differences(recorded, asked)); !p.served[i] && (nearest < 0 || gaps < fewest) {
			nearest, fewest = i, gaps
		}
	}
	cause := Cause{What: "the agent makes more requests than were recorded", Spot: p.suite.Spots["agent"]}
	if nearest < 0 {
		return cause
	}
	cause.What = fmt.Sprintf("the agent's request differs from the nearest recorded one (turn %d)", nearest+1)
	cause.Diff, cause.MayBeVolatile = diff.Values(p.requests[nearest], asked), true
	_, items := transcript.Split(request.Codec, request.Body)
	then, now := p.recorded.Turns[nearest].Context.Codec().Results(p.recorded.Items(nearest)), request.Codec.Results(items)
	for i := range min(len(then), len(now)) {
		replaceResult(p.today, contract.ResultOfAgent(then[i].Text, then[i].IsError), contract.ResultOfAgent(now[i].Text, now[i].IsError))
	}
	return cause
}

// Misses returns a cause for each request that had no recording, in an order that timing does not affect.
func (p *Player) Misses() []Cause {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	misses := slices.SortedFunc(slices.Values(p.misses), func(a, b Cause) int { return strings.Compare(a.Key(), b.Key()) })
	return slices.CompactFunc(misses, func(a, b Cause) bool { return a.Key() == b.Key() })
}

// Causes returns the misses or, if there are none, the first exchange that was never asked for.
func (p *Player) Causes() []Cause {
	causes := p.Misses()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if unused := slices.Index(p.served, false); len(causes) == 0 && unused >= 0 {
		return []Cause{{What: fmt.Sprintf("the agent never asked for a recorded exchange (turn %d)", unused+1), Spot: p.suite.Spots["agent"]}}
	}
	return causes
}
