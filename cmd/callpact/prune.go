package main

import (
	"context"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate"
)

var pruneVerb = verb{
	name: "prune", arguments: "[SUITE...]", summary: "Remove transcripts and goldens that belong to nothing, or retire a model.",
	example: "callpact prune --model ollama/old-model --dry-run",
	define: func(in *invocation) action {
		models := in.StringArray("model", nil, "remove all transcripts and goldens of this `model` (repeatable)")
		dryRun := in.Bool("dry-run", false, "list the files, and remove none")
		return func(_ context.Context, args []string) (gate.Status, error) {
			w, err := in.workspace()
			if err != nil {
				return gate.Failed, err
			}
			pruning, err := gate.PlanPrune(w, args, *models)
			done := "would remove"
			if err == nil && !*dryRun {
				err, done = pruning.Apply(), "removed"
			}
			switch {
			case err != nil:
				return gate.Failed, err
			case in.wantsJSON():
				return in.finishJSON(gate.Clean, value.NewObject("files", pruning.Files, "removed", !*dryRun))
			case len(pruning.Files) == 0:
				in.out.Line("There are no orphans.")
			}
			for _, name := range pruning.Files {
				in.out.Line("%s %s", done, name)
			}
			return gate.Clean, nil
		}
	},
}
