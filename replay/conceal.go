package replay

import (
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// noteExposure makes a recording stale that holds what the suite now redacts.
func (r *playing) noteExposure() {
	if r.played.Transcript.Exposed {
		r.played.Stale = append(r.played.Stale, playback.Cause{What: playback.Exposed, Spot: r.Spots["redact"]})
	}
}

// concealed returns a replayed recording as a Go program may print it.
func concealed(run *playback.Run, played *playback.Played) *playback.Played {
	return redact.Conceal(outcome.Exit(run.Redact), played)
}
