package check

import (
	"cmp"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// These render verdicts and grades that have passed the exit.

func jsonLine(v *value.Value) string { return printable.JSON(v.JSON()) }

func unreadValue(err error) *value.Value {
	return value.NewObject(
		"id", value.NewNull(),
		"bucket", value.NewNull(),
		"error", err.Error(),
		"calls", value.NewArray(),
	)
}

// verdictLine gives a conversation of a log its model, its place and its calls' results too.
func verdictLine(v *Verdict) string {
	w := writers.Get().(*value.Writer)
	defer writers.Put(w)
	w.Out = w.Out[:0]
	w.Open('{')
	w.Member("id", v.ID)
	if v.Log != nil {
		w.TextUnlessEmpty("model", v.Model)
		w.Text("place", v.Place.String())
	}
	w.Text("bucket", v.Bucket)
	w.TextUnlessEmpty("error", v.Error)
	w.TextUnlessEmpty("ending", string(v.Ending))
	w.Key("calls")
	w.Open('[')
	for i := range v.Calls {
		w.Open('{')
		report.WriteCall(w, &v.Calls[i])
		if v.Log != nil {
			w.Member("result", v.Calls[i].Result.Value())
		}
		w.Close('}')
	}
	w.Close(']')
	w.Member("answer", report.AnswerValue(v.Structured))
	w.Close('}')
	return printable.JSON(string(w.Out))
}

var writers = sync.Pool{New: func() any { return new(value.Writer) }}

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
