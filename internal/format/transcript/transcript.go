// Package transcript reads and writes recordings: one file for each case, and the contexts they share.
package transcript

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Version is the newest transcript format that this build reads.
const Version = 1

// Who held a conversation.
const (
	// Direct is callpact itself, asking a model.
	Direct   = "direct"
	Scripted = "script"
	Agent    = "agent"
	Imported = "imported"
)

// Transcript is one conversation.
type Transcript struct {
	// Model is the run's name.
	Model  string
	Origin string
	// Recorded is an RFC 3339 time in UTC; imported and scripted transcripts have none.
	Recorded string
	// Task is what the case gave the model: {prompt, earlier, script}.
	Task *value.Value
	// CutShort is set when max_turns ended the conversation.
	CutShort bool
	Turns    []Turn
}

// Turn is one request, its response, and the results of the calls in it.
type Turn struct {
	Context *Context
	// The request's conversation is the context's own items, then the first Keep items that
	// turn Base (counted from 1) had after its context's, then Add.
	Base, Keep int
	Add        []value.Value

	Status                               int
	ContentType, Body                    string
	ElapsedMS, InputTokens, OutputTokens int

	Runs []ToolRun
}

// Where a tool's result came from.
const (
	FromFixture = "fixture"
	FromServer  = "server"
	FromAgent   = "agent"
)

// ToolRun is the execution of one call.
type ToolRun struct {
	// Call counts from 1 within the turn.
	Call   int
	Source string
	// Attempts are results as in a `check` line.
	Attempts []value.Value
	// Seen is the turn, counted from 1, whose request first carried the result. It is 0 for the very next.
	Seen int
}

// Context is what many requests share.
type Context struct {
	Hash     string
	Protocol string
	// Model is PROVIDER/NAME, whatever the run is called.
	Model  string
	Style  wire.Style
	Stream bool
	// Suite is what the suite meant when callpact made the request: {mode, system, settings, params, tools}.
	Suite *value.Value
	// Flags are what the command line changed: {mode, params}.
	Flags *value.Value
	// Request is the request without the case's own conversation.
	Request *value.Value
}

// Codec returns the context's protocol.
func (c *Context) Codec() wire.Codec { return wire.ByName(c.Protocol) }

// Items returns the conversation that a turn, counted from 0, sent after its context's own items.
func (t *Transcript) Items(turn int) []value.Value {
	this := &t.Turns[turn]
	if this.Keep == 0 {
		return slices.Clone(this.Add)
	}
	return append(t.Items(this.Base - 1)[:this.Keep], this.Add...)
}

// Request rebuilds the request of a turn, counted from 0.
func (t *Transcript) Request(turn int) *value.Value {
	return t.Turns[turn].Context.With(t.Items(turn))
}

// With returns the request that carries those items.
func (c *Context) With(items []value.Value) *value.Value {
	key := c.Codec().ItemsKey()
	if c.Request.Get(key).Is(value.Null) && len(items) == 1 {
		return c.Request.With(key, &items[0]) // see Split
	}
	if len(items) == 0 {
		return c.Request
	}
	return c.Request.With(key, &value.Value{Kind: value.Array, Kids: slices.Concat(c.Request.Get(key).Items(), items)})
}

// Split parts someone else's request into what a context holds and the conversation's own items.
func Split(codec wire.Codec, request *value.Value) (shared *value.Value, items []value.Value) {
	conversation := request.Get(codec.ItemsKey())
	if !conversation.Given() {
		return request, nil
	}
	if conversation.Kind != value.Array {
		// Some protocols take one bare item. A null in the context marks its place.
		return request.With(codec.ItemsKey(), value.NewNull()), []value.Value{*conversation}
	}
	system := 0
	for role := conversation.At(0).Get("role").Str(); role == "system" || role == "developer"; role = conversation.At(system).Get("role").Str() {
		system++
	}
	return request.With(codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: conversation.Kids[:system]}), conversation.Kids[system:]
}

// Append adds a turn whose request held those items, storing only what no earlier turn had.
func (t *Transcript) Append(turn Turn, items []value.Value) {
	for base := len(t.Turns) - 1; base >= 0 && turn.Keep < len(items); base-- {
		earlier, shared := t.Items(base), 0
		for shared < min(len(earlier), len(items)) && earlier[shared].JSON() == items[shared].JSON() {
			shared++
		}
		if shared > turn.Keep {
			turn.Base, turn.Keep = base+1, shared
		}
		if shared > 0 && shared == len(earlier) {
			break
		}
	}
	turn.Add = items[turn.Keep:]
	t.Turns = append(t.Turns, turn)
}
