package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// invocation is one run of a verb: its flags and its streams.
type invocation struct {
	*pflag.FlagSet
	dir, format string

	stdin          io.Reader
	stdout, stderr io.Writer
	// out takes results, and log progress.
	out, log *terminal.Screen
}

func (in *invocation) workspace() (workspace.Workspace, error) { return workspace.Open(in.dir) }

// suites loads the named suites, or all.
func (in *invocation) suites(names ...string) (suites []*suite.Suite, err error) {
	found, err := cases.Find(in.dir, names...)
	for _, s := range found {
		suites = append(suites, s.Suite)
	}
	return suites, err
}

func (in *invocation) wantsJSON() bool { return in.format == "json" }

// finishJSON writes a verb's document.
func (in *invocation) finishJSON(status outcome.Status, document *value.Value) (outcome.Status, error) {
	return status, report.WriteJSON(in.stdout, document)
}

// section is a part of a verb's output that has both forms.
type section interface {
	Print(*terminal.Screen)
	Value() *value.Value
}

// finishSections writes sections as a JSON list under a key, or as text with a blank line between them.
func finishSections[S section](in *invocation, key string, sections []S) (outcome.Status, error) {
	if in.wantsJSON() {
		return in.finishJSON(outcome.Clean, value.NewObject(key, value.Map(sections, S.Value)))
	}
	for i, s := range sections {
		if i > 0 {
			in.out.Line("")
		}
		s.Print(in.out)
	}
	return outcome.Clean, nil
}

// selection declares the flags by which replay and accept pick runs and cases.
func (in *invocation) selection(o *golden.Options) {
	in.StringArrayVar(&o.Models, "model", nil, "only this `model`, or those that match a glob (repeatable)")
	in.caseFlag(&o.Cases)
	in.BoolVar(&o.NoExec, "no-exec", false, "start no server or agent, and say what was therefore not checked")
	in.Var(&atLeast{&o.Jobs, 1}, "jobs", "how many cases to replay at once (default: one for each core)")
}

func (in *invocation) caseFlag(globs *[]string) {
	in.StringArrayVar(globs, "case", nil, "only the cases whose id matches this `glob` (repeatable)")
}

// choice is a flag that takes one of a few words.
type choice struct {
	target  *string
	allowed []string
}

func newChoice(target *string, allowed ...string) *choice { return &choice{target, allowed} }

func (c *choice) String() string { return *c.target }
func (c *choice) Type() string   { return "name" }

func (c *choice) Set(text string) error {
	if !slices.Contains(c.allowed, text) {
		return errors.New("not known" + suggest.HintOrList(text, c.allowed))
	}
	*c.target = text
	return nil
}

// atLeast is a flag that takes a whole number with a lower bound.
type atLeast struct {
	target *int
	least  int
}

func (a *atLeast) String() string { return strconv.Itoa(*a.target) }
func (a *atLeast) Type() string   { return "count" }

func (a *atLeast) Set(text string) (err error) {
	if *a.target, err = strconv.Atoi(text); err != nil || *a.target < a.least {
		return fmt.Errorf("give a whole number of %d or more", a.least)
	}
	return nil
}
