// Callpact records what a model answers to tool-calling tasks, and replays it offline against contracts and goldens.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/callpact/callpact/internal/base/heap"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
)

// verb is one command. define declares its flags and returns its action.
type verb struct {
	name, arguments, summary, example string
	define                            func(*invocation) action
}

type action func(ctx context.Context, args []string) (outcome.Status, error)

func verbs() []verb {
	return []verb{
		initVerb, recordVerb, replayVerb, acceptVerb, showVerb, compareVerb, checkVerb, learnVerb,
		lintVerb, importVerb, probeVerb, pruneVerb, refreshVerb, serveVerb, guardVerb, attachVerb, versionVerb,
	}
}

func main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		cancel(errors.New("interrupted"))
		if finishesItself.Load() {
			<-signals
		} else { // time to end the suite's programs, but a verb that waits for input would never notice
			time.Sleep(interruptGrace)
		}
		os.Exit(int(outcome.Failed))
	}()
	heap.Pace()
	os.Exit(int(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

const interruptGrace = 2 * time.Second

// finishesItself is set by a verb that ends its work after a signal, and that only a second one cuts short.
var finishesItself atomic.Bool

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) outcome.Status {
	con := console.New(stdin, stdout, stderr)
	status, err := dispatch(ctx, newInvocation(con), args)
	if !con.Close(err) {
		return outcome.Failed
	}
	return status
}

func dispatch(ctx context.Context, in *invocation, args []string) (outcome.Status, error) {
	name, args := splitVerb(args)
	switch {
	case name == "help" && len(args) > 0 && !strings.HasPrefix(args[0], "-"):
		name, args = args[0], []string{"--help"}
	case name == "" && slices.Contains(args, "--version"):
		name, args = "version", nil
	case name == "help" || name == "" && (slices.Contains(args, "--help") || slices.Contains(args, "-h")):
		overview(in.out)
		return outcome.Clean, nil
	case name == "":
		overview(in.console.Log)
		return outcome.Failed, nil
	}
	var names []string
	for _, v := range verbs() {
		names = append(names, v.name)
		if v.name == name {
			return v.run(ctx, in, args)
		}
	}
	return outcome.Failed, fmt.Errorf("unknown command %q%s", name, suggest.HintOrList(name, names))
}

// splitVerb finds the verb, which --dir and --format may stand before.
func splitVerb(args []string) (name string, rest []string) {
	for i := 0; i < len(args); i++ {
		if args[i] == "--dir" || args[i] == "--format" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i], slices.Delete(slices.Clone(args), i, i+1)
		}
	}
	return "", args
}

func (v verb) run(ctx context.Context, in *invocation, args []string) (outcome.Status, error) {
	in.FlagSet = pflag.NewFlagSet(v.name, pflag.ContinueOnError)
	in.SetOutput(io.Discard)
	in.SortFlags = false
	act := v.define(in)
	in.StringVar(&in.dir, "dir", "", "the workspace's `folder` (default: the nearest upward that holds cases/)")
	var format string
	if in.Lookup("format") == nil {
		in.Var(newChoice(&format, "text", "json"), "format", "text or json")
	}
	switch err := in.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		in.out.Block("", v.help(in.FlagSet))
		return outcome.Clean, nil
	case err != nil:
		return outcome.Failed, v.explain(err, in.FlagSet)
	}
	in.console.JSON = format == "json"
	in.coverSuites(v)
	return act(ctx, in.Args())
}

func (v verb) help(flags *pflag.FlagSet) string {
	const switchValues = "[=true|false]" // pflag writes this after each switch, which needs no value
	usages := strings.ReplaceAll(flags.FlagUsagesWrapped(100), switchValues, strings.Repeat(" ", len(switchValues)))
	const format = "%s\n\nUsage:\n  callpact %s [flags] %s\n\nExample:\n  %s\n\nFlags:\n%s"
	return fmt.Sprintf(format, v.summary, v.name, v.arguments, v.example, usages)
}

// explain adds to a fault in the flags what may have been meant.
func (v verb) explain(err error, flags *pflag.FlagSet) error {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	hint := suggest.Hint(strings.TrimPrefix(err.Error(), "unknown flag: "), names)
	return fmt.Errorf("%w%s\nSee: callpact %s --help", err, hint, v.name)
}

func overview(s *terminal.Screen) {
	s.Line("callpact records a model's tool calls once, and replays them offline against your contracts.")
	s.Block("", "\nUsage:\n  callpact COMMAND [flags]\n\nCommands:")
	for _, v := range verbs() {
		s.Line("  %-8s  %s", v.name, v.summary)
	}
	s.Line("")
	s.Line("Exit codes: 0 clean, 1 differences or findings, 2 could not do the job, 3 stale or missing recordings.")
	s.Line("See a command's flags and an example with: callpact COMMAND --help")
}
