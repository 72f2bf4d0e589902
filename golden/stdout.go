package golden

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// stdoutOf returns what a case pins of its agent's output. Where the agent did not run to its end, that is what was
// pinned before.
func (r *gating) stdoutOf(key goldenfile.Key, played *playback.Played) []string {
	if !r.Suite.PinsStdout || played.Stdout != nil {
		return played.Stdout
	}
	if former, renamed := r.Former[key]; renamed {
		key = former
	}
	if before := r.Pinned.Find(key); before != nil {
		return before.Stdout
	}
	return nil
}

func (c *causes) compareStdout(before, after []string, why *explainer) (change outcome.Change, differs bool) {
	if slices.Equal(before, after) {
		return change, false
	}
	side := func(lines []string) outcome.Side {
		if lines == nil {
			return outcome.Side{}
		}
		return outcome.Side{State: "pinned"}
	}
	change = outcome.Change{Axis: outcome.StdoutAxis, Before: side(before), After: side(after)}
	change.Kind = kindOf(change.Before.State, change.After.State, "")
	for _, line := range diff.Text(c.exit.Text(strings.Join(before, "\n")), strings.Join(after, "\n")) {
		change.Findings = append(change.Findings, contract.Finding{Clause: outcome.StdoutAxis, Message: line})
	}
	cause := outcome.Cause{
		Name:   outcome.AgentCause,
		Detail: "the agent prints something else for the same answers",
		Spot:   c.suite.Spots["agent"],
	}
	switch {
	case before == nil:
		cause = outcome.Cause{
			Name:   outcome.ExpectationCause,
			Detail: "the golden does not pin the output yet",
			Spot:   c.suite.Spots["stdout"],
		}
	case after == nil:
		cause = outcome.Cause{
			Name:   outcome.ExpectationCause,
			Detail: "`stdout: pinned` was removed",
			Spot:   c.suite.Spot,
		}
	case why != nil && why.rerecorded:
		cause = outcome.Cause{Name: outcome.RecordingCause, Detail: recordingChanged}
	}
	change.Causes = []outcome.Cause{cause}
	return change, true
}
