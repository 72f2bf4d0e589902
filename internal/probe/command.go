package probe

import (
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Command is `callpact probe`, with its flags.
type Command struct {
	Dir string
	// Output is the file for one suite's probes, if any.
	Output string
}

// Run probes the suites that were typed, as names or paths, or else all of the workspace.
func (c Command) Run(con *console.Console, typed []string) (outcome.Status, error) {
	suites, err := c.suites(con, typed)
	if err != nil {
		return outcome.Failed, err
	}
	if c.Output != "" && len(suites) > 1 {
		return outcome.Failed, fmt.Errorf(
			"--output takes the probes of one suite, and there are %d; name one",
			len(suites),
		)
	}
	reports := make(suiteReports, len(suites))
	for i, s := range suites {
		reports[i], err = Run(s)
		if err != nil {
			return outcome.Failed, err
		}
	}
	if !slices.ContainsFunc(reports, func(r *Report) bool { return len(r.Probes) > 0 }) {
		return outcome.Failed, errors.New("there are no tools to probe; " +
			"an agent's are known from its recordings, so make those with: callpact record")
	}
	if c.Output != "" {
		if err := atomicfile.Write(c.Output, reports[0].Lines()); err != nil {
			return outcome.Failed, err
		}
	}
	status := outcome.Clean
	if slices.ContainsFunc(reports, (*Report).Fails) {
		status = outcome.Differs
	}
	return status, con.Show(reports)
}

func (c Command) suites(con *console.Console, typed []string) (suites []*suite.Suite, err error) {
	if len(typed) == 0 {
		found, err := cases.Find(c.Dir)
		for _, s := range found {
			suites = append(suites, s.Suite)
		}
		return suites, err
	}
	for _, name := range typed {
		s, fault := con.FindSuite(c.Dir, name)
		suites = append(suites, s)
		err = errors.Join(err, fault)
	}
	return suites, err
}

// suiteReports has a report for each suite.
type suiteReports []*Report

// Print prints each, and then the sum.
func (reports suiteReports) Print(s *terminal.Screen) {
	for _, r := range reports {
		r.Print(s)
	}
	Summarise(s, reports)
}

// Value returns them as JSON.
func (reports suiteReports) Value() *value.Value { return Document(reports) }
