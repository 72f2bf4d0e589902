package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/transcripts"
)

var importVerb = verb{
	name: "import", arguments: "[FILE...]", summary: "Turn logs, traces, cassettes or check lines into a suite.",
	example: "callpact import --suite support tests/cassettes",
	define: func(in *invocation) action {
		options := transcripts.ImportOptions{Stdin: in.stdin}
		in.StringVar(
			&options.Suite,
			"suite",
			"imported",
			"the `name` of the suite to make or to add to, or the path of one to copy into the workspace",
		)
		in.StringVar(&options.Model, "model", "", "the `model` that answered, where the recordings do not say")
		in.StringVar(
			&options.ID,
			"id",
			"",
			"take only the conversation with this `id`, or at this place, as check prints them",
		)
		in.Var(&atLeast{&options.Turn, 1}, "turn",
			"keep only this reply, with what came before as history, so that recording it asks for one step")
		return func(_ context.Context, args []string) (outcome.Status, error) {
			if len(args) == 0 && terminal.IsTerminal(in.stdin) {
				return outcome.Failed, errors.New(
					"there is nothing to import; name files or folders, or pipe JSON Lines in",
				)
			}
			imported, err := transcripts.Import(in.dir, options, args...)
			in.notePassedOver(imported.PassedOver)
			if len(imported.Runs) > 0 && !in.wantsJSON() {
				imported.Print(in.out)
			}
			switch {
			case err != nil:
				return outcome.Failed, err
			case in.wantsJSON():
				return in.finishJSON(outcome.Clean, imported.Value())
			}
			return outcome.Clean, nil
		}
	},
}

// notePassedOver names the files in folders that looked as if they might hold conversations, and held none.
func (in *invocation) notePassedOver(files []string) {
	const shown = 5
	if len(files) > 0 && !in.wantsJSON() {
		names := strings.Join(files[:min(shown, len(files))], ", ")
		if len(files) > shown {
			names += ", …"
		}
		fmt.Fprintf(
			in.stderr,
			"Passed over %s with no conversation: %s\n",
			terminal.Count(len(files), "file"), printable.Line(names),
		)
	}
}
