package check

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// These render verdicts and grades that have passed the exit.

func jsonLine(v *value.Value) string { return printable.JSON(v.JSON()) + "\n" }

func unreadValue(err error) *value.Value {
	return value.NewObject(
		"id", value.NewNull(),
		"bucket", value.NewNull(),
		"error", err.Error(),
		"calls", value.NewArray(),
	)
}

// verdictValue gives a conversation of a log its model, its place and its calls' results too.
func verdictValue(v Verdict) *value.Value {
	var model, place *value.Value
	callValue := report.CallValue
	if v.Log != nil {
		model = value.UnlessZero(v.Model)
		place = value.NewString(v.Place.String())
		callValue = func(c judge.Call) *value.Value { return report.CallValue(c).With("result", c.Result.Value()) }
	}
	return value.NewObject(
		"id", v.ID,
		"model", model,
		"place", place,
		"bucket", v.Bucket,
		"error", value.UnlessZero(v.Error),
		"ending", report.EndingValue(v.Ending),
		"calls", value.Map(v.Calls, callValue),
		"answer", report.AnswerValue(v.Structured),
	)
}

// printVerdict prints all the calls, or only those that fail.
func printVerdict(s *terminal.Screen, v Verdict, whole bool) {
	name := terminal.Bold.Sprintf("%s", v.Name())
	calls := v.Calls
	if v.Structured != nil {
		calls = append(slices.Clip(calls), *v.Structured)
	}
	if len(calls) == 0 || v.Log != nil && v.Error != "" {
		why := cmp.Or(value.Shorten(v.Error, nameLength), report.EndingLine(v.Ending))
		s.Line("%s  %s  %s", report.State(v.Bucket), name, why)
	}
	for _, call := range calls {
		if !whole && !call.MayRun() {
			call.Decision = nil // it would only repeat the first finding
		} else if !whole && cmp.Or(call.Disposition(), contract.Accept) == contract.Accept && call.Warnings() == nil {
			continue
		}
		s.Line("%s  %s  %s", report.State(call.Bucket), name, call.Written(lineLength))
		report.Judgement(s, "  ", call)
	}
}

func gradeValue(g Grade) *value.Value {
	pairs := []any{"id", g.ID, "pass", g.Difference == "", "difference", value.UnlessZero(g.Difference)}
	if d := g.Decision; d != nil {
		pairs = append(pairs, "disposition", d.Disposition, "clause", d.Clause, "reason", d.Reason)
	}
	return value.NewObject(pairs...)
}

func printWrongAnswer(s *terminal.Screen, g Grade) {
	s.Line("%s  %s  %s", terminal.Red.Sprintf("wrong"), terminal.Bold.Sprintf("%s", g.ID), g.Difference)
	if d := g.Decision; d != nil && d.Clause != "" {
		s.Line("  %s: %s", d.Clause, d.Reason)
	}
}
