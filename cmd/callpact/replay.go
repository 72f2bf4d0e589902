package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
)

var replayVerb = verb{
	name: "replay", arguments: "[SUITE...]", summary: "Judge the recordings offline, and compare the verdicts with the goldens.",
	example: "callpact replay robot-ops --format text --format html=report.html",
	define: func(in *invocation) action {
		var options golden.Options
		var rendering report.Options
		in.selection(&options)
		in.StringVar(&options.Base, "base", "", "compare with the goldens at this git `revision`")
		in.BoolVar(&rendering.All, "all", false, "do not fold long lists")
		requested := outputFlags(in)
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			requested.discardEarlier()
			outputs, err := requested.resolve()
			if err != nil {
				return outcome.Failed, err
			}
			options.Suites, options.Details = args, slices.ContainsFunc(outputs, func(o output) bool { return o.format.Details })
			replayed, err := golden.Replay(ctx, in.dir, options)
			if err != nil {
				return outcome.Failed, err
			}
			result := replayed.Report
			rendering.Prefix = linkPrefix(result.Root)
			for _, o := range outputs {
				if err := o.write(in.stdout, result, rendering); err != nil {
					return outcome.Failed, err
				}
			}
			return result.Status(), nil
		}
	},
}

// linkPrefix leads to the workspace from the root of the repository, where annotations start their paths.
func linkPrefix(root string) string {
	for top := root; top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Stat(filepath.Join(top, ".git")); err != nil {
			continue
		}
		if relative, err := filepath.Rel(top, root); err == nil && relative != "." {
			return filepath.ToSlash(relative) + "/"
		}
		break
	}
	return ""
}
