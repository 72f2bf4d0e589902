package playback

import (
	"context"
	"errors"
	"net/http"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/proxy"
)

func (r *Run) rerunAgent(ctx context.Context, p *Played, c *suite.Case, execution Execution) {
	agent := execution.Agent
	if execution.Off || agent == nil && len(r.Agent) == 0 {
		p.Unchecked = true
		return
	}
	if agent == nil {
		agent = proxy.CommandAgent(r.Workspace.Root, r.Suite.Suite)
	}
	player := r.NewPlayer(p.Transcript)
	err := agent(ctx, c, player)
	// An agent that was refused an answer, then or now, is expected to fail.
	if err != nil && len(player.Misses()) == 0 && (!errors.Is(err, proxy.ErrExited) || !EndsInRefusal(p.Transcript)) {
		p.Failure = err
		return
	}
	if p.Stale = player.Causes(); len(p.Stale) > 0 {
		r.noteBreaks(p, c, func(e *conversation.Event) {
			if now, differs := player.today[e.Text]; differs {
				e.Text, e.IsError = now.Text, now.IsError
			}
		})
	}
}

// EndsInRefusal reports whether the agent's last request got no answer that it could go on with.
func EndsInRefusal(t *transcript.Transcript) bool {
	return t.CutShort || t.Turns[len(t.Turns)-1].Status >= http.StatusBadRequest
}
