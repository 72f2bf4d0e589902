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
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// verb is one command. define declares its flags and returns its action.
type verb struct {
	name, arguments, summary, example string
	define                            func(*invocation) action
}

type action func(ctx context.Context, args []string) (outcome.Status, error)

func verbs() []verb {
	return []verb{initVerb, recordVerb, replayVerb, acceptVerb, showVerb, compareVerb, checkVerb, learnVerb, lintVerb, importVerb, probeVerb, pruneVerb, refreshVerb, guardVerb, versionVerb}
}

func main() {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		cancel(errors.New("interrupted"))
		// Time to end the suite's programs, but a verb that waits for input would never notice.
		time.Sleep(interruptGrace)
		os.Exit(int(outcome.Failed))
	}()
	paceCollector()
	os.Exit(int(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)))
}

const interruptGrace = 2 * time.Second

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) outcome.Status {
	in := &invocation{stdin: stdin, stdout: stdout, stderr: stderr, out: terminal.New(stdout), log: terminal.New(stderr)}
	status, err := dispatch(ctx, in, args)
	if err = errors.Join(err, in.out.Flush()); err != nil {
		status = outcome.Failed
		in.log.Block("", redact.New(redact.Environment(), nil).Message(err.Error()))
	}
	_ = in.log.Flush() // there is nowhere left to report that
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
		overview(in.log)
		return outcome.Failed, nil
	}
	var names []string
	for _, v := range verbs() {
		if names = append(names, v.name); v.name == name {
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
	if in.Lookup("format") == nil {
		in.Var(newChoice(&in.format, "text", "json"), "format", "text or json")
	}
	switch err := in.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		const switchValues = "[=true|false]" // pflag writes this after each switch, which needs no value
		flags := strings.ReplaceAll(in.FlagUsagesWrapped(100), switchValues, strings.Repeat(" ", len(switchValues)))
		in.out.Block("", fmt.Sprintf("%s\n\nUsage:\n  callpact %s [flags] %s\n\nExample:\n  %s\n\nFlags:\n%s", v.summary, v.name, v.arguments, v.example, flags))
		return outcome.Clean, nil
	case err != nil:
		var names []string
		in.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		return outcome.Failed, fmt.Errorf("%w%s\nSee: callpact %s --help", err, suggest.Hint(strings.TrimPrefix(err.Error(), "unknown flag: "), names), v.name)
	}
	return act(ctx, in.Args())
}

func overview(s *terminal.Screen) {
	s.Block("", "callpact records a model's tool calls once, and replays them offline against your contracts.\n\nUsage:\n  callpact COMMAND [flags]\n\nCommands:")
	for _, v := range verbs() {
		s.Line("  %-8s  %s", v.name, v.summary)
	}
	s.Block("", "\nExit codes: 0 clean, 1 differences or findings, 2 could not do the job, 3 stale or missing recordings.\nSee a command's flags and an example with: callpact COMMAND --help")
}
