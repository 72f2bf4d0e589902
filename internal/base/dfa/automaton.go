package dfa

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode/utf8"
)

// These keep an automaton to a few megabytes, whatever it reads.
const (
	mostStates     = 2000
	mostOtherSteps = 20_000
)

// automaton makes each state and each step when a text first needs it.
type automaton struct {
	start *state
	// onOthers has the next state for each otherStep.
	onOthers sync.Map

	// mutex guards the rest.
	mutex      sync.Mutex
	program    *syntax.Prog
	isAnchored bool
	states     map[string]*state
	otherSteps int
	// visited has, for each instruction, the last of the walks that came by it.
	visited []int
	walks   int
	waiting []*syntax.Inst
}

// otherStep is a step by a character outside ASCII.
type otherStep struct {
	from *state
	by   rune
}

func newAutomaton(expression string) *automaton {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		panic(err)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		panic(err)
	}
	a := &automaton{
		program:    program,
		isAnchored: program.StartCond()&syntax.EmptyBeginText != 0,
		states:     map[string]*state{},
		visited:    make([]int, len(program.Inst)),
	}
	a.start = a.stateOf(edge, nil)
	return a
}

// step returns the state after a character, and keeps it for the next text.
func (a *automaton) step(from *state, by rune) *state {
	if by >= utf8.RuneSelf {
		if known, isKnown := a.onOthers.Load(otherStep{from, by}); isKnown {
			return known.(*state)
		}
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if by < utf8.RuneSelf {
		next := a.after(from, by)
		from.onASCII[by].Store(next)
		return next
	}
	if a.otherSteps == mostOtherSteps {
		return unknown
	}
	a.otherSteps++
	next := a.after(from, by)
	a.onOthers.Store(otherStep{from, by}, next)
	return next
}

func (a *automaton) after(from *state, by rune) *state {
	if a.walk(from, by) {
		return matched
	}
	threads := make([]uint32, 0, 32)
	for _, instruction := range a.waiting {
		if instruction.MatchRune(by) {
			threads = append(threads, instruction.Out)
		}
	}
	if len(threads) == 0 && a.isAnchored {
		return hopeless
	}
	slices.Sort(threads)
	return a.stateOf(standInFor(by), slices.Compact(threads))
}

func (a *automaton) stateOf(previous rune, threads []uint32) *state {
	key := append(make([]byte, 0, 128), byte(previous))
	for _, thread := range threads {
		key = binary.LittleEndian.AppendUint32(key, thread)
	}
	if known := a.states[string(key)]; known != nil {
		return known
	}
	if len(a.states) == mostStates {
		return unknown
	}
	fresh := &state{previous: previous, threads: slices.Clone(threads)}
	fresh.matchesAtEnd = a.walk(fresh, edge)
	a.states[string(key)] = fresh
	return fresh
}

// walk takes a state's threads, and a new one, as far as they get without the next character. It reports whether
// one is a match, and leaves the others in waiting.
func (a *automaton) walk(from *state, next rune) (isMatch bool) {
	a.walks++
	a.waiting = a.waiting[:0]
	place := syntax.EmptyOpContext(from.previous, next)
	reaches := func(thread uint32) bool { return a.reachesMatch(thread, place) }
	return reaches(uint32(a.program.Start)) || slices.ContainsFunc(from.threads, reaches)
}

func (a *automaton) reachesMatch(at uint32, place syntax.EmptyOp) bool {
	if a.visited[at] == a.walks {
		return false
	}
	a.visited[at] = a.walks
	instruction := &a.program.Inst[at]
	switch instruction.Op {
	case syntax.InstMatch:
		return true
	case syntax.InstFail:
		return false
	case syntax.InstAlt, syntax.InstAltMatch:
		return a.reachesMatch(instruction.Out, place) || a.reachesMatch(instruction.Arg, place)
	case syntax.InstEmptyWidth:
		return syntax.EmptyOp(instruction.Arg)&^place == 0 && a.reachesMatch(instruction.Out, place)
	case syntax.InstCapture, syntax.InstNop:
		return a.reachesMatch(instruction.Out, place)
	}
	a.waiting = append(a.waiting, instruction)
	return false
}
