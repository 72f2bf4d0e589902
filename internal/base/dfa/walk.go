package dfa

import (
	"regexp/syntax"
	"slices"
)

// edge stands for what is before a text, and after it.
const edge = -1

func standInFor(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}

// walker follows a program's instructions.
type walker struct {
	program    *syntax.Prog
	isAnchored bool
	// visited has, for each instruction, the last of the walks that came by it.
	visited []int
	walks   int
	threads []uint32
}

func newWalker(program *syntax.Prog) walker {
	return walker{
		program:    program,
		isAnchored: program.StartCond()&syntax.EmptyBeginText != 0,
		visited:    make([]int, len(program.Inst)),
	}
}

// walk takes a state's threads, and a new one, past the next character, unless one is a match before it. The threads
// that it returns last until the next walk.
func (w *walker) walk(from state, next rune) (threads []uint32, isMatch bool) {
	w.walks++
	w.threads = w.threads[:0]
	place := syntax.EmptyOpContext(from.previous, next)
	reaches := func(thread uint32) bool { return w.reachesMatch(thread, place, next) }
	isMatch = reaches(uint32(w.program.Start)) || slices.ContainsFunc(from.threads, reaches)
	slices.Sort(w.threads)
	return slices.Compact(w.threads), isMatch
}

func (w *walker) reachesMatch(at uint32, place syntax.EmptyOp, next rune) bool {
	if w.visited[at] == w.walks {
		return false
	}
	w.visited[at] = w.walks
	instruction := &w.program.Inst[at]
	switch instruction.Op {
	case syntax.InstMatch:
		return true
	case syntax.InstFail:
		return false
	case syntax.InstAlt, syntax.InstAltMatch:
		return w.reachesMatch(instruction.Out, place, next) || w.reachesMatch(instruction.Arg, place, next)
	case syntax.InstEmptyWidth:
		return syntax.EmptyOp(instruction.Arg)&^place == 0 && w.reachesMatch(instruction.Out, place, next)
	case syntax.InstCapture, syntax.InstNop:
		return w.reachesMatch(instruction.Out, place, next)
	}
	if instruction.MatchRune(next) {
		w.threads = append(w.threads, instruction.Out)
	}
	return false
}
