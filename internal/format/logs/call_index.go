package logs

import (
	"sort"

	"github.com/callpact/callpact/internal/conversation"
)

// callIndex holds calls in order of time: by id, by content and by tool.
type callIndex map[string][]*shownCall

func keysOf(call conversation.Call) [3]string {
	return [3]string{"id " + call.ID, "content " + call.Content(), "tool " + call.Tool}
}

func (index callIndex) add(call *shownCall) {
	for _, key := range keysOf(call.Call) {
		index[key] = append(index[key], call)
	}
}

// take finds the call that a run carried out: in the last reply before it, or else in the history after it.
func (index callIndex) take(run *segment, way int) *shownCall {
	if way == 0 && run.callID == "" || way == 1 && run.arguments == nil {
		return nil
	}
	calls := index[keysOf(run.call())[way]]
	after := sort.Search(len(calls), func(i int) bool { return calls[i].time > run.start })
	from := after
	if after > 0 {
		from = sort.Search(after, func(i int) bool { return calls[i].time >= calls[after-1].time })
	}
	for _, call := range calls[from:] {
		if call.run == nil && (way != 2 || call.ID == "" || run.callID == "" || run.arguments == nil) {
			call.run = run
			return call
		}
	}
	return nil
}
