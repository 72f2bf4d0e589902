package judge

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

// The matchers.
const (
	oneOf   = "$one_of"
	between = "$between"
	matches = "$matches"
)

// IsMatcher reports whether a wanted value is a mapping of matchers alone.
func IsMatcher(wanted *value.Value) bool {
	isLiteral := func(member value.Value) bool {
		return member.Key != oneOf && member.Key != between && member.Key != matches
	}
	return len(wanted.Members()) > 0 && !slices.ContainsFunc(wanted.Kids, isLiteral)
}

// CheckMatcher says what is wrong with one member of a matcher.
func CheckMatcher(m *value.Value) error {
	switch m.Key {
	case oneOf:
		if len(m.Items()) == 0 {
			return errors.New("make it a list of the values that will do")
		}
	case between:
		low, high := m.At(0), m.At(1)
		isBound := func(v *value.Value) bool { return !v.Given() || v.Kind == value.Number || v.Kind == value.String }
		if len(m.Items()) != 2 || !isBound(low) || !isBound(high) || !low.Given() && !high.Given() ||
			low.Given() && high.Given() && low.Kind != high.Kind {
			return errors.New("make it [least, most], both numbers or both texts, with null for an open end")
		} else if low.Given() && high.Given() &&
			order(low, high) > 0 {
			return errors.New("nothing lies between these, so put the least first")
		}
	case matches:
		if !m.Given() || m.Kind >= value.Array {
			return errors.New("make it a pattern, in quotes if it starts with a bracket")
		} else if _, err := pattern(m.Text); err != nil {
			return fmt.Errorf("%w; write the pattern in RE2 syntax", err)
		}
	}
	return nil
}

// satisfies reports whether a value, which may be absent, meets every member of a matcher.
func satisfies(v, matcher *value.Value) bool {
	return !slices.ContainsFunc(matcher.Kids, func(m value.Value) bool { return !meets(v, &m) })
}

func meets(v, m *value.Value) bool {
	switch {
	case m.Key == oneOf:
		return slices.ContainsFunc(m.Items(), func(option value.Value) bool { return Includes(v, &option) })
	case !v.Given():
		return false
	case m.Key == between:
		holds := func(bound *value.Value, outside int) bool {
			return !bound.Given() || bound.Kind == v.Kind && order(v, bound)*outside <= 0
		}
		return len(m.Items()) == 2 && holds(m.At(0), -1) && holds(m.At(1), 1)
	}
	text := v.Text
	if v.Kind >= value.Array {
		text = v.JSON()
	}
	compiled, err := pattern(m.Text)
	return err == nil && compiled.MatchString(text)
}

// order compares two numbers, or two texts: as instants if both are timestamps, and else by their characters.
func order(a, b *value.Value) int {
	if a.Kind == value.Number {
		return value.CompareNumbers(a.Text, b.Text)
	}
	first, firstErr := time.Parse(time.RFC3339, a.Text)
	second, secondErr := time.Parse(time.RFC3339, b.Text)
	if cmp.Or(firstErr, secondErr) == nil {
		return first.Compare(second)
	}
	return strings.Compare(a.Text, b.Text)
}

// patterns holds those of the suites that were loaded.
var patterns sync.Map

func pattern(text string) (*regexp.Regexp, error) {
	if known, ok := patterns.Load(text); ok {
		return known.(*regexp.Regexp), nil
	}
	compiled, err := regexp.Compile(text)
	if err == nil {
		patterns.Store(text, compiled)
	}
	return compiled, err
}

// wording says what a wanted value asks for.
func wording(wanted *value.Value) string {
	if !IsMatcher(wanted) {
		return wanted.Brief()
	}
	var parts []string
	for _, m := range wanted.Kids {
		parts = append(
			parts,
			map[string]string{oneOf: "to be one of ", between: "to be within ", matches: "to match "}[m.Key]+m.Brief(),
		)
	}
	return strings.Join(parts, " and ")
}
