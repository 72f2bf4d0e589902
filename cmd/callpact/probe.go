package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/probe"
)

var probeVerb = verb{
	name: "probe", arguments: "[SUITE...]", summary: "Construct calls that break each keyword and rule, and find rules that never fire.",
	example: "callpact probe robot-ops --output probes.jsonl",
	define: func(in *invocation) action {
		output := in.String("output", "", "write one suite's probes to this `file`, as lines for check")
		return func(_ context.Context, args []string) (outcome.Status, error) {
			suites, err := in.suitesToProbe(args)
			if err != nil {
				return outcome.Failed, err
			}
			if *output != "" && len(suites) > 1 {
				return outcome.Failed, fmt.Errorf("--output takes the probes of one suite, and there are %d; name one", len(suites))
			}
			reports := make([]*probe.Report, len(suites))
			for i, s := range suites {
				if reports[i], err = probe.Run(s); err != nil {
					return outcome.Failed, err
				}
			}
			if !slices.ContainsFunc(reports, func(r *probe.Report) bool { return len(r.Probes) > 0 }) {
				return outcome.Failed, errors.New("there are no tools to probe; an agent's are known from its recordings, so make those with: callpact record")
			}
			if *output != "" {
				if err := atomicfile.Write(*output, reports[0].Lines()); err != nil {
					return outcome.Failed, err
				}
			}
			return in.finishProbe(reports)
		}
	},
}

// suitesToProbe loads the suites that were typed, as names or paths, or else all of the workspace.
func (in *invocation) suitesToProbe(typed []string) (suites []*suite.Suite, err error) {
	if len(typed) == 0 {
		return in.suites()
	}
	for _, name := range typed {
		s, fault := in.findSuite(name)
		suites, err = append(suites, s), errors.Join(err, fault)
	}
	return suites, err
}

func (in *invocation) finishProbe(reports []*probe.Report) (outcome.Status, error) {
	status := outcome.Clean
	if slices.ContainsFunc(reports, (*probe.Report).Fails) {
		status = outcome.Differs
	}
	if in.wantsJSON() {
		return in.finishJSON(status, probe.Document(reports))
	}
	for _, r := range reports {
		r.Print(in.out)
	}
	probe.Summarise(in.out, reports)
	return status, nil
}
