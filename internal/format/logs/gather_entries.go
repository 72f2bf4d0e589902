package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

func (g *Gatherer) addEntry(p Piece) error {
	if p.session != "" || p.id != "" {
		return g.shelf.put(g.sessions.named("entries "+cmp.Or(p.session, p.Place.File)+" "+p.id), p)
	}
	if p.opens && g.rollout != nil && g.rollout.speaks {
		if err := g.endRollout(); err != nil {
			return err
		}
	}
	g.rollout = cmp.Or(g.rollout, &bundle{})
	return g.shelf.put(g.rollout, p)
}

func (g *Gatherer) endRollout() error {
	entries := g.rollout
	g.rollout = nil
	if entries == nil || !entries.speaks {
		return nil
	}
	return g.InTurn(entries.bytes, func() error { return g.emitBundles(entries) })
}

// emitBatches lets out each request with its answer, and then the answers that have none.
func (g *Gatherer) emitBatches() error {
	for _, requests := range g.requests.inOrder {
		answers := g.answers.named(requests.name)
		answers.sent = true
		if len(requests.items) > 1 || len(answers.items) > 1 {
			message := "several batches have the custom_id " + value.Quote(requests.name) + "; check one batch at a time"
			g.Refuse(&source.Error{Place: g.shelf.place(requests.items[0]), Message: message})
		} else if err := g.emitBundles(requests, answers); err != nil {
			return err
		}
	}
	for _, answers := range g.answers.inOrder {
		for i := 0; i < len(answers.items) && !answers.sent; i++ {
			if err := g.emitBundles(&bundle{items: answers.items[i : i+1], kind: batchAnswer}); err != nil {
				return err
			}
		}
	}
	return nil
}
