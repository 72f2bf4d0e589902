package main

import (
	"context"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
)

var pruneVerb = verb{
	name:      "prune",
	arguments: "[SUITE...]",
	summary:   "Remove transcripts and goldens that belong to nothing, or retire a model.",
	example:   "callpact prune --model ollama/old-model --dry-run",
	define:    definePrune,
}

func definePrune(in *invocation) action {
	models := in.StringArray("model", nil, "remove all transcripts and goldens of this `model` (repeatable)")
	dryRun := in.Bool("dry-run", false, "list the files, and remove none")
	return func(_ context.Context, args []string) (outcome.Status, error) {
		files, err := golden.Prune(in.dir, args, *models, *dryRun)
		if err != nil {
			return outcome.Failed, err
		}
		return outcome.Clean, in.console.Show(report.Pruned{Files: files, Removed: !*dryRun})
	}
}
