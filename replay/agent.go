package replay

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/process/proxy"
)

func (r *playing) rerunAgent(ctx context.Context) {
	p, c := r.played, r.of
	if r.options.NoExec || r.options.Agent == nil && len(r.Agent) == 0 {
		p.Unchecked = true
		return
	}
	player := newPlayer(r.Suite, p.Transcript)
	err := proxy.Run(ctx, r.Workspace.Root, r.Suite.Suite, c, r.options.Agent, player)
	// An agent that was refused an answer, then or now, is expected to fail.
	if err != nil && len(player.sortedMisses()) == 0 && (!errors.Is(err, proxy.ErrExited) || !p.Transcript.EndsInRefusal()) {
		p.Failure = err
		return
	}
	if p.Stale = player.causes(); len(p.Stale) > 0 {
		r.noteBreaks(func(e *conversation.Event) {
			if now, differs := player.today[e.Text]; differs {
				e.Text, e.IsError = now.Text, now.IsError
			}
		})
	}
}
