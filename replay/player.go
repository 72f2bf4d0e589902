package replay

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// player answers an agent's requests from a transcript. It never forwards one.
type player struct {
	suite    *playback.Suite
	recorded *transcript.Transcript
	requests proxy.Requests
	faults   *fault.Striker

	mutex     sync.Mutex
	then, now *reader
	// waiting are the turns that have not been served, by the meaning of their requests, and waitingOthers the other
	// exchanges.
	waiting, waitingOthers map[string][]int
	served, servedOthers   []bool
	// misses are the requests for answers that had no recording. The others are apart from those, and from the counts
	// of tokens.
	misses, otherMisses, countMisses []playback.Cause
	// redacted are the others whose requests lost a secret, for which anything may stand today.
	redacted []int
	// unkept are the requests that got 404, since the recording keeps no others.
	unkept []string
	// today gives the results that the agent has now, by the text of the recorded ones.
	today map[string]conversation.Event
	// shifted gives those that matched though they differ, by call id and recorded text, and aliases the values in
	// which they do.
	shifted map[[2]string]conversation.Event
	aliases []volatile.Alias
	// refused is set once the agent has been told that max_turns ends its conversation.
	refused bool
}

// shownMisses bounds the work for an agent that goes on asking for what was not recorded.
const shownMisses = 100

// newPlayer returns a player for one run of the agent.
func newPlayer(s *playback.Suite, t *transcript.Transcript) *player {
	matching := ignoringNumbers(s, t)
	p := &player{
		suite:         s,
		recorded:      t,
		faults:        fault.NewStriker(t.Task.Get("faults")),
		then:          newReader(matching, t),
		now:           newReader(matching, t),
		served:        make([]bool, len(t.Turns)),
		servedOthers:  make([]bool, len(t.Others)),
		waiting:       map[string][]int{},
		waitingOthers: map[string][]int{},
		today:         map[string]conversation.Event{},
		shifted:       map[[2]string]conversation.Event{},
	}
	for i := range t.Turns {
		if t.Turns[i].Fault { // the fault gives that response again
			p.served[i] = true
			continue
		}
		key := p.then.key(t.Exchange(i))
		p.waiting[key] = append(p.waiting[key], i)
	}
	for i := range t.Others {
		meaning := p.then.otherMeaning(p.recordedOther(i), true)
		key := meaning.Fingerprint()
		p.waitingOthers[key] = append(p.waitingOthers[key], i)
		if redact.Shows(meaning.JSON()) {
			p.redacted = append(p.redacted, i)
		}
	}
	return p
}

// Manner keeps the agent from the network.
func (p *player) Manner() proxy.Manner { return proxy.Replaying(p.recorded) }

// RoundTrip serves the first recorded exchange with the same meaning that has not been served.
func (p *player) RoundTrip(r *http.Request) (*http.Response, error) {
	answer, to := p.answerOther, proxy.DestinationOf(r, p.suite.Services)
	if to.AsksModel(r) {
		answer = p.answer
	}
	response := p.faults.Service(to.Service)
	if response == nil {
		response = answer(r, to)
	}
	response.Request = r
	return response, nil
}

func (p *player) answer(r *http.Request, to proxy.Destination) *http.Response {
	asked, _, refusal := p.requests.Read(r)
	if refusal != nil {
		return refusal
	}
	asked.Request = p.faults.Request(asked.Codec, asked.Request)
	if blow := p.faults.Model(asked); blow != nil {
		return blow.HTTP()
	}
	asked = asAsked(asked, to)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if index, response := p.take(asked); index >= 0 {
		p.faults.Answered(asked.Codec, response)
		return proxy.Response(response.Status, response.ContentType, response.Body)
	}
	if p.recorded.CutShort && !slices.Contains(p.served, false) {
		p.refused = true
		return proxy.Refusal(http.StatusBadRequest, "the recording was cut short here by max_turns")
	}
	return p.miss(&p.misses, func() playback.Cause { return p.explain(asked) })
}

// miss notes a request that has no recording, and refuses it.
func (p *player) miss(misses *[]playback.Cause, explain func() playback.Cause) *http.Response {
	message := "this request was not recorded"
	if len(*misses) < shownMisses {
		cause := explain()
		*misses = append(*misses, cause)
		message = message + ": " + cause.Key()
	}
	return proxy.Refusal(http.StatusBadRequest, message)
}

// explain shows how a request differs from the nearest recorded one that has not been served.
func (p *player) explain(asked wire.Exchange) playback.Cause {
	nearest := -1
	fewest := 0
	now := p.now.outline(asked)
	for i, served := range p.served {
		if served {
			continue
		}
		then := p.then.outline(p.recorded.Exchange(i))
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
	cause.LeftProvider = !p.speaks(asked.Codec)
	if cause.LeftProvider {
		cause.What = fmt.Sprintf(
			"the agent asks in the protocol %s, and was recorded in %s",
			asked.Codec.Name(), p.recorded.Context().Protocol,
		)
	}
	if nearest < 0 || cause.LeftProvider {
		return cause
	}
	recorded := p.recorded.Exchange(nearest)
	cause.What = fmt.Sprintf("the agent's request differs from the nearest recorded one (turn %d)", nearest+1)
	cause.Diff = diff.Values(p.then.meaning(recorded), p.now.meaning(asked))
	cause.MayBeVolatile = true
	if edit := offerEdit(recorded, asked); edit != "" {
		cause.What = p.suite.Redactor.Text(edit)
		cause.MayBeVolatile = false
	}
	if p.recorded.OwnModels && recorded.Model != asked.Model && (fewest <= 1 || recorded.Codec != asked.Codec) {
		cause.What, cause.MayBeVolatile = "the agent asks another model", false
		if recorded.Codec != asked.Codec {
			cause.Diff = diff.Values(value.NewObject("model", recorded.Model), value.NewObject("model", asked.Model))
		}
	}
	old := p.then.results(recorded, math.MaxInt)
	fresh := p.now.results(asked, math.MaxInt)
	for i := range min(len(old), len(fresh)) {
		if old[i].Text != fresh[i].Text || old[i].IsError != fresh[i].IsError {
			p.today[old[i].Text] = fresh[i]
		}
	}
	return cause
}

// speaks reports whether the run's provider could answer in a protocol.
func (p *player) speaks(codec wire.Codec) bool {
	model, err := provider.ParseModel(p.recorded.Context().Model)
	if err != nil || p.recorded.OwnModels || codec.Name() == p.recorded.Context().Protocol {
		return true
	}
	_, fits := model.Over(codec)
	return fits
}

// expectsFailure reports whether the agent was refused an answer today, as it was then.
func (p *player) expectsFailure() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.refused || !p.recorded.CutShort && p.recorded.EndsInRefusal()
}

// missed reports whether a request had no recording.
func (p *player) missed() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.misses)+len(p.otherMisses)+len(p.countMisses) > 0
}

// causes says how the agent's requests differ from the recorded ones, in an order that timing does not affect.
// Once a request to a service is refused, the rest follows from that.
func (p *player) causes() []playback.Cause {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	causes := slices.Clone(p.otherMisses)
	if len(p.misses) == 0 { // otherwise they repeat what those say
		causes = append(causes, p.countMisses...)
	}
	refused := len(causes)+len(p.misses) > 0
	if len(causes) == 0 {
		causes = append(p.skippedOthers(), p.misses...)
	}
	if unused := slices.Index(p.served, false); !refused && unused >= 0 {
		causes = append(causes, playback.Cause{
			What: fmt.Sprintf("the agent never asked for a recorded exchange (turn %d)", unused+1),
			Spot: p.suite.Spots["agent"],
		})
	}
	if len(causes) == 0 {
		causes = p.otherStrikes()
	}
	slices.SortFunc(causes, func(a, b playback.Cause) int { return strings.Compare(a.Key(), b.Key()) })
	return slices.CompactFunc(causes, func(a, b playback.Cause) bool { return a.Key() == b.Key() })
}

// unkeptRequests returns, in order, the requests that got 404.
func (p *player) unkeptRequests() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(p.unkept)))
}

// asAsked returns a request as a transcript would have it.
func asAsked(x wire.Exchange, to proxy.Destination) wire.Exchange {
	x.Request = redact.Request(x.Request)
	x.Model = to.Model(x).String()
	return x
}

// take returns the first turn with a request's meaning that has not been served, or -1.
func (p *player) take(asked wire.Exchange) (index int, response wire.Response) {
	key := p.now.key(asked)
	if len(p.waiting[key]) == 0 {
		return -1, response
	}
	index = p.waiting[key][0]
	p.waiting[key] = p.waiting[key][1:]
	p.served[index] = true
	p.noteShifted(index, asked)
	p.noteMatches(index, asked)
	response = p.recorded.Turns[index].Response
	response.Body = p.withTodaysValues(response.Body)
	return index, response
}
