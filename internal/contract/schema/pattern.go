package schema

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
)

// pattern is an ECMAScript regular expression. It runs in linear time wherever it can.
type pattern struct {
	source string
	// re2 is the same pattern in RE2's syntax, or "" if that cannot say it.
	re2 string
	// A pattern has either conditions, which must all hold, or a backtracking program.
	conditions   []condition
	backtracking *program
	// size is the work of compiling it, and width the most work that one character can cause.
	size, width int
}

type condition struct {
	expression *regexp.Regexp
	wanted     bool
}

func compilePattern(source string) (*pattern, error) {
	plain, hasBackreference, err := translatePattern(source)
	if err != nil {
		return nil, err
	}
	p := &pattern{source: source, size: len(plain)}
	if !hasBackreference {
		if p.require(plain, true) {
			p.re2 = cmp.Or(plain, "(?:)")
			return p, nil
		}
		if p.requireLookaheads(plain) {
			return p, nil
		}
	}
	p.conditions = nil
	p.backtracking, err = assemble(plain)
	return p, err
}

// require adds a condition, if RE2 can run it.
func (p *pattern) require(plain string, wanted bool) bool {
	tree, err := syntax.Parse(plain, syntax.Perl)
	if err != nil || states(tree) > maxPatternSize/10 {
		return false
	}
	expression, err := regexp.Compile(plain)
	if err != nil {
		return false
	}
	p.conditions = append(p.conditions, condition{expression, wanted})
	p.size += states(tree)
	p.width += liveStates(tree)
	return true
}

// requireLookaheads splits ^(?=a)(?!b)c, the usual shape of e-mail and password patterns, into
// ^a, not ^b, and ^c. All of them start at the same place, so it means the same.
func (p *pattern) requireLookaheads(plain string) bool {
	rest, anchored := strings.CutPrefix(plain, "^")
	if !anchored || indexOutsideGroups(rest, '|') >= 0 {
		return false
	}
	for strings.HasPrefix(rest, "(?=") || strings.HasPrefix(rest, "(?!") {
		wanted, inner := rest[2] == '=', rest[3:]
		end := indexOutsideGroups(inner, ')')
		if end < 0 || !p.require("^(?:"+inner[:end]+")", wanted) {
			return false
		}
		rest = inner[end+1:]
	}
	return p.require("^(?:"+rest+")", true)
}

// indexOutsideGroups relies on a translated pattern, where no bracket or bar is a literal.
func indexOutsideGroups(plain string, wanted byte) int {
	depth := 0
	for i := range len(plain) {
		switch c := plain[i]; {
		case c == wanted && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}

// states counts those of the expression's automaton, near enough.
func states(tree *syntax.Regexp) int {
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune)
	case syntax.OpRepeat:
		return max(1, tree.Min, tree.Max)*states(tree.Sub[0]) + max(0, tree.Max-tree.Min)
	}
	count := 1
	for _, sub := range tree.Sub {
		count += states(sub)
	}
	return count
}

// liveStates bounds how many states can be live at once. After ^, and while the offset is fixed,
// a run such as .{0,1000} is in only one of its states.
func liveStates(tree *syntax.Regexp) int {
	if tree.Op != syntax.OpConcat || tree.Sub[0].Op != syntax.OpBeginText {
		return states(tree)
	}
	live, fixed := 2, true
	for _, part := range tree.Sub[1:] {
		switch {
		case fixed && isPlainRun(part):
		case fixed && part.Op == syntax.OpRepeat && isPlainRun(part.Sub[0]):
			fixed = part.Min == part.Max
		default:
			live, fixed = live+states(part), false
		}
	}
	return live
}

func isPlainRun(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral || tree.Op == syntax.OpCharClass || tree.Op == syntax.OpAnyChar
}

// steps are what a match takes of a value's budget. Backtracking has a budget of its own besides.
func (p *pattern) steps(text string) int {
	if p.backtracking != nil {
		return 40 + len(text)
	}
	return 2 + len(text)*p.width/8
}

// match is not finished if backtracking ran out of steps.
func (p *pattern) match(text string) (matched, finished bool) {
	if p.backtracking == nil {
		return p.matchLinear(text), true
	}
	matched, left := p.backtracking.search(text, limits.PatternSteps)
	return matched, left >= 0
}

func (p *pattern) matchLinear(text string) bool {
	for _, c := range p.conditions {
		if c.expression.MatchString(text) != c.wanted {
			return false
		}
	}
	return true
}
