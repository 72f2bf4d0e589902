package redact

import (
	"regexp"
	"regexp/syntax"
	"sync"
)

// patternReading is what it takes to find a pattern's matches where a message quotes them.
type patternReading struct {
	beginning beginning
	// unanchored has the pattern without ^ and $, if it has those: a value does not start or end a message.
	unanchored []*regexp.Regexp
}

var readingsByPattern sync.Map

func readPattern(pattern *regexp.Regexp) patternReading {
	if known, ok := readingsByPattern.Load(pattern.String()); ok {
		return known.(patternReading)
	}
	// Package regexp has taken the same steps, so neither fails.
	tree, _ := syntax.Parse(pattern.String(), syntax.Perl)
	program, _ := syntax.Compile(tree.Simplify())
	reading := patternReading{beginning: beginning{program}}
	if loosen(tree, false, false) {
		if unanchored, err := regexp.Compile(tree.String()); err == nil {
			reading.unanchored = append(reading.unanchored, unanchored)
		}
	}
	readingsByPattern.Store(pattern.String(), reading)
	return reading
}

// loosen turns each anchor into a word boundary where a word stands beside it, and otherwise drops it.
// It reports whether there was one.
func loosen(tree *syntax.Regexp, wordBefore, wordAfter bool) (found bool) {
	switch tree.Op {
	case syntax.OpBeginText, syntax.OpBeginLine, syntax.OpEndText, syntax.OpEndLine:
		tree.Op = syntax.OpEmptyMatch
		if wordBefore != wordAfter {
			tree.Op = syntax.OpWordBoundary
		}
		return true
	}
	for i, part := range tree.Sub {
		inRow := tree.Op == syntax.OpConcat
		before := inRow && i > 0 && hasWordEdge(tree.Sub[i-1], lastOf)
		after := inRow && i+1 < len(tree.Sub) && hasWordEdge(tree.Sub[i+1], firstOf)
		found = loosen(part, before, after) || found
	}
	return found
}

func firstOf(int) int       { return 0 }
func lastOf(length int) int { return length - 1 }

// hasWordEdge reports whether every match is sure to have a word character at that end.
func hasWordEdge(tree *syntax.Regexp, end func(length int) int) bool {
	switch tree.Op {
	case syntax.OpLiteral:
		return syntax.IsWordChar(tree.Rune[end(len(tree.Rune))])
	case syntax.OpCharClass:
		return isWordClass(tree.Rune)
	case syntax.OpRepeat:
		return tree.Min > 0 && hasWordEdge(tree.Sub[0], end)
	case syntax.OpPlus, syntax.OpCapture, syntax.OpConcat:
		return hasWordEdge(tree.Sub[end(len(tree.Sub))], end)
	}
	return false
}

func isWordClass(ranges []rune) bool {
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			if !syntax.IsWordChar(r) {
				return false
			}
		}
	}
	return true
}
