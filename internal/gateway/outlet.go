package gateway

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// outlet makes one response of several attempts. Of a stream, it passes frames on until the first that needs a
// verdict, and holds all from there.
type outlet struct {
	*asking
	splicer  wire.Splicer
	spending wire.Spending
	// isSpliced is set after the first attempt, whose frames go out as the same bytes.
	isSpliced bool
	// firstID is the id that the client saw first, if the protocol has one to go on from.
	firstID string
	// watchesText says that a call may be written into the prose.
	watchesText bool

	// The rest is about the attempt at hand.
	isStream bool
	held     []wire.Frame
	// isHolding says that no more may pass. Without it, held frames wait only for more text.
	isHolding bool
	text      strings.Builder
	sentText  int
}

func newOutlet(a *asking) *outlet {
	o := &outlet{asking: a, splicer: a.Codec.NewSplicer(), spending: wire.Spending{Traits: a.Codec.Traits()}}
	o.watchesText = a.Stream && len(a.offered) > 0 && !asksForJSON(a.Request)
	return o
}

func (o *outlet) begin(response *http.Response) {
	isJSON := strings.HasPrefix(response.Header.Get("Content-Type"), "application/json")
	o.isStream = o.Stream && response.StatusCode == http.StatusOK && (!isJSON || o.client.hasBegun())
	o.isHolding = !o.isStream || o.style.InText()
	if o.isStream {
		o.client.begin(response.StatusCode, response.Header)
		o.client.keepAliveWith(o.Codec.Traits().KeepAlive)
	}
}

// take sends those of the frames that can hold no call.
func (o *outlet) take(_ []byte, frames []wire.Frame) error {
	var out strings.Builder
	for _, frame := range frames {
		for i := range frame.Events {
			o.spending.Note(&frame.Events[i])
		}
		o.held = append(o.held, frame)
		if o.mayPass(frame) {
			o.release(&out)
		}
	}
	return o.client.send(out.String())
}

// mayPass reports whether a frame may go out now, with those that are held before it.
func (o *outlet) mayPass(frame wire.Frame) bool {
	o.isHolding = o.isHolding || frame.Call || frame.End || frame.Error || frame.Unknown && !isComment(frame.Raw)
	if o.isHolding || !o.watchesText {
		return !o.isHolding
	}
	from := o.text.Len()
	o.text.WriteString(frame.Text)
	now, later := wire.MayHoldCall(o.text.String(), from)
	o.isHolding = now
	return !now && !later
}

func isComment(raw string) bool {
	for line := range strings.Lines(raw) {
		if !strings.HasPrefix(line, ":") && strings.TrimSpace(line) != "" {
			return false
		}
	}
	return true
}

// release writes the held frames.
func (o *outlet) release(out *strings.Builder) {
	for _, frame := range o.held {
		o.sentText += len(frame.Text)
		if !o.isSpliced || len(frame.Events) == 0 {
			out.WriteString(frame.Raw)
		}
		for i := range frame.Events {
			o.firstID = cmp.Or(o.firstID, replyID(o.Codec, &frame.Events[i]))
			if event := o.splicer.Pass(&frame.Events[i]); event != nil && o.isSpliced {
				out.WriteString(o.Codec.Frame(o.spending.In(event)))
			}
		}
	}
	o.held = o.held[:0]
}

// withhold throws away what is held of an attempt, and makes ready for the next.
func (o *outlet) withhold() error {
	var out strings.Builder
	for _, event := range o.splicer.Cut() {
		out.WriteString(o.Codec.Frame(event))
	}
	o.spending.Next()
	o.isSpliced = true
	o.held = nil
	o.sentText = 0
	o.text.Reset()
	return o.client.send(out.String())
}

// unsentProse returns what an attempt says that the client has not had. Prose with a call in it is no prose.
func (o *outlet) unsentProse(t *attempt) string {
	if !t.hasCall {
		return ""
	}
	if now, _ := wire.MayHoldCall(t.reply.Text, 0); now {
		return ""
	}
	return strings.ToValidUTF8(t.reply.Text[min(o.sentText, len(t.reply.Text)):], "")
}

// finish sends the rest of a sound attempt.
func (o *outlet) finish(t *attempt) error {
	if o.isStream {
		var out strings.Builder
		o.release(&out)
		return o.client.send(out.String())
	}
	body := t.Body
	if o.isSpliced && t.reply.Error == "" {
		body = o.withAllTokens(body)
	}
	return o.client.sendWhole(t.Status, t.header, body)
}

// withAllTokens returns a plain body, or a list of events, with the tokens of all attempts.
func (o *outlet) withAllTokens(body string) string {
	whole, err := value.ParseLenient(body)
	switch {
	case err != nil:
		return body
	case whole.Is(value.Array):
		return value.Map(whole.Kids, func(event value.Value) *value.Value { return o.spending.In(&event) }).JSON()
	}
	return o.spending.In(whole).JSON()
}

// finishWith sends a reply of the gateway's own, in the form that an attempt's response had.
func (o *outlet) finishWith(t *attempt, own wire.Rendering) error {
	last := &attempt{header: t.header}
	last.Status = http.StatusOK
	last.Body = own.Plain
	if o.Stream && t.Status == http.StatusOK && strings.HasPrefix(wire.SkipSpace(t.Body), "[") {
		last.Body = "[" + own.Plain + "]"
	} else if o.Stream {
		o.isStream = true
		t.header.Set("Content-Type", own.StreamType)
		o.client.begin(http.StatusOK, t.header)
		decoder := wire.NewDecoder(o.Codec, http.StatusOK)
		frames := decoder.Feed([]byte(strings.Join(own.Frames, "")))
		rest, _ := decoder.End()
		// A client that asked for no count may not expect a frame with nothing else.
		o.held = slices.DeleteFunc(append(frames, rest...), func(frame wire.Frame) bool {
			return !o.spending.IsKnown() && frame.Usage && !frame.End && frame.Raw != own.Frames[0]
		})
	}
	return o.finish(last)
}
