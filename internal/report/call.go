package report

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/report/terminal"
)

// CallValue returns a judged call as `check` and `show` give it in JSON.
func CallValue(c judge.Call) *value.Value {
	var w value.Writer
	w.Open('{')
	WriteCall(&w, &c)
	w.Close('}')
	call, _ := value.ParseLenient(string(w.Out)) // it has just been written
	return call
}

// WriteCall writes the members of CallValue.
func WriteCall(w *value.Writer, c *judge.Call) {
	if c.Tool == "" {
		w.Member("tool", &null)
	} else {
		w.Text("tool", c.Tool)
	}
	w.Member("arguments", cmp.Or(c.Arguments, &null))
	w.Text("bucket", c.Bucket)
	writeFindings(w, "findings", c.Findings)
	w.Member("oracle_abstained", value.UnlessZero(c.Abstained))
	w.Member("undescribed", value.UnlessZero(c.Undescribed))
	if c.Arguments == nil {
		w.Text("raw", value.Shorten(c.Raw, 2000))
	}
	if d := c.Decision; d != nil {
		w.Text("disposition", d.Disposition)
		w.Text("clause", d.Clause)
		w.Text("reason", d.Reason)
		writeFindings(w, "result_findings", d.Findings)
	}
}

func writeFindings(w *value.Writer, key string, findings []contract.Finding) {
	w.Member(key, value.Map(findings, FindingValue))
}

var null value.Value

// State returns a bucket, a disposition or an outcome in its colour.
func State(name string) terminal.Span {
	switch name {
	case judge.Valid, contract.Accept, judge.Met:
		return terminal.Green.Sprintf("%s", name)
	case judge.NoCall, contract.Retry, goldenfile.Unseen:
		return terminal.Yellow.Sprintf("%s", name)
	}
	return terminal.Red.Sprintf("%s", name)
}

// Judgement prints a call's findings and the decision on its result.
func Judgement(s *terminal.Screen, indent string, c judge.Call) {
	for _, finding := range c.Findings {
		s.Line("%s%s", indent, FindingLine(finding))
	}
	if d := c.Decision; d != nil && d.Clause == "" {
		s.Line("%s%s", indent, State(d.Disposition))
		for _, warning := range d.Findings {
			s.Line("%s%s", indent, FindingLine(warning))
		}
	} else if d != nil {
		s.Line(
			"%s%s  %s",
			indent,
			State(d.Disposition),
			FindingLine(contract.Finding{Clause: d.Clause, Message: d.Reason, Spot: d.Spot}),
		)
	}
}
