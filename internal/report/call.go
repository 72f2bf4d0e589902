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
	var tool any = &null
	if c.Tool != "" {
		tool = c.Tool
	}
	call := value.NewObject(
		"tool", tool,
		"arguments", cmp.Or(c.Arguments, &null),
		"bucket", c.Bucket,
		"findings", value.Map(c.Findings, FindingValue).Kids,
		"oracle_abstained", value.UnlessZero(c.Abstained),
		"undescribed", value.UnlessZero(c.Undescribed),
	)
	if c.Arguments == nil {
		call = call.With("raw", value.NewString(value.Shorten(c.Raw, 2000)))
	}
	if d := c.Decision; d != nil {
		call.Kids = append(call.Kids, value.NewObject(
			"disposition", d.Disposition,
			"clause", d.Clause,
			"reason", d.Reason,
			"result_findings", value.Map(d.Findings, FindingValue),
		).Kids...)
	}
	return call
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
