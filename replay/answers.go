package replay

import (
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Answers are those of an agent's recording, for a recorder that keeps what is still current.
type Answers struct{ player *player }

// AnswersOf returns the answers in a transcript.
func AnswersOf(s *playback.Suite, t *transcript.Transcript) *Answers {
	return &Answers{newPlayer(s, t)}
}

// Take returns, once, the exchange that a replay would serve for a request, with today's volatile values.
func (a *Answers) Take(asked wire.Exchange, to proxy.Destination) (wire.Exchange, bool) {
	index, response := a.player.take(asAsked(asked, to))
	if index < 0 {
		return wire.Exchange{}, false
	}
	then := a.player.recorded.Exchange(index)
	then.Response = response
	return then, true
}
