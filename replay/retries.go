package replay

import (
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// holdRetries makes a recording stale if it retried an attempt that today's contract would not. A verdict has only the
// last attempt.
func (r *playing) holdRetries() {
	var weighing *judge.Judge
	callsBefore := 0
	for i, turn := range r.played.Transcript.Turns {
		calls := r.played.Verdict.Answers[i].Calls
		for _, run := range turn.Runs {
			// A call that is not valid today shows as a change.
			if len(run.Attempts) < 2 || run.Call < 1 || run.Call > len(calls) ||
				calls[run.Call-1].Bucket != judge.Valid ||
				r.Tool(calls[run.Call-1].Tool) == nil {
				continue
			}
			if weighing == nil {
				weighing = r.weighing()
			}
			tool := r.Tool(calls[run.Call-1].Tool)
			for n := range len(run.Attempts) - 1 {
				result := conversation.ResultOf(&run.Attempts[n])
				result.Attempt = n + 1
				if d := weighing.Weigh(callsBefore+run.Call, result); d.Disposition != contract.Retry {
					r.note(playback.Cause{
						What: "a result of " + tool.Name + " was retried, and its contract says " + d.Disposition,
						Diff: []string{d.Reason},
						Spot: tool.Entry,
					})
					break
				}
			}
		}
		callsBefore += len(calls)
	}
}

// weighing returns a judge that has followed the recording, and can weigh other results for its calls.
func (r *playing) weighing() *judge.Judge {
	j := judge.New(&r.Contract, r.played.Verdict.Conversation, judge.Options{Intent: r.of.Intent})
	_, _ = j.Advance() // the same schemas have just judged the recording
	return j
}
