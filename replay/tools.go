package replay

import (
	"cmp"
	"context"
	"slices"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// rerun executes one transcript's recorded calls again.
type rerun struct {
	*playing
	tools toolserver.Tools
	// aliases let a later call use the id that the server gave today for the one that it gave then.
	aliases []volatile.Alias
	// differing is today's result of the latest attempt, if it is not the recorded one.
	differing *conversation.Result
	// shifted is that result if it differs only in what is volatile.
	shifted *conversation.Result
}

// rerunTools executes exactly the calls that were executed then, and notes each result that differs.
func (r *playing) rerunTools(ctx context.Context) {
	p := r.played
	tools := toolserver.Tools{Root: r.Workspace.Root, Suite: r.Suite.Suite}
	for _, call := range p.Verdict.Calls() {
		p.NeverRan = p.NeverRan || call.Bucket == judge.Valid && call.Result == nil && tools.CanRun(r.Tool(call.Tool))
	}
	if !slices.ContainsFunc(p.Transcript.Turns, func(turn transcript.Turn) bool { return len(turn.Runs) > 0 }) {
		return
	}
	again := rerun{playing: r, tools: tools}
	defer again.tools.Close()
	today := map[int]*conversation.Result{}
	causesBefore := len(p.Stale)
	callsBefore := 0
	shifted := map[int]*conversation.Result{}
	for i, turn := range p.Transcript.Turns {
		calls := p.Verdict.Answers[i].Calls
		for _, run := range turn.Runs {
			if run.Call < 1 || run.Call > len(calls) || r.Tool(calls[run.Call-1].Tool) == nil {
				continue
			}
			call := calls[run.Call-1]
			for attempt := range run.Attempts {
				again.differing, again.shifted = nil, nil
				if run.Attempts[attempt].Get("fault").True() {
					continue
				}
				p.Failure = again.attempt(ctx, r.Tool(call.Tool), call.Arguments, run, attempt)
				if p.Failure != nil {
					return
				}
			}
			today[callsBefore+run.Call] = again.differing
			if again.shifted != nil {
				shifted[callsBefore+run.Call] = again.shifted
			}
		}
		callsBefore += len(calls)
	}
	if len(p.Stale) > causesBefore {
		r.noteBreaks(func(e *conversation.Event) { e.Result = cmp.Or(today[e.Call], e.Result) })
	}
	r.holdVolatile(shifted)
}

// attempt repeats one attempt.
func (r *rerun) attempt(
	ctx context.Context,
	tool *contract.Tool,
	arguments *value.Value,
	run transcript.ToolRun,
	index int,
) error {
	result := toolserver.Fixture(tool, arguments, index+1)
	what := "a fixture of " + tool.Name + " changed"
	switch redacted := r.Redactor != nil && redact.Shows(arguments.JSON()); {
	case redacted: // the call cannot be made as it was
		r.played.Unchecked = true
		return nil
	case result != nil:
	case r.Server == nil:
		r.note(playback.Cause{
			What: "no fixture of " + tool.Name + " matches its recorded call any more",
			Diff: []string{arguments.Brief()},
			Spot: tool.Entry,
		})
		return nil
	case r.options.NoExec && run.Source == transcript.FromServer:
		r.played.Unchecked = true
		return nil
	case r.options.NoExec:
		r.note(playback.Cause{
			What: "a fixture of " + tool.Name + " was removed",
			Diff: []string{arguments.Brief()},
			Spot: tool.Entry,
		})
		return nil
	default:
		var err error
		recorded := run.Attempts[index].Get("payload")
		r.tools.KeepWrapper = toolserver.IsWrapped(conversation.Detach(recorded))
		result, _, err = r.tools.Run(ctx, tool, volatile.Translate(arguments, r.aliases, false), index+1)
		if err != nil {
			return err
		}
		what = "the result of " + tool.Name + " changed"
		if recorded.Get(conversation.Attachments) == nil && result.Payload.Get(conversation.Attachments) != nil {
			what = "the result of " + tool.Name + " has attachments, which the recording lacks"
		}
	}
	exempt := r.Volatile.And(tool.Volatile)
	stored := run.Attempts[index].Without("elapsed_ms")
	then, now := stored, r.Redactor.Value(result.Value()).Without("elapsed_ms")
	if r.played.Transcript.MayBeNumbered {
		then = redact.Unnumbered(stored)
	}
	// The contract sees the recorded call, so only the ids that earlier results gave are put back.
	asGiven := now.With("payload", volatile.Translate(now.Get("payload"), r.aliases, true))
	r.aliases = append(r.aliases, exempt.Aliases(then.Get("payload"), now.Get("payload"))...)
	now = now.With("payload", volatile.Translate(now.Get("payload"), r.aliases, true))
	before, after := playback.Comparable(then, exempt), playback.Comparable(now, exempt)
	if !value.Equal(before, after) {
		if value.Equal(before.Without("payload"), after.Without("payload")) {
			before, after = before.Get("payload"), after.Get("payload")
		}
		r.note(playback.Cause{
			What:          what,
			Diff:          diff.Values(before, after),
			Spot:          tool.Entry,
			MayBeVolatile: run.Source == transcript.FromServer,
		})
		r.differing = conversation.ResultOf(numberedLike(stored, now))
	} else if tool.Result != nil && !exempt.IsEmpty() &&
		!value.Equal(then, asGiven) {
		r.shifted = conversation.ResultOf(numberedLike(stored, asGiven))
	}
	return nil
}

func (r *playing) note(cause playback.Cause) {
	same := func(other playback.Cause) bool { return other.Key() == cause.Key() }
	if !slices.ContainsFunc(r.played.Stale, same) {
		r.played.Stale = append(r.played.Stale, cause)
	}
}
