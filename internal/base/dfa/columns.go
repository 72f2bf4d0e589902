package dfa

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

// columns sorts ASCII into runs that a program cannot tell apart, which keeps its table small.
type columns struct {
	ofASCII [utf8.RuneSelf]uint8
	// width counts them, with the edge's, which is the first.
	width row
}

func columnsOf(program *syntax.Prog) (c columns) {
	opens := runStarts(program)
	column := uint8(0)
	for r := range rune(utf8.RuneSelf) {
		if r == 0 || opens[r] || standInFor(r) != standInFor(r-1) {
			column++
		}
		c.ofASCII[r] = column
	}
	c.width = row(column) + 1
	return c
}

// runStarts has each character at which some instruction starts or stops matching.
func runStarts(program *syntax.Prog) map[rune]bool {
	opens := map[rune]bool{}
	for _, instruction := range program.Inst {
		ranges := instruction.Rune
		if len(ranges) == 1 {
			ranges = inEveryCase(ranges[0])
		}
		for i := 0; i < len(ranges) && ranges[i] < utf8.RuneSelf; i += 2 {
			opens[ranges[i]] = true
			opens[ranges[i+1]+1] = true
		}
	}
	return opens
}

// inEveryCase returns a range for each form of a character that is in ASCII.
func inEveryCase(r rune) (ranges []rune) {
	for form := unicode.SimpleFold(r); ; form = unicode.SimpleFold(form) {
		if form < utf8.RuneSelf {
			ranges = append(ranges, form, form)
		}
		if form == r {
			return ranges
		}
	}
}

func (c *columns) columnOf(r rune) row {
	if r == edge {
		return 0
	}
	return row(c.ofASCII[r])
}
