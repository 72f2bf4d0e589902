package value

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

type encoding struct{ sortMembers, canonicalNumbers bool }

// JSON returns compact JSON, with members and numbers as they were written. Absent is null.
func (v *Value) JSON() string { return encoding{}.text(v) }

// TextOrJSON returns Text, and encodes only a value that has none.
func (v *Value) TextOrJSON() string {
	if v.Text != "" {
		return v.Text
	}
	return v.JSON()
}

// AppendJSON appends what JSON returns.
func (v *Value) AppendJSON(out []byte) []byte { return encoding{}.append(out, v) }

// Sorted returns compact JSON with members in key order.
func (v *Value) Sorted() string { return encoding{sortMembers: true}.text(v) }

// Canonical returns the one text that all Equal values share.
func (v *Value) Canonical() string { return encoding{true, true}.text(v) }

// Fingerprint returns a short hash that all Equal values share.
func (v *Value) Fingerprint() string { return Hash(v.Canonical()) }

// Hash returns a short, stable hash of a text.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// MarshalJSON lets a Value be a field of a struct that is encoded.
func (v *Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// Quote returns a text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func Quote(text string) string { return string(appendQuoted(nil, text)) }

func appendQuoted(out []byte, text string) []byte {
	if end, seen := plainRun(text, 0); end == len(text) && seen&highBits == 0 {
		return append(append(append(out, '"'), text...), '"')
	}
	out, _ = jsontext.AppendQuote(out, text) // its only error is the invalid UTF-8 that it replaces
	return out
}

func (e encoding) text(v *Value) string {
	const usualBytes = 512 // which then stay on the stack
	return string(e.append(make([]byte, 0, usualBytes), v))
}

func (e encoding) append(out []byte, v *Value) []byte {
	switch {
	case !v.Given():
		return append(out, "null"...)
	case v.Kind == String:
		return appendQuoted(out, v.Text)
	case v.Kind == Number && e.canonicalNumbers:
		return append(out, CanonicalNumber(v.Text)...)
	case v.Kind < Array:
		return append(out, v.Text...)
	}
	kids := v.Kids
	if v.Kind == Object && e.sortMembers {
		kids = sortedMembers(kids)
	}
	out = append(out, brackets(v)[0])
	for i := range kids {
		if i > 0 {
			out = append(out, ',')
		}
		if v.Kind == Object {
			out = append(appendQuoted(out, kids[i].Key), ':')
		}
		out = e.append(out, &kids[i])
	}
	return append(out, brackets(v)[1])
}

// Indented returns JSON with one member or element to a line, down to that many levels.
// Anything deeper stays compact.
func (v *Value) Indented(levels int) string { return string(appendIndented(nil, v, "\n", levels)) }

func appendIndented(out []byte, v *Value, newline string, levels int) []byte {
	if levels == 0 || v == nil || len(v.Kids) == 0 {
		return encoding{}.append(out, v)
	}
	out = append(out, brackets(v)[0])
	inner := newline + "  "
	for i := range v.Kids {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, inner...)
		if v.Kind == Object {
			out = append(appendQuoted(out, v.Kids[i].Key), ": "...)
		}
		out = appendIndented(out, &v.Kids[i], inner, levels-1)
	}
	return append(append(out, newline...), brackets(v)[1])
}

func brackets(v *Value) string {
	if v.Kind == Object {
		return "{}"
	}
	return "[]"
}

func sortedMembers(members []Value) []Value {
	byKey := func(a, b Value) int { return strings.Compare(a.Key, b.Key) }
	if !slices.IsSortedFunc(members, byKey) {
		members = slices.Clone(members)
		slices.SortStableFunc(members, byKey)
	}
	return members
}

// Brief returns compact JSON that is cut short enough for a message.
func (v *Value) Brief() string { return Shorten(v.JSON(), 80) }

// Shorten cuts a text to that many characters, and marks the cut.
func Shorten(text string, characters int) string {
	for i := range text {
		characters--
		if characters < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// SortedMembers returns an object's members in key order. They must not be changed.
func (v *Value) SortedMembers() []Value { return sortedMembers(v.Members()) }
