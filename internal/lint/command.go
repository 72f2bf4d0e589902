package lint

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

// Command is `callpact lint`, with its flags.
type Command struct {
	Dir string
	// Providers are the names of those whose limits are checked too, and Mode the mode to check them for.
	Providers []string
	Mode      string
}

// linting is one run of the command.
type linting struct {
	Linter
	dir     string
	console *console.Console
}

// Run lints the suites and tool lists that were typed, or else the whole workspace. It shows what it found, even beside
// an error.
func (c Command) Run(con *console.Console, typed []string) (outcome.Status, error) {
	providers, err := c.chosenProviders(con.Log)
	if err != nil {
		return outcome.Failed, err
	}
	l := &linting{Linter: Linter{Providers: providers, Mode: c.Mode}, dir: c.Dir, console: con}
	if len(typed) == 0 {
		err = l.lintWorkspace()
	}
	for _, argument := range typed {
		err = errors.Join(err, l.lintArgument(argument))
	}
	if l.Tools == 0 {
		return outcome.Failed, cmp.Or(err, errors.New("there are no tools to lint; list some under `tools`"))
	}
	status := outcome.Clean
	if len(l.Findings) > 0 {
		status = outcome.Differs
	}
	return status, errors.Join(err, con.Show(&l.Report))
}

func (c Command) chosenProviders(log *terminal.Screen) (chosen []*provider.Provider, err error) {
	var names []string
	for _, p := range provider.All() {
		names = append(names, p.Name)
		if slices.Contains(c.Providers, p.Name) {
			chosen = append(chosen, p)
		}
	}
	for _, name := range c.Providers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no provider %q%s", name, suggest.HintOrList(name, names))
		}
	}
	for _, p := range chosen {
		if !HasKnownLimits(p) {
			log.Line("callpact knows no limits of %s on names or keywords, so it checks none.", p.Name)
		}
	}
	return chosen, nil
}

// lintWorkspace lints the suites of those names, or all. One that does not load spares no other.
func (l *linting) lintWorkspace(names ...string) error {
	suites, err := cases.Find(l.dir, names...)
	for _, s := range suites {
		err = errors.Join(err, l.Suite(s.Suite))
	}
	return err
}

// lintArgument lints a suite's name, its folder or its file, or a file that is a tool list.
func (l *linting) lintArgument(typed string) error {
	location := typed
	info, err := os.Stat(typed)
	if err == nil && info.IsDir() {
		location = filepath.Join(typed, suite.FileName)
		_, err = os.Stat(location)
	}
	if err != nil && l.mayNameSuite(typed) {
		return l.lintWorkspace(typed)
	}
	return l.lintFile(location)
}

func (l *linting) lintFile(location string) error {
	file, err := source.Read(location, filepath.ToSlash(location))
	if err != nil {
		return err
	}
	if root, _ := file.Data(); root.Get("callpact") == nil && filepath.Base(location) != suite.FileName {
		return l.ToolList(file) // which reports a file that does not parse
	}
	dir, err := filepath.Abs(filepath.Dir(location))
	if err != nil {
		return err
	}
	s, err := suite.Parse(file, dir)
	if err != nil {
		return err
	}
	l.console.Cover(s.Redact)
	return l.Suite(s)
}

// mayNameSuite tells a suite's name from a file that is missing.
func (l *linting) mayNameSuite(typed string) bool {
	w, err := workspace.Open(l.dir)
	if err == nil {
		_, err = w.Resolve([]string{typed})
	}
	return err == nil || filepath.Ext(typed) == "" && filepath.Base(typed) == typed
}
