package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/run/check"
	"github.com/callpact/callpact/internal/run/outcome"
	"github.com/callpact/callpact/internal/run/playback"
)

var checkVerb = verb{
	name: "check", arguments: "[FILE...]", summary: "Judge calls, results or exchanges from JSON Lines, logs, traces or cassettes.",
	example: `echo '{"tool": "drive_to", "arguments": {"waypoint": "roof"}}' | callpact check --suite robot-ops`,
	define: func(in *invocation) action {
		suitePath := in.String("suite", "", "take tools and contracts from this suite: a `path`, or a name in the workspace")
		answersPath := in.String("answers", "", "grade the dispositions and reasons in this `file` against the contract's")
		jobs := 0
		in.Var(&atLeast{&jobs, 1}, "jobs", "how many records to judge at once (default: one for each core)")
		return func(ctx context.Context, args []string) (_ outcome.Status, err error) {
			c := &checking{in: in, lines: bufio.NewWriter(in.stdout)}
			if *suitePath != "" {
				if c.suite, err = in.findSuite(*suitePath); err == nil {
					c.suite, err = playback.Completed(c.suite)
				}
			}
			if err == nil && *answersPath != "" {
				c.answers, err = check.LoadAnswers(*answersPath)
			}
			if err != nil {
				return outcome.Failed, err
			}
			if len(args) == 0 && terminal.IsTerminal(in.stdin) {
				return outcome.Failed, errors.New("there is nothing to check; name a file, or pipe JSON Lines in")
			}
			checker := check.Checker{Suite: c.suite}
			reader := check.Reader{Stdin: in.stdin, Jobs: jobs, Batch: func(items []check.Item) error { return c.judge(ctx, checker, items, jobs) }}
			err = reader.Read(args)
			in.notePassedOver(reader.PassedOver)
			return c.finish(err)
		}
	},
}

// findSuite loads a suite from a path or, if there is none such, by its name in the workspace.
func (in *invocation) findSuite(typed string) (*suite.Suite, error) {
	// A file or folder that only shares a suite's name, such as its built server, is not that suite.
	_, notFolder := os.Stat(filepath.Join(typed, suite.FileName))
	if _, err := os.Stat(typed); notFolder == nil || err == nil && strings.ContainsAny(typed, `./\`) {
		return suite.Load(typed, typed)
	}
	if _, err := in.workspace(); err != nil || strings.ContainsAny(typed, `/\`) && in.dir == "" {
		return suite.Load(typed, typed)
	}
	suites, err := in.suites(typed)
	if err != nil {
		return nil, err
	}
	return suites[0], nil
}

// checking is one run of `check`.
type checking struct {
	in               *invocation
	lines            *bufio.Writer
	suite            *suite.Suite
	answers          *check.Answers
	records, failing int
	unread           check.Unread
}

func (c *checking) judge(ctx context.Context, checker check.Checker, items []check.Item, jobs int) error {
	type judged struct {
		verdicts []check.Verdict
		json     string
		err      error
	}
	results := make([]judged, len(items))
	if err := parallel.Each(ctx, jobs, len(items), func(i int) {
		r := &results[i]
		if r.verdicts, r.err = checker.Check(items[i]); r.verdicts == nil && r.err != nil && c.in.wantsJSON() {
			r.json = jsonLine(value.NewObject("id", value.NewNull(), "bucket", value.NewNull(), "error", r.err.Error(), "calls", value.NewArray()))
		}
		for _, v := range r.verdicts {
			if c.in.wantsJSON() && c.answers == nil {
				r.json += jsonLine(verdictValue(v))
			}
		}
	}); err != nil {
		return err
	}
	for _, r := range results {
		// A bad record costs no other its verdict.
		c.unread.Add(r.err)
		c.lines.WriteString(r.json)
		for _, v := range r.verdicts {
			c.take(v)
		}
	}
	return errors.Join(c.lines.Flush(), c.in.out.Flush())
}

// verdictValue gives a conversation of a log its model, its place and its calls' results too.
func verdictValue(v check.Verdict) *value.Value {
	var model, place *value.Value
	callValue := report.CallValue
	if v.Log != nil {
		model, place = value.UnlessZero(v.Model), value.NewString(v.Place.String())
		callValue = func(c judge.Call) *value.Value { return report.CallValue(c).With("result", c.Result.Value()) }
	}
	return value.NewObject(
		"id", v.ID, "model", model, "place", place, "bucket", v.Bucket, "error", value.UnlessZero(v.Error),
		"ending", report.EndingValue(v.Ending), "calls", value.Map(v.Calls, callValue), "answer", report.AnswerValue(v.Structured),
	)
}

func jsonLine(v *value.Value) string { return printable.JSON(v.JSON()) + "\n" }

func (c *checking) take(v check.Verdict) {
	if c.answers != nil {
		c.grade(c.answers.Grade(v, c.suite))
		return
	}
	if c.records++; v.Fails() {
		c.failing++
	}
	if c.in.wantsJSON() {
		return
	}
	s, name := c.in.out, terminal.Bold.Sprintf("%s", v.Name())
	calls := v.Calls
	if v.Structured != nil {
		calls = append(slices.Clip(calls), *v.Structured)
	}
	if len(calls) == 0 {
		s.Line("%s  %s  %s", report.State(v.Bucket), name, cmp.Or(value.Shorten(v.Error, 200), report.EndingLine(v.Ending)))
	}
	for _, call := range calls {
		s.Line("%s  %s  %s", report.State(call.Bucket), name, report.Written(call, 160))
		report.Judgement(s, "  ", call)
	}
}

func (c *checking) grade(g check.Grade) {
	if c.records++; g.Difference != "" {
		c.failing++
	}
	line := value.NewObject("id", g.ID, "pass", g.Difference == "", "difference", value.UnlessZero(g.Difference))
	if d := g.Decision; d != nil {
		line.Kids = append(line.Kids, value.NewObject("disposition", d.Disposition, "clause", d.Clause, "reason", d.Reason).Kids...)
	}
	switch {
	case c.in.wantsJSON():
		c.lines.WriteString(jsonLine(line))
	case g.Difference != "":
		c.in.out.Line("%s  %s  %s", terminal.Red.Sprintf("wrong"), terminal.Bold.Sprintf("%s", g.ID), g.Difference)
		if d := g.Decision; d != nil && d.Clause != "" {
			c.in.out.Line("  %s: %s", d.Clause, d.Reason)
		}
	}
}

func (c *checking) finish(err error) (outcome.Status, error) {
	if err = errors.Join(c.unread.Err(), err); err != nil {
		return outcome.Failed, err
	}
	if c.records == 0 {
		return outcome.Failed, errors.New("the input holds nothing to check; give JSON Lines, a log or a trace, or a cassette with requests to a model")
	}
	summary := fmt.Sprintf("%s, %d failing.", terminal.Count(c.records, "record"), c.failing)
	if c.answers != nil {
		for _, g := range c.answers.Unused() {
			c.grade(g)
		}
		summary = fmt.Sprintf("%d of %d answers pass.", c.records-c.failing, c.records)
	}
	if !c.in.wantsJSON() {
		c.in.out.Line("%s", summary)
	}
	if c.failing > 0 {
		return outcome.Differs, c.lines.Flush()
	}
	return outcome.Clean, c.lines.Flush()
}
