package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type runeRange struct{ first, last rune }

// runeSet is the characters of a class.
type runeSet []runeRange

// ECMAScript's own classes, which differ from those of both engines.
var (
	everything     = runeSet{{0, unicode.MaxRune}}
	digits         = runeSet{{'0', '9'}}
	wordCharacters = runeSet{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineEnds       = runeSet{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	spaces         = runeSet{
		{'\t', '\r'}, {' ', ' '}, {0xa0, 0xa0}, {0x1680, 0x1680}, {0x2000, 0x200a}, {0x2028, 0x2029},
		{0x202f, 0x202f}, {0x205f, 0x205f}, {0x3000, 0x3000}, {0xfeff, 0xfeff},
	}
)

// unicodeProperty returns the characters of \p{name}, or nil.
func unicodeProperty(name string) runeSet {
	switch kind, named, _ := strings.Cut(name, "="); kind {
	case "Any":
		return everything
	case "ASCII":
		return runeSet{{0, unicode.MaxASCII}}
	case "Alphabetic", "Alpha":
		return setOf(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "Lowercase", "Lower":
		return setOf(unicode.Ll, unicode.Other_Lowercase)
	case "Uppercase", "Upper":
		return setOf(unicode.Lu, unicode.Other_Uppercase)
	case "Script", "sc":
		return setOf(unicode.Scripts[named])
	case "General_Category", "gc":
		name = named
	}
	category := cmp.Or(unicode.CategoryAliases[name], name)
	return setOf(cmp.Or(unicode.Categories[category], unicode.Properties[name], unicode.Scripts[name]))
}

func setOf(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(first, last, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		if table == nil {
			return nil
		}
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return set.merged()
}

// merged returns the set in order, with no ranges that touch.
func (s runeSet) merged() runeSet {
	var out runeSet
	byFirst := func(a, b runeRange) int { return cmp.Compare(a.first, b.first) }
	for _, r := range slices.SortedFunc(slices.Values(s), byFirst) {
		if n := len(out); n > 0 && r.first <= out[n-1].last+1 {
			out[n-1].last = max(out[n-1].last, r.last)
		} else {
			out = append(out, r)
		}
	}
	return out
}

// complement needs a merged set.
func (s runeSet) complement() runeSet {
	var out runeSet
	next := rune(0)
	for _, r := range s {
		if r.first > next {
			out = append(out, runeRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	if next <= unicode.MaxRune {
		out = append(out, runeRange{next, unicode.MaxRune})
	}
	return out
}

func (s runeSet) write(out *strings.Builder, negated bool) {
	if len(s) == 0 { // RE2 has no [] or [^]
		s, negated = everything, !negated
	}
	out.WriteByte('[')
	if negated {
		out.WriteByte('^')
	}
	for _, r := range s {
		writeLiteral(out, r.first)
		if r.last > r.first {
			out.WriteByte('-')
			writeLiteral(out, r.last)
		}
	}
	out.WriteByte(']')
}

func writeLiteral(out *strings.Builder, r rune) {
	if isAlphanumeric(r) {
		out.WriteRune(r)
	} else {
		out.WriteString(`\x{` + strconv.FormatInt(int64(r), 16) + `}`)
	}
}

func isAlphanumeric(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
