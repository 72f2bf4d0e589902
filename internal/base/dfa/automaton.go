package dfa

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// These keep an automaton to a few megabytes, whatever it reads.
const (
	mostStates     = 2000
	mostOtherSteps = 20_000
)

// row is where a state's steps start in the table, or else one of the constants before start.
type row uint32

const (
	unmade row = iota
	matched
	hopeless
	// unknown leaves the text to Go's engine, since the automaton may grow no further.
	unknown
	start
)

// automaton makes each state and each step when a text first needs it.
type automaton struct {
	columns
	// table has the next row for each state and column. A longer copy replaces one that is full.
	table atomic.Pointer[[]atomic.Uint32]
	// onOthers has the next row for each otherStep.
	onOthers sync.Map

	// mutex guards the rest.
	mutex sync.Mutex
	walker
	states     []state
	rows       map[string]row
	otherSteps int
}

// state is all that matters of the text so far.
type state struct {
	// previous stands for the last character, as far as ^ and \b can tell. It is edge at the start.
	previous rune
	// threads are the instructions that the matches under way have come to.
	threads []uint32
}

// otherStep is a step by a character outside ASCII.
type otherStep struct {
	from row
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
	a := &automaton{columns: columnsOf(program), walker: newWalker(program), rows: map[string]row{}}
	a.table.Store(new([]atomic.Uint32))
	a.rowOf(state{previous: edge})
	return a
}

// run takes the steps that have been made, as long as the text is ASCII, and returns what is left of it.
func (a *automaton) run(at row, text string) (_ row, rest string) {
	table := *a.table.Load()
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return at, text[i:]
		}
		next := row(table[at+row(a.ofASCII[c])].Load())
		if next == unmade {
			return at, text[i:]
		}
		at = next
		if at < start {
			break
		}
	}
	return at, ""
}

// step returns the row after a character or the edge, and keeps it for the next text.
func (a *automaton) step(from row, by rune) row {
	if by >= utf8.RuneSelf {
		return a.stepByOther(from, by)
	}
	place := from + a.columnOf(by)
	if known := row((*a.table.Load())[place].Load()); known != unmade {
		return known
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	next := a.after(from, by)
	(*a.table.Load())[place].Store(uint32(next))
	return next
}

func (a *automaton) stepByOther(from row, by rune) row {
	if known, isKnown := a.onOthers.Load(otherStep{from, by}); isKnown {
		return known.(row)
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.otherSteps == mostOtherSteps {
		return unknown
	}
	a.otherSteps++
	next := a.after(from, by)
	a.onOthers.Store(otherStep{from, by}, next)
	return next
}

func (a *automaton) after(from row, by rune) row {
	threads, isMatch := a.walk(a.states[(from-start)/a.width], by)
	switch {
	case isMatch:
		return matched
	case by == edge || len(threads) == 0 && a.isAnchored:
		return hopeless
	}
	return a.rowOf(state{standInFor(by), threads})
}

func (a *automaton) rowOf(s state) row {
	key := append(make([]byte, 0, 128), byte(s.previous))
	for _, thread := range s.threads {
		key = binary.LittleEndian.AppendUint32(key, thread)
	}
	if known := a.rows[string(key)]; known != unmade {
		return known
	}
	if len(a.states) == mostStates {
		return unknown
	}
	fresh := start + row(len(a.states))*a.width
	a.states = append(a.states, state{s.previous, slices.Clone(s.threads)})
	a.rows[string(key)] = fresh
	a.makeRoom(fresh + a.width)
	return fresh
}

func (a *automaton) makeRoom(length row) {
	table := *a.table.Load()
	if int(length) <= len(table) {
		return
	}
	longer := make([]atomic.Uint32, 2*length)
	for i := range table {
		longer[i].Store(table[i].Load())
	}
	a.table.Store(&longer)
}
