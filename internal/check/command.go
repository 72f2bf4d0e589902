package check

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Command is `callpact check`, with its flags.
type Command struct {
	// Dir is the workspace, and Suite a name in it or a path. Either may be "".
	Dir, Suite string
	// Answers is the file to grade, if any.
	Answers string
	Jobs    int
	// All prints every call, and unfolds long lists.
	All bool
	// FailOnWarning makes a record fail for a rule of level warn.
	FailOnWarning bool
	Outputs       *console.Requests
	// PassedOver is told of the files in folders that held no conversation.
	PassedOver func(files []string)
}

// Run judges the records in files, folders or standard input.
func (c Command) Run(ctx context.Context, con *console.Console, paths []string) (_ outcome.Status, err error) {
	run := &checking{Command: c, console: con, progress: con.StatusLine()}
	defer func() { err = errors.Join(err, run.close()) }()
	if err := run.open(con, c.Outputs, paths); err != nil {
		return outcome.Failed, err
	}
	if err := run.prepare(); err != nil {
		return outcome.Failed, err
	}
	if len(paths) == 0 && terminal.IsTerminal(con.Stdin) {
		return outcome.Failed, errors.New("there is nothing to check; name a file, or pipe JSON Lines in")
	}
	reader := Reader{Stdin: con.Stdin, Jobs: c.Jobs}
	reader.Batch = func(items []Item) error { return run.judgeBatch(ctx, items) }
	err = reader.Read(paths)
	run.progress.Clear()
	c.PassedOver(reader.PassedOver)
	return run.finish(err)
}

// checking is one run of the command.
type checking struct {
	Command
	destinations
	console   *console.Console
	progress  *terminal.StatusLine
	suite     *suite.Suite
	sightings *judge.Sightings
	answers   *Answers
	// summary is nil if no output shows one.
	summary          *Summary
	records, failing int
	// sawLog is set once a record was a whole conversation, and printed once the text has a verdict.
	sawLog, printed bool
	unread          Unread
}

func (c *checking) prepare() (err error) {
	if c.Suite != "" {
		err = c.loadSuite()
	}
	switch {
	case err != nil:
	case c.Answers == "":
		c.summary = c.newSummary(c.suite, c.Dir, c.console.Exit())
	case len(c.reports) > 0:
		err = fmt.Errorf("--answers has no %s report; use --format text or json", c.reports[0].Format.Name)
	default:
		c.answers, err = LoadAnswers(c.Answers)
	}
	return err
}

func (c *checking) loadSuite() error {
	s, err := c.console.FindSuite(c.Dir, c.Suite)
	if err == nil {
		c.suite, err = playback.Completed(s)
	}
	if err == nil {
		c.sightings = judge.NewSightings(&c.suite.Contract)
	}
	return err
}

// judgedItem is all that is made of one item without regard to the others.
type judgedItem struct {
	// verdicts are concealed, unless they are only to be graded.
	verdicts []Verdict
	digests  []Digest
	// json has a line for each verdict, without the last line's end.
	json string
	err  error
}

func (c *checking) judgeBatch(ctx context.Context, items []Item) error {
	judged := make([]judgedItem, len(items))
	judgeSpan := func(start, end int) { c.judgeItems(items[start:end], judged[start:end]) }
	if err := parallel.Spans(ctx, c.Jobs, len(items), itemsAtOnce, judgeSpan); err != nil {
		return err
	}
	c.progress.Clear()
	for _, item := range judged {
		// A bad record costs no other its verdict.
		c.unread.Add(item.err)
		if item.json != "" {
			c.writeJSON(item.json)
		}
		for i := range item.verdicts {
			c.take(&item.verdicts[i])
		}
		for i := range item.digests {
			c.summary.Add(&item.digests[i])
		}
	}
	err := c.flush()
	if c.sawLog {
		c.progress.Show("Checked " + terminal.Count(c.records, "conversation") + "…")
	}
	return err
}

const itemsAtOnce = 32

// judgeItems takes all the items through one step before the next, whose code then stays in the processor's cache.
func (c *checking) judgeItems(items []Item, judged []judgedItem) {
	checker := Checker{Suite: c.suite, Sightings: c.sightings, FailOnWarning: c.FailOnWarning}
	var read [itemsAtOnce]readItem
	for i := range items {
		read[i] = checker.read(&items[i])
	}
	for i := range items {
		judged[i].verdicts, judged[i].err = checker.judge(&read[i])
	}
	for i := range items {
		c.render(&judged[i])
	}
}

// render makes what the outputs need of an item's verdicts.
func (c *checking) render(judged *judgedItem) {
	exit := c.console.Exit()
	wantsJSON := len(c.lines) > 0
	if judged.verdicts == nil && judged.err != nil && wantsJSON {
		judged.json = jsonLine(unreadValue(exit.Error(judged.err)))
	}
	if c.answers != nil {
		return
	}
	lines := make([]string, 0, 1)
	for i := range judged.verdicts {
		v := &judged.verdicts[i]
		*v = v.Shown(exit)
		if wantsJSON {
			lines = append(lines, verdictLine(v))
		}
		if c.summary != nil {
			judged.digests = append(judged.digests, v.Digest())
		}
	}
	judged.json += strings.Join(lines, "\n")
}

func (c *checking) take(v *Verdict) {
	if c.answers != nil {
		c.takeGrade(c.answers.Grade(*v, c.suite))
		return
	}
	c.count(v.Fails())
	c.sawLog = c.sawLog || v.Log != nil
	// Of a conversation, only what fails is printed.
	if whole := v.Log == nil || c.All; whole || v.Fails() || v.Warns() {
		c.printed = true
		c.print(func(s *terminal.Screen) { printVerdict(s, *v, whole) })
	}
}

func (c *checking) takeGrade(g Grade) {
	g = redact.Conceal(c.console.Exit(), g)
	c.count(g.Difference != "")
	c.writeJSON(jsonLine(gradeValue(g)))
	if g.Difference != "" {
		c.print(func(s *terminal.Screen) { printWrongAnswer(s, g) })
	}
}

func (c *checking) count(fails bool) {
	c.records++
	if fails {
		c.failing++
	}
}

func (c *checking) finish(readErr error) (outcome.Status, error) {
	err := errors.Join(c.unread.Err(), readErr, c.sightings.Slips())
	if err == nil && c.records == 0 {
		return outcome.Failed, errors.New("the input holds nothing to check; " +
			"give JSON Lines, a log or a trace, or a cassette with requests to a model")
	}
	if c.answers == nil {
		err = errors.Join(err, c.sumUp(err))
	} else if err == nil {
		c.finishGrading()
	}
	switch {
	case err != nil:
		return outcome.Failed, err
	case c.failing > 0:
		return outcome.Differs, nil
	}
	return outcome.Clean, nil
}

func (c *checking) finishGrading() {
	for _, g := range c.answers.Unused() {
		c.takeGrade(g)
	}
	c.print(func(s *terminal.Screen) { s.Line("%d of %d answers pass.", c.records-c.failing, c.records) })
}

// sumUp ends the text, and writes the reports that waited for the end.
func (c *checking) sumUp(readErr error) error {
	if c.summary == nil {
		return nil
	}
	result := c.summary.Report(c.unread.Count, readErr)
	noun := "record"
	if len(result.Models) == 1 {
		noun = result.Models[0].Noun
	}
	last := fmt.Sprintf("%s, %d failing.", terminal.Count(c.records, noun), c.failing)
	if c.sawLog && len(result.Models) > 1 {
		last = report.Headline(result)
	}
	c.print(func(s *terminal.Screen) {
		if c.sawLog && c.printed {
			s.Line("")
		}
		if c.sawLog {
			report.Checked(s, result)
		}
		if readErr == nil {
			s.Line("%s", last)
		}
	})
	return errors.Join(c.flush(), c.console.WriteChecked(c.reports, result, c.All))
}
