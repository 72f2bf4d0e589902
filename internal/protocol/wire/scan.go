package wire

import (
	"iter"
	"strings"
)

// stringEnd returns the offset after the JSON string that opens at start, or the text's length.
func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// Nesting follows the brackets of JSON that may come in pieces. It checks no grammar.
type Nesting struct {
	// Closed says that the outermost bracket has closed.
	Closed bool

	depth             int
	inString, escaped bool
}

// Feed reads until the outermost bracket closes, and returns how many bytes that took.
func (n *Nesting) Feed(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case n.Closed:
			return i
		case n.escaped:
			n.escaped = false
		case n.inString:
			n.escaped, n.inString = c == '\\', c != '"'
		case c == '"':
			n.inString = true
		case c == '{' || c == '[':
			n.depth++
		case c == '}' || c == ']':
			n.depth--
			n.Closed = n.depth <= 0
		}
	}
	return len(text)
}

// objectsIn yields what looks like a top-level JSON object among prose, whole or broken. It reads
// each byte a bounded number of times, however many objects are left open.
func objectsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start := strings.IndexByte(text, '{')
			if start < 0 {
				return
			}
			text = text[start:]
			if !opensObject(text) {
				text = text[1:]
				continue
			}
			end, _ := objectEnd(text)
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}

// opensObject tells an object, even one in Python's quotes, from a brace in prose.
func opensObject(text string) bool {
	rest, found := strings.CutPrefix(text, "{")
	if !found {
		return false
	}
	rest = SkipSpace(rest)
	return rest != "" && (rest[0] == '"' || rest[0] == '\'')
}

// objectEnd returns where the object that opens the text closes, or else where it breaks off: at
// the first sign that what follows is no longer part of it.
func objectEnd(text string) (end int, closed bool) {
	open := append(make([]byte, 0, 16), '{')
	last, beforeLast := byte('{'), byte(0)
	for i := 1; i < len(text); i++ {
		c := text[i]
		switch c {
		case ' ', '\t', '\r', '\n':
			continue
		case '"':
			after := stringEnd(text, i)
			if rest := SkipSpace(text[after:]); rest != "" && !strings.Contains(":,}]", rest[:1]) {
				// A string that was left open ends at the first quote of the next object.
				inside := strings.TrimRight(text[:after-1], jsonSpace)
				if strings.HasSuffix(inside, "{") &&
					len(inside) > i {
					return len(inside) - 1, false
				}
				return after, false
			}
			i = after - 1
		case '{', '[':
			afterKey := last == ':' && (beforeLast == '"' || beforeLast == '\'')
			inArray := open[len(open)-1] == '[' && (last == '[' || last == ',')
			if !afterKey && !inArray {
				return i, false
			}
			open = append(open, c)
		case '}', ']':
			open = open[:len(open)-1]
			if len(open) == 0 {
				return i + 1, true
			}
		}
		last, beforeLast = c, last
	}
	return len(text), false
}

// sniff finds a key in JSON that may be broken, and returns its value if that is a whole name.
func sniff(text, key string) (name string, found bool) {
	isQuote := func(c byte) bool { return c == '"' || c == '\'' }
	for {
		before, after, more := strings.Cut(text, key)
		text = after
		if !more {
			return "", false
		}
		if before == "" || after == "" || !isQuote(before[len(before)-1]) || !isQuote(after[0]) {
			continue
		}
		rest, isKey := strings.CutPrefix(SkipSpace(after[1:]), ":")
		if !isKey {
			continue
		}
		rest = SkipSpace(rest)
		if rest != "" && isQuote(rest[0]) {
			if name, tail := cutName(rest[1:]); strings.HasPrefix(tail, rest[:1]) {
				return name, true
			}
		}
		return "", true
	}
}

// cutName splits a text after the tool's name that it starts with, if any.
func cutName(text string) (name, rest string) {
	end := 0
	for end < len(text) && (isNameRune(rune(text[end])) || text[end] == '.') {
		end++
	}
	return text[:end], text[end:]
}

// isNameRune reports whether every provider allows the character in a tool's name.
func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}
