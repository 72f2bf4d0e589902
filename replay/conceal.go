package replay

import (
	"slices"

	"github.com/callpact/callpact/internal/workspace/playback"
)

// conceal redacts what today's programs said, and notes a recording that holds what it should not.
func (r *playing) conceal() {
	p := r.played
	if p.Failure != nil || len(p.Stale) > 0 {
		hide := r.Redactor.Printing()
		lines := func(texts []string) []string {
			texts = slices.Clone(texts) // many cases share a context's causes
			for i := range texts {
				texts[i] = hide.Message(texts[i])
			}
			return texts
		}
		p.Failure, p.Stale = hide.Error(p.Failure), slices.Clone(p.Stale)
		for i, cause := range p.Stale {
			p.Stale[i].Diff, p.Stale[i].Breaks = lines(cause.Diff), lines(cause.Breaks)
		}
	}
	if p.Transcript.Exposed {
		p.Stale = append(p.Stale, playback.Cause{What: playback.Exposed, Spot: r.Spots["redact"]})
	}
}
