package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// JSON renders a replay for programs.
func JSON(w io.Writer, r *outcome.Report, _ Options) error { return WriteJSON(w, Value(r)) }

// WriteJSON writes a verb's JSON document.
func WriteJSON(w io.Writer, document *value.Value) error {
	const downToEachChange = 4
	_, err := io.WriteString(w, printable.Block(document.Indented(downToEachChange))+"\n")
	return err
}

// Value returns the document that JSON writes.
func Value(r *outcome.Report) *value.Value {
	r = r.Concealed()
	return value.NewObject(
		"exit", int(r.Status()), "base", value.UnlessZero(r.Base), "runs", value.Map(r.Runs, runValue),
		"unrecorded", value.Map(r.Unrecorded, func(gap outcome.Unrecorded) *value.Value {
			return value.NewObject("suite", gap.Suite.Name, "missing", gap.Cases, "pending", gap.Pending)
		}),
		"orphans", r.Orphans, "retired", r.Retired, "notices", value.Map(r.Notices, noticeValue),
	)
}

func runValue(run *outcome.Run) *value.Value {
	var before *value.Value
	_, refused := unkept(run)
	if run.HasGolden {
		before = figures(&run.Before, goldenfile.Buckets)
	}
	return value.NewObject(
		"suite", run.Suite.Name,
		"model", run.Model,
		"scripted", run.Scripted,
		"imported", run.Imported,
		"exit", int(run.Status()),
		"cases", run.Tally.Cases,
		"recordings", run.Tally.Samples,
		"calls", run.Tally.Calls,
		"tally", figures(&run.Tally, goldenfile.Buckets),
		"oracle_abstained", run.Abstained,
		"dispositions", figures(&run.Tally, contract.Dispositions),
		"expectations", figures(&run.Tally, goldenfile.Expectations),
		"golden", run.Golden,
		"golden_tally", before,
		"wrong_tally", run.WrongTally,
		"samples", samplesValue(run.Samples()),
		"retests", value.Map(run.Retests(), RetestValue),
		"sweep", sweepValue(run),
		"whole_run", trendValue(run.Trend),
		"changes", value.Map(run.Changes, changeValue),
		"stale", value.Map(run.Stale, stalenessValue),
		"rerecorded", value.Map(run.Rerecorded, stalenessValue),
		"missing", run.Missing,
		"pending", run.Pending,
		"unchecked", run.Unchecked,
		"never_ran", run.NeverRan,
		"unkept", refused,
		"endings", endingsValue(run),
		"failures", value.Map(run.Failures, problemValue),
		"unacceptable", value.Map(run.Unacceptable, problemValue),
	)
}

func figures(t *goldenfile.Tally, axis []string) *value.Value {
	object := value.NewObject()
	for _, name := range axis {
		object = object.With(name, value.NewInt(t.Of(name)))
	}
	return object
}

func samplesValue(s *outcome.Samples) *value.Value {
	if s == nil {
		return nil
	}
	return value.NewObject(
		"k", s.K,
		"cases", s.Cases,
		"pass_k", shareValue(s.PassAll),
		"flipping", value.Map(s.Flipping, func(flip outcome.Flip) *value.Value { return value.NewString(flip.Case) }),
		"counts", value.Map(s.Flipping, func(flip outcome.Flip) *value.Value {
			return countValue(flip.Count).With("case", value.NewString(flip.Case))
		}),
	)
}

func changeValue(c outcome.Change) *value.Value {
	var names []string
	for _, cause := range c.Causes {
		if !slices.Contains(names, cause.Name) {
			names = append(names, cause.Name)
		}
	}
	return value.NewObject(
		"case", c.Case,
		"sample", c.Sample,
		"call", value.UnlessZero(c.Call),
		"axis", c.Axis,
		"kind", c.Kind,
		"evidence", value.UnlessZero(c.Evidence),
		"cause", names,
		"before", sideValue(c.Before),
		"after", sideValue(c.After),
		"findings", value.Map(c.Findings, FindingValue),
		"still_misses", unlessEmpty(value.Map(c.StillMisses, FindingValue)),
		"cause_details", value.Map(c.Causes, func(cause outcome.Cause) *value.Value {
			return value.NewObject("cause", cause.Name, "detail", cause.Detail, "place", placeValue(cause.Spot))
		}),
	)
}

func sideValue(side outcome.Side) *value.Value {
	if side.State == "" {
		return value.NewNull()
	}
	arguments, _ := value.Parse(side.Arguments) // absent where they cannot be read
	if side.Tool == contract.AnswerName {
		return value.NewObject(
			"state", side.State,
			"answer", cmp.Or(arguments, value.NewNull()),
			"clauses", side.Clauses,
		)
	}
	return value.NewObject(
		"state", side.State,
		"tool", value.UnlessZero(side.Tool),
		"arguments", arguments,
		"clauses", side.Clauses,
	)
}

func stalenessValue(s outcome.Staleness) *value.Value {
	return value.NewObject(
		"cause", s.What,
		"cases", s.Cases,
		"diff", s.Diff,
		"breaks", s.Breaks,
		"place", placeValue(s.Spot),
	)
}

func problemValue(p outcome.Problem) *value.Value {
	return value.NewObject("case", p.Case, "sample", p.Sample, "message", p.Message)
}

// FindingValue returns a finding as every verb's JSON has it.
func FindingValue(f contract.Finding) *value.Value {
	return value.NewObject(
		"clause", f.Clause,
		"path", f.Path,
		"message", f.Message,
		"level", levelValue(f),
		"turn", value.UnlessZero(f.Turn),
		"place", placeValue(f.Spot),
	)
}

func placeValue(spot source.Spot) *value.Value { return value.UnlessZero(line(spot)) }

// levelValue is absent for an error.
func levelValue(f contract.Finding) *value.Value {
	if f.Warns() {
		return value.NewString(f.Level.String())
	}
	return nil
}
