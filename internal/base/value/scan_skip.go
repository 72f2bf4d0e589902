package value

import "strings"

// failed stands for an offset where a text is not JSON. Each function of the scanner takes the offset at which its
// part starts, and returns that of its end, or this.
const failed = -1

// byteAt gives 0 outside the text.
func byteAt(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

var isSpace = [256]bool{' ': true, '\n': true, '\r': true, '\t': true}

func skipSpace(text string, at int) (end int) {
	for uint(at) < uint(len(text)) && isSpace[text[at]] {
		at++
	}
	return at
}

// closerOf returns the bracket that closes one. In ASCII it stands two further, for both kinds.
func closerOf(opening byte) byte { return opening + 2 }

// skip checks a value, and builds nothing.
func skip(text string, at, depth int) (end int) {
	switch byteAt(text, at) {
	case '"':
		return skipString(text, at)
	case '{', '[':
		return skipContainer(text, at, depth)
	case 't':
		return skipWord(text, at, "true")
	case 'f':
		return skipWord(text, at, "false")
	case 'n':
		return skipWord(text, at, "null")
	}
	return skipNumber(text, at)
}

func skipContainer(text string, at, depth int) (end int) {
	const deepest = 10_000 // the library's own limit
	if depth >= deepest {
		return failed
	}
	closer := closerOf(text[at])
	at = skipSpace(text, at+1)
	if byteAt(text, at) == closer {
		return at + 1
	}
	for {
		if closer == '}' {
			at = skipKey(text, at)
		}
		at = skipSpace(text, skip(text, at, depth+1))
		switch byteAt(text, at) {
		case ',':
			at = skipSpace(text, at+1)
		case closer:
			return at + 1
		default:
			return failed
		}
	}
}

func skipKey(text string, at int) (end int) {
	if byteAt(text, at) != '"' {
		return failed
	}
	return skipColon(text, skipString(text, at))
}

// skipColon passes the white space around it too.
func skipColon(text string, at int) (end int) {
	at = skipSpace(text, at)
	if byteAt(text, at) != ':' {
		return failed
	}
	return skipSpace(text, at+1)
}

func skipWord(text string, at int, word string) (end int) {
	if !strings.HasPrefix(text[at:], word) {
		return failed
	}
	return at + len(word)
}

func skipNumber(text string, at int) (end int) {
	if byteAt(text, at) == '-' {
		at++
	}
	if byteAt(text, at) == '0' {
		at++
	} else {
		at = skipDigits(text, at)
	}
	if byteAt(text, at) == '.' {
		at = skipDigits(text, at+1)
	}
	if c := byteAt(text, at); c != 'e' && c != 'E' {
		return at
	}
	if sign := byteAt(text, at+1); sign == '+' || sign == '-' {
		at++
	}
	return skipDigits(text, at+1)
}

// skipDigits needs at least one.
func skipDigits(text string, at int) (end int) {
	end = at
	for byteAt(text, end)-'0' <= 9 {
		end++
	}
	if end == at {
		return failed
	}
	return end
}
