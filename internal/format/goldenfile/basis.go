package goldenfile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
)

const basisHead = "callpact basis 1\n"

// Part names one part of a suite that verdicts depend on. Tool or Name may be "".
type Part struct{ Kind, Tool, Name string }

// Parts are the fingerprints of a suite's parts at one time.
type Parts map[Part]string

// CaseBasis is what one pinned entry was made from.
type CaseBasis struct {
	// Bytes is the fingerprint of the raw responses, Answers of the calls read from them, and Results of
	// the tools' results. New bytes with the same answers are no cause.
	Bytes, Answers, Results string
	Expectation, Intent     string
	// Parts is the suite as it was when this case was accepted.
	Parts *Parts
}

// Basis is what a golden's entries were made from. It names causes, and is never compared.
type Basis map[Key]CaseBasis

// Render returns the basis file. Cases that were accepted under other parts than today's keep those.
func (b Basis) Render(today *Parts) string {
	versions := partVersions{list: []*Parts{today}, numbers: map[*Parts]int{today: 0}}
	var cases strings.Builder
	for _, key := range slices.SortedFunc(maps.Keys(b), Key.Compare) {
		c := b[key]
		writeLine(&cases, "case", key.Case, strconv.Itoa(key.Sample), strconv.Itoa(versions.number(c.Parts)),
			c.Bytes, c.Answers, c.Results, c.Expectation, c.Intent)
	}
	var head strings.Builder
	head.WriteString(basisHead)
	for number, parts := range versions.list {
		head.WriteString(parts.render(number))
	}
	return head.String() + cases.String() + "end\n"
}

// partVersions numbers the different versions of a suite's parts.
type partVersions struct {
	list    []*Parts
	numbers map[*Parts]int
}

func (v *partVersions) number(parts *Parts) int {
	if number, known := v.numbers[parts]; known {
		return number
	}
	number := slices.IndexFunc(v.list, func(other *Parts) bool { return maps.Equal(*other, *parts) })
	if number < 0 {
		number = len(v.list)
		v.list = append(v.list, parts)
	}
	v.numbers[parts] = number
	return number
}

func (p Parts) render(number int) string {
	var lines []string
	for part, fingerprint := range p {
		var line strings.Builder
		writeLine(&line, "part", strconv.Itoa(number), part.Kind, part.Tool, part.Name, fingerprint)
		lines = append(lines, line.String())
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// ParseBasis reads a basis. Since it only names causes, one that is not whole counts as absent.
func ParseBasis(file *source.File) Basis {
	if !strings.HasPrefix(file.Text, basisHead) || !strings.HasSuffix(file.Text, "\nend\n") || file.Conflict() != nil {
		return nil
	}
	basis := Basis{}
	versions := map[string]*Parts{}
	partsOf := func(number string) *Parts {
		if versions[number] == nil {
			versions[number] = &Parts{}
		}
		return versions[number]
	}
	// A union merge keeps the lines of both branches, and where they disagree neither is known to be true.
	doubtful := map[*Parts]bool{}
	stated := map[Key]int{}
	for line := range strings.Lines(file.Text) {
		switch w, _ := cutWords(strings.TrimSpace(line)); {
		case len(w) == 6 && w[0] == "part":
			parts, part := partsOf(w[1]), Part{w[2], w[3], w[4]}
			doubtful[parts] = doubtful[parts] || cmp.Or((*parts)[part], w[5]) != w[5]
			(*parts)[part] = w[5]
		case len(w) == 9 && w[0] == "case":
			sample, _ := strconv.Atoi(w[2])
			key := Key{w[1], sample}
			stated[key]++
			basis[key] = CaseBasis{
				Parts:       partsOf(w[3]),
				Bytes:       w[4],
				Answers:     w[5],
				Results:     w[6],
				Expectation: w[7],
				Intent:      w[8],
			}
		}
	}
	maps.DeleteFunc(basis, func(key Key, c CaseBasis) bool { return doubtful[c.Parts] || stated[key] > 1 })
	return basis
}
