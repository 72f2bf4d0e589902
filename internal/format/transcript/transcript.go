// Package transcript reads and writes recordings: one file for each case, and the contexts they share.
package transcript

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Version is the transcript format that this build writes. It reads the earlier ones too.
const Version = 3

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
	// Crashed is set where the agent or the test failed. Only evidence is kept in spite of that.
	Crashed bool
	Turns   []Turn
	// Struck counts the strikes of each of the task's faults.
	Struck []int
	// OnlyTurn, if set, is the one reply of an import that is judged. Those before it are history.
	OnlyTurn int
	// OwnModels says that an agent's requests went to the models that it named itself.
	OwnModels bool
	// KeepsOthers says that Others are all the other exchanges that an agent had. Without it, none are known.
	KeepsOthers bool
	Others      []Other
	// Log is the record that a conversation was imported from, in the place of turns.
	Log string
	// Shadow is set for that origin.
	Shadow *Shadowing

	// FileBytes is the size of the file that it was read from, if any.
	FileBytes int
	// Exposed says that its files hold text which its Store hid in reading them.
	Exposed bool
	// MayBeNumbered is false where it is known to have no numbered mark of a secret.
	MayBeNumbered bool

	prefixes   map[longerPrefix]*prefix
	secrets    *redact.Redactor
	isRedacted bool
}

// Turn is one request, its response, and the results of the calls in it.
type Turn struct {
	Context *Context
	// The request's conversation is the context's own items, then the first Keep items that
	// turn Base (counted from 1) had after its context's, then Add.
	Base, Keep int
	Add        []value.Value

	wire.Response
	InputTokens, OutputTokens int

	Runs []ToolRun
	// History marks a call that an imported line gave as its history.
	History bool
	// Fault marks a response that a case's fault gave, and that the agent did not ask for again.
	Fault bool
}

// Where a tool's result came from.
const (
	FromFixture = "fixture"
	FromServer  = "server"
	// FromAgent is a copy for the reader, where the next request holds the result itself.
	FromAgent = "agent"
	FromLine  = "line"
	// FromFault is the source where the last attempt was a fault. Any such attempt has `fault`.
	FromFault = "fault"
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

	exposed, mayBeNumbered bool
	// asked is set in a context that was read from a store, which thousands of transcripts may share.
	asked *asked
}

// Codec returns the context's protocol.
func (c *Context) Codec() wire.Codec { return protocol.ByName(c.Protocol) }

// Items returns the conversation that a turn, counted from 0, sent after its context's own items.
func (t *Transcript) Items(turn int) []value.Value {
	this := &t.Turns[turn]
	items := make([]value.Value, this.Keep+len(this.Add))
	for end := len(items); ; this = &t.Turns[this.Base-1] {
		if this.Keep < end {
			copy(items[this.Keep:end], this.Add)
			end = this.Keep
		}
		if end == 0 {
			return items
		}
	}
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

// Context returns the context of the first turn, or an empty one for a log.
func (t *Transcript) Context() *Context {
	if len(t.Turns) == 0 {
		return &Context{}
	}
	return t.Turns[0].Context
}

// Exchange rebuilds a turn, counted from 0.
func (t *Transcript) Exchange(turn int) wire.Exchange {
	c := t.Turns[turn].Context
	return wire.Exchange{
		Codec:    c.Codec(),
		Model:    c.Model,
		Request:  t.Request(turn),
		Stream:   c.Stream,
		Response: t.Turns[turn].Response,
	}
}

// Attempts returns the stored results of a call, counted from 0.
func (turn *Turn) Attempts(call int) []value.Value {
	if i := slices.IndexFunc(turn.Runs, func(run ToolRun) bool { return run.Call == call+1 }); i >= 0 {
		return turn.Runs[i].Attempts
	}
	return nil
}

// EndsInRefusal reports whether the agent's last request got no answer that it could go on with.
func (t *Transcript) EndsInRefusal() bool {
	last := &t.Turns[len(t.Turns)-1]
	if last.Fault { // how the agent takes that is what the case tests
		return false
	}
	return t.CutShort || last.Status >= http.StatusBadRequest || last.isSpoilt()
}

// isSpoilt reports whether the reply's ending fails it. Prose that was only cut excuses no crash, since no golden would
// show it.
func (t *Turn) isSpoilt() bool {
	reply := wire.Read(t.Context.Codec(), t.Context.Style, t.Status, t.Body, true, func(string) bool { return false })
	return reply.Ending.Trouble() != "" &&
		(reply.Error != "" || len(reply.Calls) > 0 && reply.Calls[len(reply.Calls)-1].Fault != nil)
}

// Fingerprint differs between any two recordings.
func (t *Transcript) Fingerprint() string {
	var raw strings.Builder
	raw.WriteString(t.OutsideTurns())
	for _, turn := range t.Turns {
		raw.WriteString(turn.Body + turn.Context.Hash + strconv.FormatInt(turn.Elapsed.Milliseconds(), 10))
	}
	return value.Hash(raw.String())[:8]
}

// OutsideTurns returns what decides its verdicts and is in none of its turns.
func (t *Transcript) OutsideTurns() string {
	if t.Shadow != nil {
		return t.Log + t.Shadow.Recording
	}
	if t.Struck != nil || t.OnlyTurn > 0 {
		return t.Log + fmt.Sprint(t.Struck, t.OnlyTurn)
	}
	return t.Log
}
