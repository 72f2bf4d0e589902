package main

import (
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
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

var checkVerb = verb{
	name: "check", arguments: "[FILE...]", summary: "Judge calls, results or exchanges from JSON Lines, logs, traces or cassettes.",
	example: `echo '{"tool": "drive_to", "arguments": {"waypoint": "roof"}}' | callpact check --suite robot-ops`,
	define: func(in *invocation) action {
		suitePath := in.String("suite", "", "take tools and contracts from this suite: a `path`, or a name in the workspace")
		answersPath := in.String("answers", "", "grade the dispositions and reasons in this `file` against the contract's")
		jobs := 0
		in.Var(&atLeast{&jobs, 1}, "jobs", "how many records to judge at once (default: one for each core)")
		c := &checking{in: in, progress: newTicker(in.stderr)}
		in.BoolVar(&c.rendering.All, "all", false, "print every call of a conversation, not only those that fail, and do not fold long lists")
		requested := outputFlags(in)
		return func(ctx context.Context, args []string) (_ outcome.Status, err error) {
			defer func() { err = errors.Join(err, c.close()) }()
			if err := c.open(in, requested, args); err != nil {
				return outcome.Failed, err
			}
			if err := c.prepare(*suitePath, *answersPath); err != nil {
				return outcome.Failed, err
			}
			if len(args) == 0 && terminal.IsTerminal(in.stdin) {
				return outcome.Failed, errors.New("there is nothing to check; name a file, or pipe JSON Lines in")
			}
			checker := check.Checker{Suite: c.suite}
			reader := check.Reader{Stdin: in.stdin, Jobs: jobs, Batch: func(items []check.Item) error { return c.judge(ctx, checker, items, jobs) }}
			err = reader.Read(args)
			c.progress.clear()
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
	in *invocation
	checkOutputs
	rendering report.Options
	progress  *ticker
	suite     *suite.Suite
	answers   *check.Answers
	// summary is nil if no output shows one.
	summary          *check.Summary
	records, failing int
	// sawLog is set once a record was a whole conversation, and printed once the text has a verdict.
	sawLog, printed bool
	unread          check.Unread
}

func (c *checking) prepare(suitePath, answersPath string) (err error) {
	if suitePath != "" {
		if c.suite, err = c.in.findSuite(suitePath); err == nil {
			c.suite, err = playback.Completed(c.suite)
		}
	}
	switch {
	case err != nil:
	case answersPath == "":
		c.summary = c.newSummary(c.suite, c.in.dir)
	case len(c.reports) > 0:
		err = fmt.Errorf("--answers has no %s report; use --format text or json", c.reports[0].format.Name)
	default:
		c.answers, err = check.LoadAnswers(answersPath)
	}
	return err
}

func (c *checking) judge(ctx context.Context, checker check.Checker, items []check.Item, jobs int) error {
	type judged struct {
		verdicts []check.Verdict
		digests  []check.Digest
		json     string
		err      error
	}
	results, wantsJSON := make([]judged, len(items)), len(c.lines) > 0
	if err := parallel.Each(ctx, jobs, len(items), func(i int) {
		r := &results[i]
		if r.verdicts, r.err = checker.Check(items[i]); r.verdicts == nil && r.err != nil && wantsJSON {
			r.json = jsonLine(value.NewObject("id", value.NewNull(), "bucket", value.NewNull(), "error", r.err.Error(), "calls", value.NewArray()))
		}
		for _, v := range r.verdicts {
			if wantsJSON && c.answers == nil {
				r.json += jsonLine(verdictValue(v))
			}
			if c.summary != nil {
				r.digests = append(r.digests, v.Digest())
			}
		}
	}); err != nil {
		return err
	}
	c.progress.clear()
	for _, r := range results {
		// A bad record costs no other its verdict.
		c.unread.Add(r.err)
		c.writeJSON(r.json)
		for _, v := range r.verdicts {
			c.take(v)
		}
		for i := range r.digests {
			c.summary.Add(&r.digests[i])
		}
	}
	err := c.flush()
	if c.sawLog {
		c.progress.show(c.records)
	}
	return err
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
	c.sawLog = c.sawLog || v.Log != nil
	c.print(func(s *terminal.Screen) { c.printVerdict(s, v) })
}

// printVerdict prints all of a single record, and of a conversation only what fails.
func (c *checking) printVerdict(s *terminal.Screen, v check.Verdict) {
	whole := v.Log == nil || c.rendering.All
	if !whole && !v.Fails() {
		return
	}
	c.printed = true
	name := terminal.Bold.Sprintf("%s", v.Name())
	calls := v.Calls
	if v.Structured != nil {
		calls = append(slices.Clip(calls), *v.Structured)
	}
	if len(calls) == 0 || v.Log != nil && v.Error != "" {
		s.Line("%s  %s  %s", report.State(v.Bucket), name, cmp.Or(value.Shorten(v.Error, 200), report.EndingLine(v.Ending)))
	}
	for _, call := range calls {
		if !whole && len(call.Findings) > 0 {
			call.Decision = nil // it would only repeat the first finding
		} else if !whole && cmp.Or(call.Disposition(), contract.Accept) == contract.Accept {
			continue
		}
		s.Line("%s  %s  %s", report.State(call.Bucket), name, call.Written(160))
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
	if c.writeJSON(jsonLine(line)); g.Difference == "" {
		return
	}
	c.print(func(s *terminal.Screen) {
		s.Line("%s  %s  %s", terminal.Red.Sprintf("wrong"), terminal.Bold.Sprintf("%s", g.ID), g.Difference)
		if d := g.Decision; d != nil && d.Clause != "" {
			s.Line("  %s: %s", d.Clause, d.Reason)
		}
	})
}

func (c *checking) finish(err error) (outcome.Status, error) {
	if err = errors.Join(c.unread.Err(), err); err == nil && c.records == 0 {
		return outcome.Failed, errors.New("the input holds nothing to check; give JSON Lines, a log or a trace, or a cassette with requests to a model")
	}
	last := fmt.Sprintf("%s, %d failing.", terminal.Count(c.records, "record"), c.failing)
	if c.answers != nil && err == nil {
		for _, g := range c.answers.Unused() {
			c.grade(g)
		}
		last = fmt.Sprintf("%d of %d answers pass.", c.records-c.failing, c.records)
	}
	var result *outcome.Report
	if c.summary != nil {
		result = c.summary.Report(c.unread.Count, err)
	}
	c.print(func(s *terminal.Screen) {
		if c.sawLog {
			if c.printed {
				s.Line("")
			}
			if report.Checked(s, result); len(result.Runs) > 1 {
				last = report.Headline(result)
			}
		}
		if err == nil {
			s.Line("%s", last)
		}
	})
	if here, _ := os.Getwd(); len(c.reports) > 0 {
		c.rendering.Prefix = linkPrefix(here)
	}
	if err = errors.Join(err, c.writeReports(c.in.stdout, result, c.rendering)); err != nil {
		return outcome.Failed, err
	}
	if c.failing > 0 {
		return outcome.Differs, nil
	}
	return outcome.Clean, nil
}
