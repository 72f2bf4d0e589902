package gateway

import (
	"cmp"
	"crypto/rand"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
	lru "github.com/hashicorp/golang-lru/v2"
)

// memory is all that outlasts a request: the conversations whose requests may not hold all their history.
type memory struct {
	conversations *judge.Memory
	// links are by the ids of the replies and conversations that a provider keeps.
	links *lru.Cache[string, link]
}

// link is what a request that names such an id goes on from.
type link struct {
	// key is the conversation's, and reply the provider's true id for the reply.
	key, reply string
	// owed is a list, in JSON, of the results that the provider waits for and the client does not know of.
	owed string
}

// unnamed starts the key of a conversation that has no name but the ids of its replies.
const unnamed = "replies-"

func newMemory(c *contract.Contract) *memory {
	links, _ := lru.New[string, link](limits.ForgottenConversations) // it fails only for a size below 1
	return &memory{judge.NewMemory(c), links}
}

// keptID returns the id of the provider's conversation that a request joins, or "".
func keptID(x wire.Exchange) string {
	kept := x.Request.Get(x.Codec.Traits().KeptKey)
	return cmp.Or(kept.Str(), kept.Get("id").Str())
}

// historyOf returns the history of a request, whose header may name its conversation.
func (m *memory) historyOf(p *policy, x wire.Exchange, name string, offered []conversation.Tool) *history {
	h := &history{memory: m, policy: p, asked: x, offered: offered, key: name}
	traits := x.Codec.Traits()
	if id := cmp.Or(keptID(x), wire.Continues(x.Codec, x.Request)); id != "" {
		var known bool
		h.link, known = m.links.Get(id)
		h.key = cmp.Or(h.link.key, name, keptID(x))
		h.isStateful = true
		h.isUnknown = !known && keptID(x) == "" // a conversation's id is new at its start
	}
	mayGoOn := traits.PreviousKey != "" && x.Request.Get("store").JSON() != "false"
	if h.key == "" && (mayGoOn || h.isStateful) {
		h.key = unnamed + rand.Text()
	}
	return h
}
