package replay

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// recordedOther returns one of the exchanges that are not judged, with all of its request.
func (p *player) recordedOther(index int) *transcript.Other {
	o := p.recorded.Others[index]
	// An earlier release may have kept what is known as a credential today.
	o.Request, _ = o.WithoutCredentials(p.recorded.OtherRequest(index))
	o.Query, _ = redact.Query(o.Query)
	return &o
}

func counting(o *transcript.Other) wire.Exchange {
	return wire.Exchange{
		Codec:   o.Counted(),
		Model:   cmp.Or(protocol.ModelInPath(o.Path), o.Request.Get("model").Str()),
		Request: o.Request,
	}
}

// otherMeaning is what two such requests must share to match. With brief, a conversation in it is only a fingerprint.
func (r *reader) otherMeaning(o *transcript.Other, brief bool) *value.Value {
	segments := strings.Split(o.Path, "/")
	for i, segment := range segments {
		if at := slices.IndexFunc(r.served, func(a volatile.Alias) bool { return a.Now.Text == segment }); at >= 0 {
			segments[i] = r.served[at].Recorded.Text
		}
	}
	path := r.plain(value.NewString(strings.Join(segments, "/")))
	body := o.Request
	switch {
	case o.Counted() != nil && brief:
		path, body = nil, value.NewString(r.key(counting(o)))
	case o.Counted() != nil:
		path, body = nil, r.meaning(counting(o))
	case o.Service == "" && o.Provider != "" && body.Is(value.Object):
		body = r.plain(protocol.Bare(body))
	default:
		body = r.plain(body)
	}
	return value.NewObject(
		"to", addressee(o),
		"method", o.Method,
		"path", path,
		"query", r.plain(o.Query),
		"body", body,
	)
}

func addressee(o *transcript.Other) string { return cmp.Or(o.Service, o.Provider, "a server") }

// differences leaves out the places where a secret was taken out of the recorded request.
func differences(then, now *value.Value) []diff.Difference {
	return slices.DeleteFunc(diff.Differences(then, now), func(d diff.Difference) bool {
		return d.After.Is(value.String) && redact.Hid(d.Before.Str(), d.After.Text)
	})
}

func (p *player) answerOther(r *http.Request, to proxy.Destination) *http.Response {
	request, refusal := p.requests.ReadOther(r, to)
	if refusal != nil {
		return refusal
	}
	asked := &request.Other
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.recorded.KeepsOthers && to.Service == "" {
		p.unkept = append(p.unkept, asked.Method+" "+p.suite.Redactor.Text(asked.Path))
		return proxy.NotKept(r)
	}
	now := p.now.otherMeaning(asked, true)
	key := now.Fingerprint()
	if len(p.waitingOthers[key]) == 0 {
		for _, i := range p.redacted {
			then := p.then.otherMeaning(p.recordedOther(i), true)
			if !p.servedOthers[i] &&
				len(differences(then, now)) == 0 {
				key = then.Fingerprint()
				break
			}
		}
	}
	if waiting, known := p.waitingOthers[key]; len(waiting) == 0 {
		misses := &p.otherMisses
		if asked.Counted() != nil {
			misses = &p.countMisses
		}
		return p.miss(misses, func() playback.Cause { return p.explainOther(asked, known) })
	}
	index := p.waitingOthers[key][0]
	p.waitingOthers[key], p.servedOthers[index] = p.waitingOthers[key][1:], true
	recorded := &p.recorded.Others[index]
	return proxy.OtherResponse(recorded, p.echoing(recorded, asked))
}

// echoing returns a recorded response with today's id wherever it repeats a volatile one of its request.
func (p *player) echoing(recorded, asked *transcript.Other) string {
	if recorded.Counted() != nil {
		return recorded.Body
	}
	said := func(o *transcript.Other) *value.Value {
		return value.NewObject("path", strings.Split(o.Path, "/"), "query", o.Query, "body", o.Request)
	}
	var pairs []string
	for _, alias := range aliasesBetween(said(recorded), said(asked)) {
		old := alias.Recorded.Str()
		if len(old) >= volatile.Distinctive && !redact.Shows(old) &&
			strings.Contains(recorded.Body, old) {
			pairs = append(pairs, old, strings.Trim(value.Quote(alias.Now.Text), `"`))
			p.aliases = append(p.aliases, alias)
			p.noteServed(alias)
		}
	}
	return strings.NewReplacer(pairs...).Replace(recorded.Body)
}

// explainOther says how a request differs from the nearest recorded one, or else that it is one too many.
func (p *player) explainOther(asked *transcript.Other, isRepeat bool) playback.Cause {
	now := p.now.otherMeaning(asked, false)
	var nearest *transcript.Other
	var fewest []diff.Difference
	for i := range p.recorded.Others {
		o := &p.recorded.Others[i]
		if isRepeat || p.servedOthers[i] || addressee(o) != addressee(asked) || o.Method != asked.Method ||
			o.Counted() != nil && nearest != nil && o.After != nearest.After {
			continue
		}
		found := differences(p.then.otherMeaning(p.recordedOther(i), false), now)
		if nearest == nil || o.Path == asked.Path && nearest.Path != asked.Path ||
			(o.Path == asked.Path || nearest.Path != asked.Path) && len(found) < len(fewest) {
			nearest, fewest = o, found
		}
	}
	if nearest != nil {
		cause := p.otherCause(nearest, "differs from the recorded one")
		cause.Diff = diff.Lines(fewest)
		cause.MayBeVolatile = true
		return cause
	}
	shown := *asked
	shown.Path = cmp.Or(now.Get("path").Str(), asked.Path)
	shown.Tool = asked.MadeBy(p.running())
	cause := p.otherCause(&shown, "was not recorded")
	if isRepeat {
		cause = p.otherCause(&shown, "is made more often than was recorded")
	}
	cause.Diff = sketch("+ ", now)
	return cause
}

func sketch(sign string, meaning *value.Value) (lines []string) {
	for _, key := range []string{"query", "body"} {
		if part := meaning.Get(key); part != nil {
			lines = append(lines, sign+key+" "+value.Shorten(part.Sorted(), 160))
		}
	}
	return lines
}

func (p *player) otherCause(o *transcript.Other, fault string) playback.Cause {
	cause := playback.Cause{Spot: p.suite.Spots["agent"]}
	if _, declared := p.suite.Spots["services"]; declared && o.Service != "" {
		cause.Spot = p.suite.Spots["services"]
	}
	maker := ""
	if o.Tool != "" {
		maker = ", made by the tool " + o.Tool + ","
	}
	cause.What = p.suite.Redactor.Printing().
		Text(fmt.Sprintf("the request %s %s to %s%s %s", o.Method, cmp.Or(o.Path, "/"), addressee(o), maker, fault))
	return cause
}

// running returns the calls that have been served, and that no request has gone on from.
func (p *player) running() (calls []conversation.Call) {
	open := slices.Clone(p.served)
	for i, turn := range p.recorded.Turns {
		if before := cmp.Or(turn.Base, i); p.served[i] && before >= 1 && before <= i {
			open[before-1] = false
		}
	}
	for i, turn := range p.recorded.Turns {
		if open[i] {
			calls = append(calls, turn.Context.Codec().Decode(turn.Status, turn.Body).Calls...)
		}
	}
	return calls
}

// skippedOthers returns a cause for each recorded request that was not made, though the agent got as far.
func (p *player) skippedOthers() (causes []playback.Cause) {
	for i, o := range p.recorded.Others {
		if !p.servedOthers[i] && (o.Counted() == nil || p.countMisses == nil) &&
			(o.After == 0 || p.served[o.After-1]) &&
			len(causes) < shownMisses {
			cause := p.otherCause(&o, "was recorded, and is no longer made")
			cause.Diff = sketch("- ", p.then.otherMeaning(p.recordedOther(i), false))
			causes = append(causes, cause)
		}
	}
	return causes
}
