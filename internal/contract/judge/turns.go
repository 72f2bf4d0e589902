package judge

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/contract"
)

// ByUserTurn parts the replies by the user's turn that they belong to. Turns that were not reached are left out.
func (c *Verdict) ByUserTurn() (turns [][]Answer) {
	for rest := c.Answers; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(a Answer) bool { return a.UserTurn > len(turns) })
		if end < 0 {
			end = len(rest)
		}
		turns = append(turns, rest[:end])
		rest = rest[end:]
	}
	return turns
}

// expectTurns holds each of the user's turns to its own expectation.
func expectTurns(wanted []*contract.Expectation, c *Verdict) (misses []contract.Finding) {
	reached := c.ByUserTurn()
	for i, e := range wanted {
		if e == nil {
			continue
		}
		if i >= len(reached) {
			message := fmt.Sprintf(
				"the model was never sent user turn %d, which follows an answer in prose; see max_turns, and how the turn before it ended",
				i+1,
			)
			misses = append(
				misses,
				contract.Finding{Clause: fmt.Sprintf("turn%d:reached", i+1), Message: message, Spot: e.Spot},
			)
			continue
		}
		turn := &Verdict{Bucket: NoCall}
		for _, answer := range reached[i] {
			turn.add(answer)
		}
		for _, miss := range expect(e, turn).Misses {
			miss.Clause = fmt.Sprintf("turn%d:%s", i+1, miss.Clause)
			miss.Message = fmt.Sprintf("in user turn %d, %s", i+1, miss.Message)
			misses = append(misses, miss)
		}
	}
	return misses
}

func (c *Verdict) add(a Answer) {
	c.Answers = append(c.Answers, a)
	c.Bucket = Earliest(c.Bucket, a.Bucket)
	c.InputTokens = c.InputTokens + a.reply.InputTokens
	c.OutputTokens = c.OutputTokens + a.reply.OutputTokens
	c.ElapsedMS = c.ElapsedMS + a.reply.ElapsedMS
}
