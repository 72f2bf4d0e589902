package schema

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// matcher runs a program on one text.
type matcher struct {
	*program
	text      string
	registers []int
	stack     []frame
	// left are the steps that may still be taken.
	left int
}

// frame is a way that is still to be tried: an instruction, at each position from one down to another.
// With an instruction below 0, it restores the register `to` to `from` instead.
type frame struct{ instruction, from, to int32 }

// frameSteps is the price of a frame, so that the steps bound memory too.
const frameSteps = 8

// search returns the steps that are left of those allowed. Below 0, its answer does not count.
func (p *program) search(text string, allowed int) (matched bool, left int) {
	m := matcher{program: p, text: text, registers: make([]int, p.registers), left: allowed - p.registers}
	for at := range text + "." {
		if m.left < 0 || m.run(p.start, at) {
			return m.left >= 0, m.left
		}
	}
	return false, m.left
}

func (m *matcher) push(instruction, from, to int) {
	m.stack = append(m.stack, frame{int32(instruction), int32(from), int32(to)})
	m.left = m.left - frameSteps
}

func (m *matcher) set(register, n int) {
	if m.registers[register] != n {
		m.push(-1, m.registers[register], register)
		m.registers[register] = n
	}
}

// run matches from an instruction on. It leaves the registers as they were unless it succeeds.
func (m *matcher) run(next, at int) bool {
	for base := len(m.stack); m.left >= 0; m.left-- {
		in := &m.instructions[next]
		if in.operation == opAccept {
			// Nothing backtracks into a lookaround, though its captures can be undone.
			m.left -= len(m.stack) - base
			captures := slices.DeleteFunc(m.stack[base:], func(f frame) bool { return f.instruction >= 0 })
			m.stack = m.stack[:base+len(captures)]
			return true
		}
		var ok bool
		next, at, ok = m.step(in, at)
		if !ok {
			next, at, ok = m.retreat(base)
			if !ok {
				return false
			}
		}
	}
	return false
}

// retreat returns the latest way that is still to be tried.
func (m *matcher) retreat(base int) (next, at int, found bool) {
	for m.left--; len(m.stack) > base; {
		top := &m.stack[len(m.stack)-1]
		f := *top
		if f.instruction >= 0 && f.from > f.to {
			_, width := utf8.DecodeLastRuneInString(m.text[:f.from])
			top.from -= int32(width)
		} else {
			m.stack = m.stack[:len(m.stack)-1]
		}
		if f.instruction >= 0 {
			return int(f.instruction), int(f.from), true
		}
		m.registers[f.to] = int(f.from)
	}
	return 0, 0, false
}

func (m *matcher) step(in *instruction, at int) (next, after int, ok bool) {
	registers := m.registers[in.register:]
	switch in.operation {
	case opCharacter:
		at, ok = m.character(in, at)
		return in.next, at, ok
	case opRun:
		return m.longestRun(in, at)
	case opEither:
		m.push(in.other, at, at)
	case opAnchor:
		return in.next, at, m.anchored(in.anchor, at)
	case opLook:
		return in.next, at, m.run(in.other, at) != in.negated
	case opMark:
		m.set(in.register, at)
	case opCapture:
		m.set(in.register+1, min(at, registers[0]))
		m.set(in.register+2, max(at, registers[0]))
	case opRepeated:
		return m.repeated(in, m.text[registers[1]:registers[2]], at)
	case opEnter:
		m.set(in.register, 0)
	case opLoop:
		switch count := registers[0]; {
		case count < in.least:
			return in.other, at, true
		case count < in.most && in.lazy:
			m.push(in.other, at, at)
		case count < in.most:
			m.push(in.next, at, at)
			return in.other, at, true
		}
	case opBody:
		m.set(in.register+1, at)
		for _, group := range in.inner { // each round starts with empty groups
			m.left--
			m.set(group+2, m.registers[group+1])
		}
	case opRound:
		if at == registers[1] && registers[0] >= in.least {
			return 0, 0, false // an empty round would repeat for ever
		}
		m.set(in.register, registers[0]+1)
	}
	return in.next, at, true
}

func (m *matcher) longestRun(in *instruction, at int) (next, after int, ok bool) {
	count, shortest := 0, at
	for ; count < in.most; count++ {
		further, ok := m.character(in, at)
		if !ok {
			break
		}
		at = further
		if count < in.least {
			shortest = at
		}
	}
	m.left -= count
	if count > in.least {
		_, width := utf8.DecodeLastRuneInString(m.text[:at])
		m.push(in.next, at-width, shortest)
	}
	return in.next, at, count >= in.least
}

func (m *matcher) character(in *instruction, at int) (after int, ok bool) {
	r, width := utf8.DecodeRuneInString(m.text[at:])
	if in.backward {
		r, width = utf8.DecodeLastRuneInString(m.text[:at])
		width = -width
	}
	has := in.set.has(r)
	if in.fold {
		for other := unicode.SimpleFold(r); !has && other != r; other = unicode.SimpleFold(other) {
			has = in.set.has(other)
		}
	}
	return at + width, width != 0 && has != in.negated
}

func (m *matcher) anchored(anchor byte, at int) bool {
	switch anchor {
	case '^':
		return at == 0
	case 'z':
		return at == len(m.text)
	}
	inWord := func(i int) bool { return i >= 0 && i < len(m.text) && wordCharacters.has(rune(m.text[i])) }
	return (inWord(at-1) != inWord(at)) == (anchor == 'b')
}

func (m *matcher) repeated(in *instruction, captured string, at int) (next, after int, ok bool) {
	after = at + len(captured)
	if in.backward {
		after = at - len(captured)
	}
	if after < 0 || after > len(m.text) {
		return 0, 0, false
	}
	m.left -= len(captured) / bytesPerStep
	here := m.text[min(at, after):max(at, after)]
	return in.next, after, here == captured || in.fold && strings.EqualFold(here, captured)
}

// has needs a merged set.
func (s runeSet) has(r rune) bool {
	for len(s) > 0 {
		switch middle := len(s) / 2; {
		case r < s[middle].first:
			s = s[:middle]
		case r > s[middle].last:
			s = s[middle+1:]
		default:
			return true
		}
	}
	return false
}
