package volatile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

// Alias is an id that was one value when recorded and is another now.
type Alias struct {
	Field         string
	Recorded, Now *value.Value
}

// Aliases pairs the volatile values of a recorded result with those of today's.
func (m Set) Aliases(recorded, now *value.Value) []Alias {
	return m.aliases(nil, nil, recorded, now)
}

func (m Set) aliases(found []Alias, path []string, recorded, now *value.Value) []Alias {
	if !recorded.Given() || !now.Given() {
		return found
	}
	if recorded.Kind < value.Array && m.exempts(path) && !value.Equal(recorded, now) {
		return append(found, Alias{path[len(path)-1], recorded, now})
	}
	for i := range recorded.Kids {
		if kid := &recorded.Kids[i]; recorded.Kind == value.Object {
			found = m.aliases(found, append(slices.Clip(path), kid.Key), kid, now.Get(kid.Key))
		} else {
			found = m.aliases(found, path, kid, now.At(i))
		}
	}
	return found
}

// Translate returns v with each recorded id replaced by today's or, going back, the reverse.
// A number could be anything, so it is replaced only under a name like the id's own.
func Translate(v *value.Value, aliases []Alias, back bool) *value.Value {
	if v == nil || len(aliases) == 0 {
		return v
	}
	return translate(v, "", aliases, back)
}

// alike takes id, booking_id and booking_ids for one another.
func alike(name, other string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "s")
	other = strings.TrimSuffix(strings.ToLower(other), "s")
	return name != "" && (strings.HasSuffix(name, other) || strings.HasSuffix(other, name))
}

func translate(v *value.Value, name string, aliases []Alias, back bool) *value.Value {
	for _, alias := range aliases {
		from, to := alias.ends(back)
		if value.Equal(v, from) && (v.Kind == value.String || alike(name, alias.Field)) {
			return new(to.Named(v.Key))
		}
	}
	translated := *v
	if v.Kind == value.String {
		translated.Text = within(v.Text, aliases, back)
	}
	translated.Kids = slices.Clone(v.Kids)
	for i := range v.Kids {
		translated.Kids[i] = *translate(&v.Kids[i], cmp.Or(v.Kids[i].Key, name), aliases, back)
	}
	return &translated
}

// Distinctive is the length from which an id is also known within a text.
const Distinctive = 6

func (a Alias) ends(back bool) (from, to *value.Value) {
	if back {
		return a.Now, a.Recorded
	}
	return a.Recorded, a.Now
}

// within translates the ids that stand in a longer text, as a folder does in a path. Part of a word is no id.
func within(text string, aliases []Alias, back bool) string {
	for _, alias := range aliases {
		from, to := alias.ends(back)
		if from.Kind != value.String || len(from.Text) < Distinctive {
			continue
		}
		parts := strings.Split(text, from.Text)
		for i := 1; i < len(parts); i++ {
			before, after := strings.Join(parts[:i], from.Text), strings.Join(parts[i:], from.Text)
			if !isOneWord(before, from.Text) && !isOneWord(from.Text, after) {
				return within(before, aliases, back) + to.Text + within(after, aliases, back)
			}
		}
	}
	return text
}

func isOneWord(start, end string) bool {
	isPart := func(b byte) bool { return b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))) }
	return start != "" && end != "" && isPart(start[len(start)-1]) && isPart(end[0])
}

// Matches pairs, in order, what each pattern matches in two values that are otherwise the same.
func (m Set) Matches(recorded, now *value.Value) (aliases []Alias) {
	for _, pattern := range m.patterns {
		old, fresh := matchesIn(Set{}.Mask(recorded), pattern), matchesIn(Set{}.Mask(now), pattern)
		for i := 0; i < len(old) && len(old) == len(fresh); i++ {
			if old[i] != fresh[i] && old[i] != "" {
				aliases = append(aliases, Alias{Recorded: value.NewString(old[i]), Now: value.NewString(fresh[i])})
			}
		}
	}
	return aliases
}

func matchesIn(v *value.Value, pattern *regexp.Regexp) []string {
	found := pattern.FindAllString(v.Str(), -1)
	for i := range v.Kids {
		found = append(found, matchesIn(&v.Kids[i], pattern)...)
	}
	return found
}
