package wire

import (
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
)

// Relayer is the part of a Codec that a gateway needs to ask again, and to show its client one reply.
type Relayer interface {
	// WithoutCalls returns a request that allows no call, as far as the protocol can say that.
	WithoutCalls(request *value.Value) *value.Value
	// Unjudgeable says why the calls that a request may get cannot all be judged, or is "".
	Unjudgeable(request *value.Value) string
	// Frame writes one event of a stream.
	Frame(event *value.Value) string
	NewSplicer() Splicer
}

// Splicer makes one stream of the beginnings of several, and the whole of the last.
type Splicer interface {
	// Pass takes each event that the client is to get, and returns it in its place in the one stream, or nil.
	Pass(event *value.Value) *value.Value
	// Cut ends the stream at hand early, and returns the events that close what it leaves open.
	Cut() []*value.Value
}

// Unjudgeable finds nothing.
func (Usual) Unjudgeable(*value.Value) string { return "" }

// Frame writes a server-sent event.
func (Usual) Frame(event *value.Value) string { return serverSent(event) }

// Comment is a keep-alive among server-sent events.
const Comment = ": waiting\n\n"

// SeveralAnswers is what Unjudgeable says of a request for more than one answer.
func SeveralAnswers(count *value.Value) string {
	if count.IntOr(1) <= 1 {
		return ""
	}
	return "`" + count.Key + "` asks for several answers, and only one can be judged; ask for one at a time"
}

// Background is what Unjudgeable says of a request whose answer is fetched later.
func Background(request *value.Value) string {
	if !request.Get("background").True() {
		return ""
	}
	return "a `background` reply is fetched later, where it cannot be judged; turn that off"
}

// Unchanged is the Splicer of streams whose events stand alone.
type Unchanged struct{}

// Pass changes nothing.
func (Unchanged) Pass(event *value.Value) *value.Value { return event }

// Cut has nothing to close.
func (Unchanged) Cut() []*value.Value { return nil }

// Blocks renumbers the blocks of several streams, for a Splicer.
type Blocks struct {
	// offset counts the blocks of the earlier streams, and next is the index after the highest.
	offset, next int
	open         []int
}

// Start notes that a block begins, and returns its index in the one stream.
func (b *Blocks) Start(index int) int {
	b.next = max(b.next, b.At(index)+1)
	b.open = append(b.open, b.At(index))
	return b.At(index)
}

// At returns a block's index in the one stream.
func (b *Blocks) At(index int) int { return b.offset + index }

// Stop notes that a block has ended, and returns its index in the one stream.
func (b *Blocks) Stop(index int) int {
	b.open = slices.DeleteFunc(b.open, func(open int) bool { return open == b.At(index) })
	return b.At(index)
}

// Cut returns an event that stops each block that is open.
func (b *Blocks) Cut(stop func(index int) *value.Value) (events []*value.Value) {
	for _, index := range b.open {
		events = append(events, stop(index))
	}
	b.open = nil
	b.offset = b.next
	return events
}

// AtPath returns the value that a dotted path leads to, or nil.
func AtPath(v *value.Value, path string) *value.Value {
	for key := range strings.SplitSeq(path, ".") {
		v = v.Get(key)
	}
	return v
}

// MayHoldCall reports whether the start of a reply's text has, or could go on to have, a call written into it.
// Only what follows from is new.
func MayHoldCall(text string, from int) (now, later bool) {
	const longestMarker = 40
	tail := text[max(0, from-longestMarker):]
	for _, markers := range [][]string{namingMarkers, openingMarkers} {
		for _, marker := range markers {
			if strings.Contains(tail, marker) {
				return true, true
			}
			for size := 1; size < len(marker) && !later && !unicode.IsLetter(rune(marker[0])); size++ {
				later = strings.HasSuffix(tail, marker[:size])
			}
		}
	}
	start := SkipSpace(text)
	now = strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") || strings.HasPrefix(start, "```json")
	return now, later || start != "" && strings.HasPrefix("```json", start)
}
