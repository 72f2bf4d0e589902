package golden

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// asked says when and how callpact asked for a recording. It is zero for any that it did not ask for itself.
type asked struct {
	when    string
	context *transcript.Context
}

func askedFor(t *transcript.Transcript) asked {
	if t.Origin != transcript.Direct && t.Origin != transcript.Shadow {
		return asked{}
	}
	return asked{when: strings.Clone(t.Recorded), context: t.Context()}
}

// markMixed makes stale each recording that was made under another --mode or --param than the run's latest.
// Their verdicts are not one model's under one setting, and the next `record` would replace them.
func (r *gating) markMixed() {
	var latest asked
	for _, a := range r.asked {
		if a.context != nil && (latest.context == nil || a.when > latest.when) {
			latest = a
		}
	}
	causes := map[*transcript.Context][]playback.Cause{nil: nil, latest.context: nil}
	for i, a := range r.asked {
		if _, known := causes[a.context]; !known {
			causes[a.context] = r.otherFlags(a.context, latest.context)
		}
		if found := causes[a.context]; found != nil && !r.Cases[i].Stale {
			r.asideOf(i).stale = slices.Clone(found)
			r.Cases[i].Stale = true
		}
	}
}

func (r *gating) otherFlags(context, latest *transcript.Context) []playback.Cause {
	inForce := func(c *transcript.Context) *value.Value {
		meaning := r.Plan.Meaning(c.Flags)
		params := playback.Overlay(meaning.Get("settings"), meaning.Get("params"))
		params = playback.Overlay(params, c.Flags.Get("params"))
		return value.NewObject("mode", meaning.Get("mode"), "params", params)
	}
	if then, now := inForce(context), inForce(latest); !value.Equal(then, now) {
		const what = "the run's latest recording was made with another --mode or --param"
		return []playback.Cause{{What: what, Diff: diff.Values(then, now)}}
	}
	return nil
}
