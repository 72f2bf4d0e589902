package report

import (
	"cmp"

	"github.com/callpact/callpact/internal/rules"
	"github.com/callpact/callpact/internal/screen"
	"github.com/callpact/callpact/internal/value"
	"github.com/callpact/callpact/internal/verdict"
)

// CallValue returns a judged call as `check` and `show` give it in JSON.
func CallValue(c verdict.Call) *value.Value {
	pairs := []any{
		"tool", cmp.Or(value.UnlessZero(c.Tool), value.NewNull()), "arguments", cmp.Or(c.Arguments, value.NewNull()),
		"bucket", c.Bucket, "findings", value.Map(c.Findings, FindingValue), "oracle_abstained", value.UnlessZero(c.Abstained),
	}
	if c.Arguments == nil {
		pairs = append(pairs, "raw", value.Shorten(c.Raw, 2000))
	}
	if d := c.Decision; d != nil {
		pairs = append(pairs, "disposition", d.Disposition, "clause", d.Clause, "reason", d.Reason, "result_findings", value.Map(d.Findings, FindingValue))
	}
	return value.NewObject(pairs...)
}

// State returns a bucket, a disposition or an outcome in its colour.
func State(name string) screen.Span {
	switch name {
	case verdict.Valid, rules.Accept, verdict.Met:
		return screen.Green.Sprintf("%s", name)
	case verdict.NoCall, rules.Retry:
		return screen.Yellow.Sprintf("%s", name)
	}
	return screen.Red.Sprintf("%s", name)
}

// Written returns a call's tool and arguments, cut to that many characters.
func Written(c verdict.Call, characters int) string {
	if c.Arguments == nil {
		return cmp.Or(c.Tool, "(no tool)") + " " + value.Quote(value.Shorten(c.Raw, characters))
	}
	return c.Tool + " " + value.Shorten(c.Arguments.JSON(), characters)
}

// Judgement prints a call's findings and the decision on its result.
func Judgement(s *screen.Screen, indent string, c verdict.Call) {
	for _, finding := range c.Findings {
		s.Line("%s%s", indent, FindingLine(finding))
	}
	if d := c.Decision; d != nil && d.Clause == "" {
		s.Line("%s%s", indent, State(d.Disposition))
	} else if d != nil {
		s.Line("%s%s  %s", indent, State(d.Disposition), FindingLine(rules.Finding{Clause: d.Clause, Message: d.Reason, Spot: d.Spot}))
	}
}
