package main

import (
	"context"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var pruneVerb = verb{
	name: "prune", arguments: "[SUITE...]", summary: "Remove transcripts and goldens that belong to nothing, or retire a model.",
	example: "callpact prune --model ollama/old-model --dry-run",
	define: func(in *invocation) action {
		models := in.StringArray("model", nil, "remove all transcripts and goldens of this `model` (repeatable)")
		dryRun := in.Bool("dry-run", false, "list the files, and remove none")
		return func(_ context.Context, args []string) (outcome.Status, error) {
			files, err := golden.Prune(in.dir, args, *models, *dryRun)
			done := map[bool]string{true: "would remove", false: "removed"}[*dryRun]
			switch {
			case err != nil:
				return outcome.Failed, err
			case in.wantsJSON():
				return in.finishJSON(outcome.Clean, value.NewObject("files", files, "removed", !*dryRun))
			case len(files) == 0:
				in.out.Line("There are no orphans.")
			}
			for _, name := range files {
				in.out.Line("%s %s", done, name)
			}
			return outcome.Clean, nil
		}
	},
}
