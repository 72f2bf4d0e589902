package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/lint"
	"github.com/callpact/callpact/internal/protocol/provider"
)

var lintVerb = verb{
	name: "lint", arguments: "[SUITE|FILE...]", summary: "Find faults in the design of a suite's tools, or of a bare tool list.",
	example: "callpact lint tools.json --provider ollama",
	define: func(in *invocation) action {
		var linter lint.Linter
		providers := in.StringSlice("provider", nil, "also report what the provider of this `name` refuses or silently drops (repeatable)")
		in.Var(newChoice(&linter.Mode, suite.Modes...), "mode", "check the providers' limits for native, prompted or constrained mode (default: the suite's)")
		return func(_ context.Context, args []string) (_ outcome.Status, err error) {
			if linter.Providers, err = in.lintProviders(*providers); err != nil {
				return outcome.Failed, err
			}
			if linter.Mode != "" && len(linter.Providers) == 0 {
				return outcome.Failed, errors.New("--mode only chooses among a provider's limits; name one with --provider")
			}
			if len(args) == 0 {
				err = in.lintWorkspace(&linter, nil)
			}
			for _, typed := range args {
				err = errors.Join(err, in.lintArgument(&linter, typed))
			}
			return in.finishLint(&linter.Report, err)
		}
	},
}

func (in *invocation) lintProviders(typed []string) ([]*provider.Provider, error) {
	var names []string
	var chosen []*provider.Provider
	for _, p := range provider.All() {
		if names = append(names, p.Name); slices.Contains(typed, p.Name) {
			chosen = append(chosen, p)
		}
	}
	for _, name := range typed {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no provider %q%s", name, suggest.HintOrList(name, names))
		}
	}
	for _, p := range chosen {
		if !lint.HasKnownLimits(p) {
			in.log.Line("callpact knows no limits of %s on names or keywords, so it checks none.", p.Name)
		}
	}
	return chosen, nil
}

// lintWorkspace lints the suites of those names, or all. One that does not load spares no other.
func (in *invocation) lintWorkspace(linter *lint.Linter, names []string) error {
	suites, err := in.suites(names...)
	for _, s := range suites {
		err = errors.Join(err, linter.Suite(s))
	}
	return err
}

// lintArgument lints a suite's name, its folder or its file, or a file that is a tool list.
func (in *invocation) lintArgument(linter *lint.Linter, typed string) error {
	location := typed
	info, err := os.Stat(typed)
	if err == nil && info.IsDir() {
		location = filepath.Join(typed, suite.FileName)
		_, err = os.Stat(location)
	}
	if err != nil && in.mayNameSuite(typed) {
		return in.lintWorkspace(linter, []string{typed})
	}
	file, err := source.Read(location, filepath.ToSlash(location))
	if err != nil {
		return err
	}
	if root, _ := file.Data(); root.Get("callpact") == nil && filepath.Base(location) != suite.FileName {
		return linter.ToolList(file) // which reports a file that does not parse
	}
	dir, err := filepath.Abs(filepath.Dir(location))
	if err != nil {
		return err
	}
	s, err := suite.Parse(file, dir)
	if err != nil {
		return err
	}
	return linter.Suite(s)
}

// mayNameSuite tells a suite's name from a file that is missing.
func (in *invocation) mayNameSuite(typed string) bool {
	w, err := in.workspace()
	if err == nil {
		_, err = w.Resolve([]string{typed})
	}
	return err == nil || filepath.Ext(typed) == "" && filepath.Base(typed) == typed
}

// finishLint shows what was found, even beside an error.
func (in *invocation) finishLint(found *lint.Report, err error) (outcome.Status, error) {
	status := outcome.Clean
	if len(found.Findings) > 0 {
		status = outcome.Differs
	}
	switch {
	case found.Tools == 0 && err == nil:
		return outcome.Failed, errors.New("there are no tools to lint; list some under `tools`")
	case found.Tools == 0:
	case in.wantsJSON():
		_, failure := in.finishJSON(status, found.Value())
		err = errors.Join(err, failure)
	default:
		found.Print(in.out)
	}
	return status, err
}
