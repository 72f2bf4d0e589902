package playback

import "github.com/callpact/callpact/internal/format/transcript"

// ReachedMaxTurns reports whether max_turns stopped a conversation. A suite that leaves it out asks for one reply, and so misses nothing.
func (r *Run) ReachedMaxTurns(t *transcript.Transcript) bool {
	_, stated := r.Spots["max_turns"]
	return t.CutShort && (stated || len(t.Turns) > 1)
}
