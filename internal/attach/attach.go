// Package attach is `callpact attach`: the co-process of a test runner that replays or records by itself.
package attach

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/recorder"
)

// Command is `callpact attach`, with its flags.
type Command struct {
	Dir, Suite, Model string
	Record            bool
}

// holder lets one test run, and returns why it must fail.
type holder func(ctx context.Context, t *proxy.Test, id string) error

// Run prints the address for the runner's plugins, and serves them until its input ends.
func (c Command) Run(ctx context.Context, con *console.Console) error {
	s, err := c.suite()
	if err != nil {
		return err
	}
	hold, manner, err := c.holder(s)
	if err != nil {
		return err
	}
	names := proxy.NewTestNames(s.Suite)
	each := func(t *proxy.Test) {
		if err := hold(ctx, t, names.Of(t)); err != nil {
			t.Verdict = outcome.Exit(s.Redact).Text(err.Error())
		}
	}
	return proxy.ServeTests(ctx, s.Suite, manner, each, func(address string) error {
		if _, err := io.WriteString(con.Stdout(), address+"\n"); err != nil {
			return err
		}
		_, err := io.Copy(io.Discard, con.Stdin)
		return err
	})
}

func (c Command) suite() (*playback.Suite, error) {
	suites, err := cases.Select(c.Dir, strings.Fields(c.Suite), nil)
	if err != nil {
		return nil, err
	}
	suites = slices.DeleteFunc(suites, func(s *playback.Suite) bool { return !s.HasTests() })
	switch len(suites) {
	case 0:
		return nil, errors.New("no suite has `tests`; start one with: callpact init --tests 'pytest -q'")
	case 1:
		return suites[0], nil
	}
	return nil, fmt.Errorf("both %s and %s have `tests`; name one in CALLPACT_SUITE", suites[0].Name, suites[1].Name)
}

func (c Command) holder(s *playback.Suite) (holder, proxy.Manner, error) {
	name, err := c.run(s)
	if err != nil {
		return nil, proxy.Manner{}, err
	}
	if c.Record {
		attached, err := recorder.Attach(s, recorder.Options{Model: name, Jobs: 1})
		if err != nil {
			return nil, proxy.Manner{}, err
		}
		return attached.Record, attached.Manner(), nil
	}
	attached, err := golden.Attach(s, name)
	if err != nil {
		return nil, proxy.Manner{}, err
	}
	return attached.Replay, attached.Manner(), nil
}

// run returns the run that was named, or else the only one, or else the one with the tests' own models.
func (c Command) run(s *playback.Suite) (string, error) {
	names, err := s.RunNames()
	names = slices.DeleteFunc(names, shadow.Is)
	if i := slices.IndexFunc(names, func(name string) bool {
		return playback.Selects([]string{c.Model}, name)
	}); i >= 0 {
		return names[i], err
	}
	switch {
	case err != nil || c.Model != "":
		return c.Model, err
	case len(names) == 1:
		return names[0], nil
	case len(names) == 0 || slices.Contains(names, suite.OwnModels):
		return suite.OwnModels, nil
	}
	return "", fmt.Errorf("the suite has the runs %s; name one in CALLPACT_MODEL", strings.Join(names, ", "))
}
