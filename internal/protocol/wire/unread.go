package wire

import (
	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
)

var callWords = dfa.New(`(?i)tool_?(call|use)|function_?call|\bfunction\b|partial_json|arguments`)

// audit notes what a response's events hold beside what their codec reads.
type audit struct {
	// unread is the first event that is of no known form, and may be part of a call.
	unread   *value.Value
	glimpses []Glimpse
}

// add reports whether the event may hold a call that its codec does not see.
func (a *audit) add(event *value.Value, content Content) (isSuspect bool) {
	switch {
	case a.unread != nil:
	case content.Unknown && (content.Call || callWords.MatchString(event.TextOrJSON())):
		a.unread = event
	case !content.Call:
		found := Glimpses(event)
		a.glimpses = append(a.glimpses, found...)
		return len(found) > 0
	}
	return a.unread != nil
}

// unreadIn returns a piece of a response that was neither read nor is known to hold no call, or nil.
func (a *audit) unreadIn(r *Reply) *value.Value {
	if r.Error != "" || r.isReported() {
		return nil
	}
	for _, glimpse := range a.glimpses {
		if !glimpse.IsAmong(r.Calls) {
			return glimpse.Place
		}
	}
	for i := range r.Turn {
		if stray := r.unreadPart(&r.Turn[i]); stray != nil {
			return stray
		}
	}
	return a.unread
}

func (r *Reply) unreadPart(piece *value.Value) *value.Value {
	switch {
	case !r.InMessages && !isKnownPart(piece):
		return piece
	case r.InMessages && UnknownPart(piece) != nil:
		return UnknownPart(piece)
	case r.InFragments && Member(piece, "tool_calls", "function_call") != nil:
		piece = piece.Without("tool_calls", "function_call") // which have been joined
	}
	return Unaccounted(piece, r.Calls)
}
