package replay

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/proxy"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/run/playback"
)

// player answers an agent's requests from a transcript. It never forwards one.
type player struct {
	suite    *playback.Suite
	volatile volatile.Set
	recorded *transcript.Transcript
	requests proxy.Requests

	mutex sync.Mutex
	// waiting are the turns that have not been served, by the meaning of their requests.
	waiting map[string][]int
	served  []bool
	misses  []playback.Cause
	// fingerprints are those of the items' meanings, by their text, since every request repeats the earlier ones.
	fingerprints map[string]string
	// today gives the results that the agent has now, by the text of the recorded ones.
	today map[string]conversation.Event
	// shifted gives those that matched though they differ, by call id and recorded text. It is nil where no contract could mind.
	shifted map[[2]string]conversation.Event
	mask    *resultMask
	// refused is set once the agent has been told that max_turns ends its conversation.
	refused bool
}

// newPlayer returns a player for one run of the agent.
func newPlayer(s *playback.Suite, t *transcript.Transcript) *player {
	p := &player{
		suite: s, volatile: s.Volatile, recorded: t, served: make([]bool, len(t.Turns)),
		waiting: map[string][]int{}, fingerprints: map[string]string{}, today: map[string]conversation.Event{},
	}
	p.mask = newResultMask(s)
	if (p.mask != nil || !s.Volatile.IsEmpty()) && slices.ContainsFunc(s.Tools, hasResultContract) {
		p.shifted = map[[2]string]conversation.Event{}
	}
	for i := range t.Turns {
		key := value.Hash(strings.Join(p.outline(t.Exchange(i)), ""))
		p.waiting[key] = append(p.waiting[key], i)
	}
	return p
}

// meaning is what two requests must share to match. The model is left out, because record replaces it.
func (p *player) meaning(x wire.Exchange) *value.Value {
	request := p.suite.Redactor.Value(x.Request)
	// A volatile field's value may change, but not its place in a tool's schema.
	body := p.volatile.Mask(request.Without("model", "tools")).With("tools", p.volatile.Patterns().Mask(request.Get("tools")))
	return body.With("stream", value.NewBool(x.Stream)).With("protocol", value.NewString(x.Codec.Name()))
}

// outline returns fingerprints of a request's meaning: one without its items, and one for each of those.
func (p *player) outline(x wire.Exchange) []string {
	shared, items := transcript.Split(x.Codec, p.mask.apply(x).Request)
	x.Request = shared
	outline := append(make([]string, 0, 1+len(items)), p.meaning(x).Fingerprint())
	for i := range items {
		if p.fingerprints[items[i].Text] == "" || items[i].Kind != value.Object {
			x.Request = value.NewObject(x.Codec.ItemsKey(), &items[i])
			p.fingerprints[items[i].Text] = p.meaning(x).Without("stream").Fingerprint()
		}
		outline = append(outline, p.fingerprints[items[i].Text])
	}
	return outline
}

// RoundTrip serves the first recorded exchange with the same meaning that has not been served.
func (p *player) RoundTrip(r *http.Request) (*http.Response, error) {
	response := p.answer(r)
	response.Request = r
	return response, nil
}

func (p *player) answer(r *http.Request) *http.Response {
	asked, _, refusal := p.requests.Read(r)
	if refusal != nil {
		return refusal
	}
	asked.Request = redact.Request(asked.Request)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if key := value.Hash(strings.Join(p.outline(asked), "")); len(p.waiting[key]) > 0 {
		index := p.waiting[key][0]
		p.waiting[key], p.served[index] = p.waiting[key][1:], true
		p.noteShifted(index, asked)
		turn := &p.recorded.Turns[index]
		return proxy.Response(turn.Status, turn.ContentType, turn.Body)
	}
	if p.recorded.CutShort && !slices.Contains(p.served, false) {
		p.refused = true
		return proxy.Refusal(http.StatusBadRequest, "the recording was cut short here by max_turns")
	}
	miss := p.explain(asked)
	p.misses = append(p.misses, miss)
	return proxy.Refusal(http.StatusBadRequest, "this request was not recorded: "+miss.What+"\n"+strings.Join(miss.Diff, "\n"))
}

// explain shows how a request differs from the nearest recorded one that has not been served.
func (p *player) explain(asked wire.Exchange) playback.Cause {
	nearest, fewest, now := -1, 0, p.outline(asked)
	for i, served := range p.served {
		if served {
			continue
		}
		then := p.outline(p.recorded.Exchange(i))
		gaps := max(len(then), len(now))
		for j := range min(len(then), len(now)) {
			if then[j] == now[j] {
				gaps--
			}
		}
		if nearest < 0 || gaps < fewest {
			nearest, fewest = i, gaps
		}
	}
	cause := playback.Cause{What: "the agent makes more requests than were recorded", Spot: p.suite.Spots["agent"]}
	if nearest < 0 {
		return cause
	}
	recorded := p.recorded.Exchange(nearest)
	cause.What = fmt.Sprintf("the agent's request differs from the nearest recorded one (turn %d)", nearest+1)
	cause.Diff, cause.MayBeVolatile = diff.Values(p.meaning(p.mask.apply(recorded)), p.meaning(p.mask.apply(asked))), true
	old, fresh := p.results(recorded), p.results(asked)
	for i := range min(len(old), len(fresh)) {
		if old[i].Text != fresh[i].Text || old[i].IsError != fresh[i].IsError {
			p.today[old[i].Text] = fresh[i]
		}
	}
	return cause
}

func (p *player) results(x wire.Exchange) []conversation.Event {
	return slices.DeleteFunc(wire.Messages(x.Codec, p.suite.Redactor.Value(x.Request)), func(e conversation.Event) bool { return e.Kind != conversation.ToolResult })
}

// noteShifted keeps the results that a request is the first to hold, where they are not those of the turn that it matches.
func (p *player) noteShifted(index int, asked wire.Exchange) {
	if p.shifted == nil {
		return
	}
	added := p.recorded.Turns[index].Add
	_, items := transcript.Split(asked.Codec, asked.Request)
	fresh := asked.Codec.Messages(p.suite.Redactor.Value(&value.Value{Kind: value.Array, Kids: items[max(0, len(items)-len(added)):]}).Kids)
	for i, old := range asked.Codec.Messages(added) {
		if old.Kind == conversation.ToolResult && i < len(fresh) && old.Text != fresh[i].Text {
			p.shifted[[2]string{old.CallID, old.Text}] = fresh[i]
		}
	}
}

// expectsFailure reports whether the agent was refused an answer today, as it was then.
func (p *player) expectsFailure() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.refused || !p.recorded.CutShort && p.recorded.EndsInRefusal()
}

// sortedMisses returns a cause for each request that had no recording, in an order that timing does not affect.
func (p *player) sortedMisses() []playback.Cause {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	misses := slices.SortedFunc(slices.Values(p.misses), func(a, b playback.Cause) int { return strings.Compare(a.Key(), b.Key()) })
	return slices.CompactFunc(misses, func(a, b playback.Cause) bool { return a.Key() == b.Key() })
}

// causes returns the misses or, if there are none, the first exchange that was never asked for.
func (p *player) causes() []playback.Cause {
	causes := p.sortedMisses()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if unused := slices.Index(p.served, false); len(causes) == 0 && unused >= 0 {
		return []playback.Cause{{What: fmt.Sprintf("the agent never asked for a recorded exchange (turn %d)", unused+1), Spot: p.suite.Spots["agent"]}}
	}
	return causes
}
