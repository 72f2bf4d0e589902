package judge

import (
	"sync"

	"github.com/callpact/callpact/internal/base/slab"
	"github.com/callpact/callpact/internal/contract"
)

// room holds what only a judge's work needs. No verdict may point into it, or into the history.
type room struct {
	followed slab.Slab[followed]
	turns    slab.Slab[contract.Turn]
	earlier  slab.Slab[*contract.Earlier]
}

// idleJudges are empty, and keep their room for the next conversation that is judged whole.
var idleJudges = sync.Pool{New: func() any { return new(Judge) }}

func (j *Judge) retire() {
	*j = Judge{
		history: j.history.Emptied(),
		calls:   slab.Emptied(j.calls),
		room:    room{j.room.followed.Emptied(), j.room.turns.Emptied(), j.room.earlier.Emptied()},
	}
	idleJudges.Put(j)
}
