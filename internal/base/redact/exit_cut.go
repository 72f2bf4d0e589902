package redact

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	ellipsis = "…"
	// shortestCut is the least of a secret's start that says something about it.
	shortestCut = 4
	// longestCut is more than any message keeps of a value.
	longestCut = 4096
)

// withoutCutSecrets conceals, before each ellipsis, what could be the start of a secret.
// The rest is gone, so it cannot be known whether it was one.
func (e *Exit) withoutCutSecrets(message string) string {
	if !strings.Contains(message, ellipsis) {
		return message
	}
	parts := strings.Split(message, ellipsis)
	for i, part := range parts[:len(parts)-1] {
		from := max(0, len(part)-longestCut)
		start := from + e.cutSecret(part[from:], escapeLayers)
		if len(part)-start >= shortestCut && !strings.HasSuffix(part, mark) {
			parts[i] = part[:start] + mark
		}
	}
	return strings.Join(parts, ellipsis)
}

// cutSecret returns where the longest end of a text begins that could start a secret, also under escapes.
func (e *Exit) cutSecret(text string, layers int) int {
	start := len(text)
	for _, secret := range e.whole.secrets {
		for n := min(len(secret), len(text)); n > len(text)-start; n-- {
			if strings.HasSuffix(text, secret[:n]) {
				start = len(text) - n
			}
		}
	}
	for _, b := range e.beginnings {
		start = min(start, b.in(text))
	}
	if layers == 0 {
		return start
	}
	for _, escaping := range [...]escaping{jsonEscaping, urlEscaping} {
		whole := withoutCutEscape(text, escaping)
		plain := escaping.undo(whole)
		if plain == text {
			continue
		}
		if at := e.cutSecret(plain, layers-1); at < len(plain) {
			start = min(start, escaping.locate(whole, []edit{{start: at, end: len(plain)}})[0].start)
		}
	}
	return start
}

// withoutCutEscape drops the first half of an escape at a text's end.
func withoutCutEscape(text string, e escaping) string {
	for at := 0; at < len(text); {
		_, width := e.next(text[at:])
		if text[at] == e.lead && width == 1 && len(text)-at < len(`\u0000`) {
			return text[:at]
		}
		at += width
	}
	return text
}

// beginning finds where a match of a pattern may have begun. Package regexp finds only whole matches.
type beginning struct{ program *syntax.Prog }

// attempt is a match in progress: its next instruction, and where in the text it began.
type attempt struct {
	next  uint32
	began int
}

// in returns the earliest offset from which the rest of the text could be continued to a match.
func (b beginning) in(text string) int {
	var attempts []attempt // the earliest first
	for at := 0; at < len(text); {
		r, width := utf8.DecodeRuneInString(text[at:])
		attempts = b.advance(append(attempts, attempt{uint32(b.program.Start), at}), r)
		at += width
	}
	if len(attempts) == 0 {
		return len(text)
	}
	return attempts[0].began
}

// advance returns the attempts that can take one more character. Anchors and boundaries are taken to hold.
func (b beginning) advance(attempts []attempt, r rune) (alive []attempt) {
	visited := make([]bool, len(b.program.Inst))
	var visit func(at uint32, began int)
	visit = func(at uint32, began int) {
		if visited[at] {
			return
		}
		visited[at] = true
		switch instruction := &b.program.Inst[at]; instruction.Op {
		case syntax.InstMatch, syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			visit(instruction.Out, began)
			visit(instruction.Arg, began)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			visit(instruction.Out, began)
		default:
			if instruction.MatchRune(r) {
				alive = append(alive, attempt{instruction.Out, began})
			}
		}
	}
	for _, a := range attempts {
		visit(a.next, a.began)
	}
	return alive
}
