package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/console"
)

// selection declares the flags by which replay and accept pick runs and cases.
func (in *invocation) selection(o *golden.Options) {
	in.modelFlag(&o.Models)
	in.caseFlag(&o.Cases)
	in.BoolVar(&o.NoExec, "no-exec", false, "start no server or agent, and say what was therefore not checked")
	in.Var(&atLeast{&o.Jobs, 1}, "jobs", "how many cases to replay at once (default: one for each core)")
}

func (in *invocation) modelFlag(globs *[]string) {
	in.StringArrayVar(globs, "model", nil, "only this `model`, or those that match a glob (repeatable)")
}

// outputFlags declares the flags of a verb that writes reports.
func (in *invocation) outputFlags() *console.Requests {
	requests := &console.Requests{}
	usage := "a `name` among " + strings.Join(report.FormatNames(), ", ") +
		"; NAME=FILE writes it to a file (repeatable)"
	in.Func("format", usage, func(text string) error {
		requests.AddFormat(text)
		return nil
	})
	in.Func("output", "write the format named before it to this `file`", func(path string) error {
		requests.AddPath(path)
		return nil
	})
	return requests
}

func (in *invocation) caseFlag(globs *[]string) {
	in.StringArrayVar(globs, "case", nil, "only the cases whose id matches this `glob` (repeatable)")
}

func (in *invocation) logFlag() *string {
	return in.String("log", "", "append a redacted line for each reply to this `file`, which check reads")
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
	*a.target, err = strconv.Atoi(text)
	if err != nil || *a.target < a.least {
		return fmt.Errorf("give a whole number of %d or more", a.least)
	}
	return nil
}
