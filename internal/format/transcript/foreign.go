package transcript

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Exchange is a request that someone else's program made, and its response.
type Exchange struct {
	Codec wire.Codec
	// Model is PROVIDER/NAME.
	Model             string
	Request           *value.Value
	Stream            bool
	Style             wire.Style
	Status, ElapsedMS int
	ContentType, Body string
}

// Observe adds an exchange as a turn. The tool results that its request is the first to carry
// go to the calls that they answer.
func (t *Transcript) Observe(x Exchange) {
	shared, items := Split(x.Codec, x.Request)
	reply := x.Codec.Decode(x.Status, x.Body)
	t.Append(Turn{
		Context: (&Context{Protocol: x.Codec.Name(), Model: x.Model, Style: cmp.Or(x.Style, wire.Tools), Stream: x.Stream, Request: shared}).Seal(),
		Status:  x.Status, ContentType: x.ContentType, Body: x.Body,
		ElapsedMS: x.ElapsedMS, InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens,
	}, items)
	// A program may rewrite earlier items, which then are added again with results already known.
	last := &t.Turns[len(t.Turns)-1]
	results := x.Codec.Results(items)
	known := len(x.Codec.Results(items[:last.Keep]))
	if base := cmp.Or(last.Base, len(t.Turns)-1); base > 0 {
		if before := len(x.Codec.Results(t.Items(base - 1))); before < len(results) {
			known = max(known, before)
		}
	}
	for _, result := range results[known:] {
		t.attach(result, last.Base)
	}
}

// attach gives a result to the call that awaits it: by id if one matches, else by tool or order.
// Ids repeat on some servers, so the turn that the request continues, counted from 1, is tried first.
func (t *Transcript) attach(result wire.ToolResult, continued int) {
	var order []int
	for turn := len(t.Turns) - 2; turn >= 0; turn-- {
		order = append(order, turn)
	}
	if continued > 0 {
		order = slices.Insert(order, 0, continued-1)
	}
	byID := func(call wire.Call) bool { return call.ID != "" && call.ID == result.CallID }
	byTool := func(call wire.Call) bool {
		return (call.ID == "" || result.CallID == "") && (result.Tool == "" || result.Tool == call.Tool)
	}
	for _, answers := range []func(wire.Call) bool{byID, byTool} {
		for _, index := range order {
			turn := &t.Turns[index]
			for i, call := range turn.Context.Codec().Decode(turn.Status, turn.Body).Calls {
				if answers(call) && !slices.ContainsFunc(turn.Runs, func(run ToolRun) bool { return run.Call == i+1 }) {
					attempt := contract.ResultOfAgent(result.Text, result.IsError).Value()
					run := ToolRun{Call: i + 1, Source: FromAgent, Attempts: []value.Value{*attempt}}
					if index != len(t.Turns)-2 {
						run.Seen = len(t.Turns)
					}
					turn.Runs = append(turn.Runs, run)
					return
				}
			}
		}
	}
}
