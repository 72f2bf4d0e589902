package main

import (
	"context"
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/importer"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/run/check"
	"github.com/callpact/callpact/internal/run/workspace"
)

var importVerb = verb{
	name: "import", arguments: "[FILE...]", summary: "Turn vcrpy, go-vcr, Ruby VCR or HAR files, or check lines, into a suite.",
	example: "callpact import --suite support tests/cassettes",
	define: func(in *invocation) action {
		var im importer.Import
		name := in.String("suite", "imported", "the `name` of the suite to make, or to add to")
		in.StringVar(&im.Model, "model", "", "the `model` that answered, where the recordings do not say")
		return func(_ context.Context, args []string) (gate.Status, error) {
			if len(args) == 0 && terminal.IsTerminal(in.stdin) {
				return gate.Failed, errors.New("there is nothing to import; name files or folders, or pipe JSON Lines in")
			}
			w, err := openImportTarget(in.dir, *name, &im)
			if err != nil {
				return gate.Failed, err
			}
			var faults source.Errors
			reader := check.Reader{Stdin: in.stdin, Batch: func(items []check.Item) error {
				for _, item := range items {
					faults.Add(im.Add(item), source.Spot{})
				}
				return nil
			}}
			if err := errors.Join(reader.Read(args), faults.Err()); err != nil {
				return gate.Failed, err
			}
			counts, err := im.Write(w, *name)
			if err != nil {
				return gate.Failed, err
			}
			return reportImport(in, *name, counts, im.Remaining)
		}
	},
}

func openImportTarget(dir, name string, im *importer.Import) (workspace.Workspace, error) {
	w, err := workspace.OpenOrStart(dir)
	if err != nil {
		return w, err
	}
	names, err := w.SuiteNames()
	if err != nil || !slices.Contains(names, name) {
		return w, errors.Join(err, workspace.CheckSuiteName(name))
	}
	suites, err := w.Suites([]string{name})
	im.Into = suites[0]
	return w, err
}

func reportImport(in *invocation, name string, counts []importer.Count, remaining string) (gate.Status, error) {
	if in.wantsJSON() {
		return in.finishJSON(gate.Clean, value.NewObject("suite", name, "remaining", value.UnlessZero(remaining), "runs", value.Map(counts, func(c importer.Count) *value.Value {
			return value.NewObject("model", c.Model, "imported", c.Imported, "skipped", c.Skipped)
		})))
	}
	for _, c := range counts {
		in.out.Line("%s  imported %s", terminal.Bold.Sprintf("%s  %s", name, c.Model), terminal.Count(c.Imported, "transcript"))
		if c.Skipped > 0 {
			in.out.Line("  skipped %d whose ids already have a transcript; if they are other recordings, give them other ids or another --suite", c.Skipped)
		}
	}
	in.out.Block("", remaining)
	in.out.Line("Pin their verdicts with: callpact accept %s", terminal.Argument(name))
	return gate.Clean, nil
}
