package schema

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// program is a pattern that needs backtracking. No library counts its steps, and a clock would let
// the machine's load decide a verdict.
type program struct {
	instructions     []instruction
	start, registers int
}

type operation uint8

const (
	opAccept    operation = iota
	opCharacter           // one of set
	opRun                 // least to most of set, greedily
	opEither              // next, or else other
	opAnchor              // ^, z, b or B
	opLook                // other must match here, or must not
	opMark                // notes the position in a register
	opCapture             // closes the group whose mark is in a register
	opRepeated            // what a group captured
	opEnter               // zeroes a loop's count
	opLoop                // chooses between its body, other, and next
	opBody                // starts a round
	opRound               // ends one
)

// A group has three registers: its mark, start and end. A loop has two: its count, and where its round began.
type instruction struct {
	operation
	set                           runeSet
	negated, fold, backward, lazy bool
	anchor                        byte
	next, other, register         int
	least, most                   int
	// inner are the registers of the groups in a loop's body.
	inner []int
}

// piece adds a part's instructions before next, and returns the first. A lookbehind reads backward.
type piece func(next int, backward bool) int

// assembler reads the plain syntax that translatePattern writes.
type assembler struct {
	translator
	program
	captures []int
	fold     bool
}

func assemble(plain string) (*program, error) {
	a := &assembler{translator: translator{rest: plain}}
	whole := a.alternatives()
	if a.err == nil && a.rest != "" {
		return nil, errors.New("a ) closes no group")
	} else if a.err != nil {
		return nil, a.err
	}
	a.start = whole(a.add(instruction{operation: opAccept}), false)
	return &a.program, nil
}

func (a *assembler) add(in instruction) int {
	a.instructions = append(a.instructions, in)
	return len(a.instructions) - 1
}

func (a *assembler) single(in instruction) piece {
	return func(next int, backward bool) int {
		in.next, in.backward = next, backward
		return a.add(in)
	}
}

func (a *assembler) reserve(count int) int {
	a.registers += count
	return a.registers - count
}

func (a *assembler) alternatives() piece {
	var parts []piece
	for a.err == nil && a.rest != "" && a.rest[0] != '|' && a.rest[0] != ')' {
		if a.take("(?i)") {
			a.fold = true
		} else {
			parts = append(parts, a.quantified())
		}
	}
	sequence := func(next int, backward bool) int {
		for i := range parts {
			if !backward {
				i = len(parts) - 1 - i
			}
			next = parts[i](next, backward)
		}
		return next
	}
	if !a.take("|") {
		return sequence
	}
	others := a.alternatives()
	return func(next int, backward bool) int {
		return a.add(instruction{operation: opEither, next: sequence(next, backward), other: others(next, backward)})
	}
}

func (a *assembler) quantified() piece {
	groupsBefore := len(a.captures)
	atom, loop := a.atom()
	loop.most = math.MaxInt32
	switch {
	case a.take("*"):
	case a.take("+"):
		loop.least = 1
	case a.take("?"):
		loop.most = 1
	case a.take("{"):
		from, to, isRange := strings.Cut(a.until("}"), ",")
		loop.least, _ = strconv.Atoi(from)
		if !isRange {
			loop.most = loop.least
		} else if to != "" {
			loop.most, _ = strconv.Atoi(to)
		}
	default:
		return atom
	}
	if loop.least > loop.most {
		a.fail("a repeat's counts are out of order")
	}
	loop.lazy = a.take("?")
	loop.inner = a.captures[groupsBefore:]
	loop.register = a.reserve(2)
	as := func(op operation, next int) int {
		in := loop
		in.operation, in.next = op, next
		return a.add(in)
	}
	return func(next int, backward bool) int {
		if loop.set != nil && !loop.lazy && !backward {
			return as(opRun, next)
		}
		choice := as(opLoop, next)
		body := as(opBody, atom(as(opRound, choice), backward))
		a.instructions[choice].other = body
		return as(opEnter, choice)
	}
}

// atom also returns its instruction, if it is one character.
func (a *assembler) atom() (piece, instruction) {
	in := instruction{operation: opCharacter, fold: a.fold}
	switch {
	case a.take("("):
		return a.group(), instruction{}
	case a.take("^"):
		in.operation, in.anchor = opAnchor, '^'
	case strings.IndexByte("*+?{", a.rest[0]) >= 0:
		a.fail("a repeat follows nothing that it can repeat")
	case a.take("["):
		for in.negated = a.take("^"); !a.take("]"); {
			first := a.literal()
			in.set = append(in.set, runeRange{first, first})
			if a.take("-") {
				in.set[len(in.set)-1].last = a.literal()
			}
		}
	case strings.HasPrefix(a.rest, `\x`) || !a.take(`\`):
		r := a.literal()
		in.set = runeSet{{r, r}}
	case a.rest[0] > '9':
		in.operation, in.anchor = opAnchor, byte(a.next())
	default:
		digits, _, _ := strings.Cut(a.rest, ")")
		group, _ := strconv.Atoi(digits)
		a.take(digits)
		in.operation, in.register = opRepeated, a.captures[group-1]
	}
	return a.single(in), in
}

func (a *assembler) literal() rune {
	if a.take(`\x{`) {
		return a.codePoint(a.until("}"))
	}
	return a.next()
}

func (a *assembler) group() piece {
	defer func(outer bool) { a.fold = outer }(a.fold)
	inside := func() piece {
		body := a.alternatives()
		if !a.take(")") {
			a.fail("a closing ) is missing")
		}
		return body
	}
	for _, kind := range [...]string{"?=", "?!", "?<=", "?<!"} {
		if a.take(kind) {
			body := inside()
			return func(next int, _ bool) int {
				other := body(a.add(instruction{operation: opAccept}), kind[1] == '<')
				negated := strings.HasSuffix(kind, "!")
				return a.add(instruction{operation: opLook, negated: negated, next: next, other: other})
			}
		}
	}
	if folds := a.take("?i:"); folds || a.take("?:") {
		a.fold = a.fold || folds
		return inside()
	}
	register := a.reserve(3)
	a.captures = append(a.captures, register)
	body := inside()
	return func(next int, backward bool) int {
		closing := a.add(instruction{operation: opCapture, register: register, next: next})
		return a.add(instruction{operation: opMark, register: register, next: body(closing, backward)})
	}
}
