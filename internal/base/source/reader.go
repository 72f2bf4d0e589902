package source

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// Reader takes typed parts from one file. It collects every fault instead of stopping at the first.
type Reader struct {
	File   *File
	Faults *Errors
}

// Spot returns the place of v.
func (r *Reader) Spot(v *value.Value) Spot { return Spot{File: r.File, Offset: v.Offset} }

// Fail reports a fault at v.
func (r *Reader) Fail(v *value.Value, format string, args ...any) {
	if !r.Faults.Full() {
		*r.Faults = append(*r.Faults, r.Spot(v).Errorf(format, args...))
	}
}

// WrongType reports that v is not what is wanted.
func (r *Reader) WrongType(v *value.Value, want string) {
	subject := "this entry"
	if v.Key != "" {
		subject = "`" + v.Key + "`"
	}
	r.Fail(v, "%s is %s; make it %s", subject, v.Brief(), want)
}

// Section reports whether v is a mapping, and reports its keys that are not among those.
func (r *Reader) Section(v *value.Value, name string, keys []string) bool {
	if !v.Is(value.Object) {
		r.WrongType(v, "a mapping with keys among "+strings.Join(keys, ", "))
		return false
	}
	for i := range v.Kids {
		// An x- key is the user's own, for YAML anchors or other tools.
		if key := v.Kids[i].Key; !slices.Contains(keys, key) && !strings.HasPrefix(key, "x-") && key != "$schema" {
			remedy := suggest.HintOrList(key, keys)
			if !v.Kids[i].Given() && suggest.Nearest(key, keys) == "" {
				remedy = "; within braces, put a text that holds a comma in quotes"
			}
			r.Fail(&v.Kids[i], "unknown key %q in this %s%s", key, name, remedy)
		}
	}
	return true
}

// Need returns a member that must be given, and reports it where it is not.
func (r *Reader) Need(v *value.Value, key, what string) *value.Value {
	if !v.Get(key).Given() {
		r.Fail(v, "this %s has no `%s`; add one", what, key)
		return nil
	}
	return v.Get(key)
}

// Text returns any scalar as it was typed.
func (r *Reader) Text(v *value.Value) string {
	if !v.Given() {
		return ""
	}
	if v.Kind >= value.Array {
		r.WrongType(v, "text (in quotes, if it starts with a bracket or holds \": \")")
		return ""
	}
	return v.Text
}

// Flag returns a boolean.
func (r *Reader) Flag(v *value.Value, fallback bool) bool {
	if !v.Given() {
		return fallback
	}
	if v.Kind != value.Bool {
		r.WrongType(v, "true or false")
	}
	return v.True()
}

// Count returns a whole number.
func (r *Reader) Count(v *value.Value, least, fallback int) int {
	if !v.Given() {
		return fallback
	}
	n, ok := v.Int()
	if !ok || n < least {
		r.WrongType(v, fmt.Sprintf("a whole number of %d or more", least))
	}
	return n
}

// Duration returns a duration.
func (r *Reader) Duration(v *value.Value, fallback time.Duration) time.Duration {
	if !v.Given() {
		return fallback
	}
	d, err := time.ParseDuration(v.Text)
	if err != nil || d < 0 {
		r.WrongType(v, "a duration with its unit, such as 500ms, 2s or 1m")
	}
	return d
}

// Choice returns one of a few words.
func (r *Reader) Choice(v *value.Value, choices []string, fallback string) string {
	if !v.Given() {
		return fallback
	}
	if !slices.Contains(choices, v.Str()) {
		r.Fail(v, "`%s` is %s%s", v.Key, v.Brief(), suggest.HintOrList(v.Str(), choices))
		return fallback
	}
	return v.Text
}

// List returns a list's elements.
func (r *Reader) List(v *value.Value) []value.Value {
	if v.Given() && v.Kind != value.Array {
		r.WrongType(v, "a list")
	}
	return v.Items()
}

// OneOrMore returns a list's elements, or else the value alone.
func OneOrMore(v *value.Value) []value.Value {
	if v.Given() && v.Kind != value.Array {
		return []value.Value{*v}
	}
	return v.Items()
}

// Texts is Text for one or more.
func (r *Reader) Texts(v *value.Value) []string {
	texts := []string{}
	for _, item := range OneOrMore(v) {
		texts = append(texts, r.Text(&item))
	}
	return texts
}

// Mapping returns v if it is a mapping, and nil if it is not given or is reported as something else.
func (r *Reader) Mapping(v *value.Value) *value.Value {
	if !v.Is(value.Object) {
		if v.Given() {
			r.WrongType(v, "a mapping")
		}
		return nil
	}
	return v
}
