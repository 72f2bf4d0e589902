package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// translator rewrites an ECMAScript pattern, read by code point, in a plain syntax on which RE2
// and our own matcher agree: each class is a list of ranges, and each literal is a letter, a digit or a
// \x{...}. It also takes what Python and Ruby schemas bring: (?i), (?P<name>...), \A, \Z and \z.
type translator struct {
	rest             string
	out              strings.Builder
	groups           int
	groupsByName     map[string]int
	hasBackreference bool
	err              error
}

// maxPatternLength bounds a pattern as written, and so the depth of its groups.
const maxPatternLength = 20_000

func translatePattern(source string) (plain string, hasBackreference bool, err error) {
	t := translator{rest: source}
	for t.rest != "" && t.err == nil {
		if len(source) > maxPatternLength || t.out.Len() > maxPatternSize/10 {
			return "", false, errors.New("it is past the limit on a pattern's size")
		}
		t.term()
	}
	return t.out.String(), t.hasBackreference, t.err
}

func (t *translator) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	if t.rest == "" {
		t.fail("it ends inside a class or an escape")
	}
	r, width := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[width:]
	return r
}

// until consumes a name and the mark that ends it.
func (t *translator) until(end string) string {
	name, rest, found := strings.Cut(t.rest, end)
	if !found {
		t.fail("a closing %s is missing", end)
	}
	t.rest = rest
	return name
}

func (t *translator) term() {
	switch r := t.next(); r {
	case '^', '|', ')', '*', '+', '?':
		t.out.WriteRune(r)
	case '$':
		t.out.WriteString(`\z`)
	case '.':
		lineEnds.write(&t.out, true)
	case '(':
		t.openGroup()
	case '[':
		t.class()
	case '{':
		t.repeatOrBrace()
	case '\\':
		t.escape()
	default:
		writeLiteral(&t.out, r)
	}
}

func (t *translator) openGroup() {
	t.out.WriteByte('(')
	for _, kind := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?i)", "?i:"} {
		if t.take(kind) {
			t.out.WriteString(kind)
			return
		}
	}
	t.groups++
	if t.take("?<") || t.take("?P<") {
		if t.groupsByName == nil {
			t.groupsByName = map[string]int{}
		}
		t.groupsByName[t.until(">")] = t.groups
	}
	if t.take("?") {
		t.fail("a group starts with an unknown (? form")
	}
}

// repeatOrBrace takes a brace that starts no {n}, {n,} or {n,m} for a literal, as browsers do.
func (t *translator) repeatOrBrace() {
	inside, rest, closed := strings.Cut(t.rest, "}")
	from, to, isRange := strings.Cut(inside, ",")
	least, fromErr := strconv.ParseUint(from, 10, 31)
	most, toErr := strconv.ParseUint(to, 10, 31)
	switch {
	case !closed || from == "" || strings.Trim(from+to, "0123456789") != "":
		writeLiteral(&t.out, '{')
		return
	case fromErr != nil || to != "" && toErr != nil:
		t.fail("a repeat count is too large")
	case to != "":
		fmt.Fprintf(&t.out, "{%d,%d}", least, most)
	case isRange:
		fmt.Fprintf(&t.out, "{%d,}", least)
	default:
		fmt.Fprintf(&t.out, "{%d}", least)
	}
	t.rest = rest
}

func (t *translator) escape() {
	number := t.rest[:len(t.rest)-len(strings.TrimLeft(t.rest, "0123456789"))]
	switch {
	case t.take("b"):
		t.out.WriteString(`\b`)
	case t.take("B"):
		t.out.WriteString(`\B`)
	case t.take("A"):
		t.out.WriteString(`^`)
	case t.take("Z"), t.take("z"):
		t.out.WriteString(`\z`)
	case t.take("k<"):
		t.backreference(t.groupsByName[t.until(">")])
	case number != "" && number[0] != '0':
		t.take(number)
		group, _ := strconv.Atoi(number)
		t.backreference(group)
	default:
		if set, negated, ok := t.classEscape(); ok {
			set.write(&t.out, negated)
		} else {
			writeLiteral(&t.out, t.characterEscape())
		}
	}
}

func (t *translator) backreference(group int) {
	if group == 0 || group > t.groups {
		t.fail("a backreference names no group before it")
	}
	t.hasBackreference = true
	fmt.Fprintf(&t.out, `(?:\%d)`, group)
}

// classEscape reads what follows a backslash, if that stands for a set of characters.
func (t *translator) classEscape() (set runeSet, negated, ok bool) {
	negated = t.rest != "" && t.rest[0] < 'a'
	switch {
	case t.take("d"), t.take("D"):
		return digits, negated, true
	case t.take("w"), t.take("W"):
		return wordCharacters, negated, true
	case t.take("s"), t.take("S"):
		return spaces, negated, true
	case t.take("p{"), t.take("P{"):
		name := t.until("}")
		set = unicodeProperty(name)
		if set == nil {
			t.fail("the Unicode property %s is not known", quoted(name))
		}
		return set, negated, true
	}
	return nil, false, false
}

// characterEscape reads what follows a backslash, as one character.
func (t *translator) characterEscape() rune {
	r := t.next()
	if i := strings.IndexRune("0btnvfr", r); i >= 0 {
		return rune("\x00\b\t\n\v\f\r"[i])
	}
	switch {
	case r == 'c':
		return t.next() % 32
	case r == 'x':
		return t.hexDigits(2)
	case r == 'u' && t.take("{"):
		return t.codePoint(t.until("}"))
	case r == 'u':
		return t.codeUnits()
	case isAlphanumeric(r):
		t.fail(`\%c is not a known escape`, r)
	}
	return r
}

// codeUnits reads the digits of a \uXXXX, and of the next one too if they are a surrogate pair.
func (t *translator) codeUnits() rune {
	first := t.hexDigits(4)
	before := t.rest
	if utf16.IsSurrogate(first) && !strings.HasPrefix(t.rest, `\u{`) && t.take(`\u`) {
		if r := utf16.DecodeRune(first, t.hexDigits(4)); r != unicode.ReplacementChar {
			return r
		}
	}
	t.rest = before
	return first
}

func (t *translator) hexDigits(count int) rune {
	if len(t.rest) < count {
		t.fail("an escape lacks some of its hexadecimal digits")
		return 0
	}
	hex := t.rest[:count]
	t.rest = t.rest[count:]
	return t.codePoint(hex)
}

func (t *translator) codePoint(hex string) rune {
	n, err := strconv.ParseUint(hex, 16, 32)
	if err != nil || n > unicode.MaxRune {
		t.fail("%s is not a code point in hexadecimal", quoted(hex))
		return 0
	}
	return rune(n)
}

func (t *translator) class() {
	negated := t.take("^")
	var set runeSet
	for t.err == nil && !t.take("]") {
		atom, isCharacter := t.classAtom()
		if isCharacter && !strings.HasPrefix(t.rest, "-]") && t.take("-") {
			last, isRange := t.classAtom()
			switch {
			case !isRange: // beside a set such as \d, the dash is a literal
				atom = append(append(atom, runeRange{'-', '-'}), last...)
			case last[0].first < atom[0].first:
				t.fail("a range in a class is out of order")
			default:
				atom[0].last = last[0].last
			}
		} else if !isCharacter && t.take("-") {
			set = append(set, runeRange{'-', '-'})
		}
		set = append(set, atom...)
		if len(set) > maxPatternLength {
			t.fail("a class is past the limit on a pattern's size")
		}
	}
	set.merged().write(&t.out, negated)
}

func (t *translator) classAtom() (set runeSet, isCharacter bool) {
	r := t.next()
	if r == '\\' {
		if set, negated, ok := t.classEscape(); ok && negated {
			return set.complement(), false
		} else if ok {
			return set, false
		}
		r = t.characterEscape()
	}
	return runeSet{{r, r}}, true
}
