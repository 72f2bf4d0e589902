package page

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
)

const (
	// inlineLength is the longest array or object that keeps to one line.
	inlineLength = 60
	// shownKids and shownText bound what one huge result adds to the page. What is marked always shows.
	shownKids, shownText = 50, 2000
)

// Mark asks for a field to be pointed out.
type Mark struct {
	// Path is like stops[1].depot.
	Path string
	// Absent lets a field that is not there be shown as missing.
	Absent bool
}

// Span is the lines of a listing that a mark covers, counted from 1. It is zero for a mark that found no field.
type Span struct{ First, Last int }

type listing struct {
	lines []string
	spans []Span
	// on and missing hold indexes of marks, by the value that they name or that lacks what they name.
	on, missing map[*value.Value][]int
	// rest is the part of each mark's path that could not be followed.
	rest [][]pathPart
	// open are the values that hold a mark.
	open map[*value.Value]bool
}

// List lays out a value, and says where each mark is.
func List(v *value.Value, marks []Mark) (text string, spans []Span) {
	l := &listing{
		spans: make([]Span, len(marks)), rest: make([][]pathPart, len(marks)),
		on: map[*value.Value][]int{}, missing: map[*value.Value][]int{}, open: map[*value.Value]bool{},
	}
	for i, mark := range marks {
		trail, rest := follow(v, parsePath(mark.Path))
		last := trail[len(trail)-1]
		switch lacks := len(rest) > 0 && last.Is(value.Object); {
		case mark.Path == "" || lacks && !mark.Absent || !lacks && last == v:
			continue
		case lacks:
			l.missing[last] = append(l.missing[last], i)
			l.rest[i] = rest
		default:
			l.on[last] = append(l.on[last], i)
			trail = trail[:len(trail)-1]
		}
		for _, holder := range trail {
			l.open[holder] = true
		}
	}
	l.write(v, "", "", "")
	return strings.Join(l.lines, "\n"), l.spans
}

func (l *listing) add(line string) { l.lines = append(l.lines, printable.Line(line)) }

func (l *listing) write(v *value.Value, indent, label, comma string) {
	first := len(l.lines) + 1
	if compact := v.JSON(); !l.open[v] && (len(compact) <= inlineLength || len(v.Kids) == 0) {
		l.add(indent + label + value.Shorten(spaced(v), shownText) + comma)
	} else {
		l.add(indent + label + compact[:1])
		l.writeKids(v, indent+"  ")
		l.add(indent + compact[len(compact)-1:] + comma)
	}
	for _, mark := range l.on[v] {
		l.spans[mark] = Span{first, len(l.lines)}
	}
}

// spaced is JSON on one line, with spaces at which a narrow screen can break it.
func spaced(v *value.Value) string {
	if len(v.Kids) == 0 {
		return v.JSON()
	}
	parts := make([]string, len(v.Kids))
	for i := range v.Kids {
		parts[i] = spaced(&v.Kids[i])
		if v.Kind == value.Object {
			parts[i] = value.Quote(v.Kids[i].Key) + ": " + parts[i]
		}
	}
	if v.Kind == value.Object {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (l *listing) writeKids(v *value.Value, indent string) {
	skipped := 0
	for i := range v.Kids {
		kid := &v.Kids[i]
		label := ""
		comma := ","
		if i >= shownKids && !l.open[kid] && l.on[kid] == nil {
			skipped++
			continue
		}
		if v.Kind == value.Object {
			label = value.Quote(value.Shorten(kid.Key, shownText)) + ": "
		}
		if i == len(v.Kids)-1 {
			comma = ""
		}
		l.write(kid, indent, label, comma)
	}
	if skipped > 0 {
		l.add(fmt.Sprintf("%s… %d more", indent, skipped))
	}
	lines := map[string]int{}
	for _, mark := range l.missing[v] {
		name := joinPath(l.rest[mark])
		if lines[name] == 0 {
			l.add(indent + value.Quote(name) + ": (missing)")
			lines[name] = len(l.lines)
		}
		l.spans[mark] = Span{lines[name], lines[name]}
	}
}
