package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// pool holds each distinct value once. Across thousands of cases, most turns and changes repeat.
type pool struct {
	items   []value.Value
	indexes map[string]int
}

func (p *pool) add(v *value.Value) *value.Value {
	text := v.JSON()
	index, known := p.indexes[text]
	if !known {
		index, p.indexes[text] = len(p.items), len(p.items)
		p.items = append(p.items, *value.Verbatim(text))
	}
	return value.NewInt(index)
}

type pagePools struct {
	turns, changes pool
	// recordings counts those on the page, by whether their case changed.
	recordings map[bool]int
}

func newPagePools() *pagePools {
	return &pagePools{pool{indexes: map[string]int{}}, pool{indexes: map[string]int{}}, map[bool]int{}}
}

func pageData(r *outcome.Report) *value.Value {
	p := newPagePools()
	return p.data(value.Map(bySuite(r), p.suite))
}

// data is what the page's script shows, in the shape that page/assets/data.d.ts declares.
func (p *pagePools) data(suites *value.Value) *value.Value {
	return value.NewObject(
		"buckets", goldenfile.Buckets,
		"kinds", outcome.Kinds,
		"dispositions", goldenfile.Axes[1],
		"suites", suites,
		"turns", p.turns.items,
		"changes", p.changes.items,
	)
}

func shownLine(text string) *value.Value { return value.UnlessZero(printable.Line(text)) }

func shownBlock(text string) *value.Value {
	const longest = 20_000
	return value.UnlessZero(printable.Block(value.Shorten(strings.ReplaceAll(text, "\r\n", "\n"), longest)))
}

func unlessEmpty(array *value.Value) *value.Value {
	if len(array.Kids) == 0 {
		return nil
	}
	return array
}

// gridRow is one sample of one case, in each run of its suite.
type gridRow struct {
	key goldenfile.Key
	// cases has nil for a run that does not cover the case, or no longer does.
	cases   []*outcome.Case
	changes [][]outcome.Change
}

func (s suiteRuns) gridRows() (rows []*gridRow) {
	byKey := map[goldenfile.Key]*gridRow{}
	at := func(key goldenfile.Key) *gridRow {
		if byKey[key] == nil {
			byKey[key] = &gridRow{key, make([]*outcome.Case, len(s.runs)), make([][]outcome.Change, len(s.runs))}
			rows = append(rows, byKey[key])
		}
		return byKey[key]
	}
	for column, run := range s.runs {
		for i := range run.Cases {
			at(run.Cases[i].Key).cases[column] = &run.Cases[i]
		}
		for _, c := range run.Changes {
			// Without a golden every case is new, which the run's card says once.
			if row := at(c.Key); run.HasGolden {
				row.changes[column] = append(row.changes[column], c)
			}
		}
	}
	slices.SortFunc(rows, func(a, b *gridRow) int { return a.key.Compare(b.key) })
	return rows
}

func (p *pagePools) suite(s suiteRuns) *value.Value {
	rows := value.Map(s.gridRows(), func(row *gridRow) *value.Value {
		cells := value.NewArray()
		for column := range s.runs {
			cells.Kids = append(cells.Kids, *p.cell(row.cases[column], row.changes[column], tellingOf(s.runs[column])))
		}
		source := cmp.Or(s.runs[0].Source(row.key.Case), &suite.Case{})
		earlier := value.Map(source.Earlier, func(m suite.Message) *value.Value {
			return value.NewObject("role", shownLine(m.Role), "text", shownBlock(SpokenMessage(m.Value())))
		})
		said := func(m suite.Message) *value.Value {
			return cmp.Or(shownBlock(SpokenMessage(m.Value())), value.NewString(""))
		}
		// Encoded at once, so that a large suite is never held as a tree.
		return value.Verbatim(value.NewObject(
			"id", shownLine(row.key.String()),
			"prompt", value.UnlessZero(said(source.Opening()).Text),
			"later", unlessEmpty(value.Map(source.Later, said)),
			"earlier", unlessEmpty(earlier),
			"cells", cells,
		).JSON())
	})
	models := value.Map(s.runs, func(run *outcome.Run) *value.Value { return shownLine(Label(&run.Figures)) })
	shadowed := value.Map(s.runs, func(run *outcome.Run) *value.Value {
		return value.NewString(printable.Line(tellingOf(run).history))
	})
	return value.NewObject(
		"name", shownLine(s.Name),
		"system", shownBlock(s.System),
		"models", models,
		"shadowed", shadowed,
		"rows", rows,
	)
}

func (p *pagePools) cell(c *outcome.Case, changes []outcome.Change, how telling) *value.Value {
	changed := unlessEmpty(value.Map(changes, p.change))
	switch {
	case c == nil && changed == nil:
		return value.NewNull()
	case c == nil:
		return value.NewObject("state", outcome.Removed, "changes", changed)
	case c.Missing && c.Stale:
		return value.NewObject("state", "missing", "stale", true)
	case c.Missing && c.Source.Pending != "":
		return value.NewObject("state", "pending", "reason", shownLine(c.Source.Pending))
	case c.Missing:
		return value.NewObject("state", "missing")
	}
	detail := cmp.Or(c.Detail, &judge.Verdict{})
	misses := value.Map(cmp.Or(detail.Expectation, &judge.Outcome{}).Misses, shownFinding)
	return value.NewObject(
		"state", c.Bucket(),
		"expectation", value.UnlessZero(c.Expectation),
		"misses", unlessEmpty(misses),
		"changes", changed,
		"stale", value.UnlessZero(c.Stale),
		"failed", value.UnlessZero(c.Failed),
		"fails", value.UnlessZero(detail.Fails()),
		"turns", p.dialogue(detail, how),
		"reached_max_turns", value.UnlessZero(c.ReachedMaxTurns),
		"recording", p.recording(c, changed != nil),
	)
}

func (p *pagePools) change(c outcome.Change) *value.Value {
	var cause *value.Value
	if hasCause(c) {
		cause = shownLine(causeLine(c))
	}
	return p.changes.add(value.NewObject(
		"kind", c.Kind,
		"text", shownLine(strings.TrimSpace(transition(c))),
		"findings", unlessEmpty(value.Map(c.Findings, shownFinding)),
		"evidence", shownLine(evidenceLine(c)),
		"cause", cause,
	))
}
