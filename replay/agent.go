package replay

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

func (r *playing) rerunAgent(ctx context.Context) {
	p, c := r.played, r.of
	if r.options.NoExec || r.options.Agent == nil && len(r.Agent) == 0 || r.HasTests() && proxy.TestIn(ctx) == nil {
		p.Unchecked = true
		return
	}
	player := newPlayer(r.Suite, p.Transcript)
	printed, err := proxy.Run(ctx, r.Workspace.Root, r.Suite.Suite, c, r.options.Agent, player)
	if errors.Is(err, proxy.ErrReached) {
		p.Failure = err
		return
	}
	p.Unkept = player.unkeptRequests()
	if p.Unkept != nil && errors.Is(err, proxy.ErrExited) && !player.expectsFailure() {
		r.note(playback.Cause{
			What: "the agent fails without an answer to a request that was not recorded",
			Diff: p.Unkept,
			Spot: r.Spots["agent"],
		})
		return
	}
	// An agent that was refused an answer, then or now, is expected to fail.
	if err != nil && !player.missed() && (!errors.Is(err, proxy.ErrExited) || !player.expectsFailure()) {
		p.Failure = err
		return
	}
	p.Stale = player.causes()
	if len(p.Stale) > 0 {
		r.noteBreaks(func(e *conversation.Event) {
			if now, differs := player.today[player.unnumbered(e.Text)]; differs {
				e.Text = redact.NumberedLike(e.Text, now.Text)
				e.IsError = now.IsError
			}
		})
		return
	}
	if p.Transcript.CutShort && !player.expectsFailure() {
		r.note(
			playback.Cause{What: "the agent ends where it went on until max_turns stopped it", Spot: r.Spots["agent"]},
		)
	}
	if r.PinsStdout && r.options.Agent == nil {
		p.Stdout = player.output(printed)
	}
	shifted := map[int]*conversation.Result{}
	for _, e := range p.Verdict.Conversation.Events {
		if e.Kind != conversation.ToolResult {
			continue
		}
		if now, differs := player.shifted[[2]string{e.CallID, player.unnumbered(e.Text)}]; differs {
			shifted[e.Call] = conversation.ResultOfText(redact.NumberedLike(e.Text, now.Text), now.IsError)
		}
	}
	r.holdVolatile(shifted)
}
