package transcript

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const remedy = "restore the file from git, or delete it and record again"

// decoder reads one file and keeps its first fault.
type decoder struct {
	file *source.File
	err  error
}

func (d *decoder) fail(at *value.Value, found string) {
	if d.err == nil {
		d.err = d.file.Errorf(int(at.Offset), "%s; %s", found, remedy)
	}
}

// need returns a member that must be there and of that kind.
func (d *decoder) need(v *value.Value, key string, kind value.Kind) *value.Value {
	if member := v.Get(key); member.Is(kind) {
		return member
	}
	d.fail(v, "`"+key+"` is missing or not a JSON "+kind.String())
	return &value.Value{Offset: v.Offset}
}

// isBody picks a turn's response, which its codec will parse.
func isBody(key string, depth int) bool { return depth == 3 && key == "body" }

func open(file *source.File, unread func(key string, depth int) bool) (*decoder, *value.Value, error) {
	// Lenient, because a transcript holds whatever a model wrote, nested a few levels deeper.
	root, err := value.ParseAround(file.Text, unread)
	if err != nil {
		if conflict := file.Conflict(); conflict != nil {
			return nil, nil, conflict
		}
		return nil, nil, file.Errorf(err.(*value.SyntaxError).Offset, "%v; %s", err, remedy)
	}
	d := &decoder{file: file}
	if stated := d.need(root, "callpact", value.Number); stated.IntOr(0) > Version {
		return nil, nil, file.Errorf(
			int(stated.Offset),
			"transcript format %s is newer than this callpact, which reads up to %d; upgrade callpact",
			stated.Text, Version,
		)
	} else if stated.IntOr(0) < 1 {
		d.fail(stated, "`callpact` is not a format version")
	}
	return d, root, d.err
}

// Decode reads a transcript. contexts finds a context by its hash, and gives nil if there is none.
func Decode(file *source.File, contexts func(hash string) (*Context, error)) (*Transcript, error) {
	d, root, err := open(file, isBody)
	if err != nil && file.Conflict() != nil {
		return nil, afterMerge(file, file.Conflict(), "the transcript has the marks of a merge conflict", contexts)
	} else if err != nil {
		return nil, err
	}
	turns := d.need(root, "turns", value.Array)
	t := &Transcript{
		Model:    d.need(root, "model", value.String).Text,
		Origin:   root.Get("origin").Str(),
		Recorded: root.Get("recorded").Str(),
		Task:     d.need(root, "task", value.Object),
		Crashed:  root.Get("agent_failed").True(),
		CutShort: root.Get("reached_max_turns").True(),
		Turns:    make([]Turn, len(turns.Kids)),
	}
	t.FileBytes = len(file.Text)
	t.OnlyTurn = root.Get("only_turn").IntOr(0)
	for _, count := range root.Get("struck").Items() {
		t.Struck = append(t.Struck, count.IntOr(0))
	}
	if t.Origin == Shadow {
		t.Shadow = d.shadowing(root, len(t.Turns))
	} else if !slices.Contains([]string{Direct, Scripted, Agent, Imported}, t.Origin) {
		d.fail(root, "`origin` is not direct, script, agent, imported or shadow")
	}
	if log := root.Get("log"); log != nil {
		t.Log = d.log(log)
	} else if len(t.Turns) == 0 {
		d.fail(turns, "the transcript has no turns")
	}
	for i := 0; i < len(t.Turns) && d.err == nil; i++ {
		turn, entry := &t.Turns[i], &turns.Kids[i]
		d.readTurn(turn, entry, i)
		if turn.Keep < 0 ||
			turn.Keep > 0 &&
				(turn.Base < 1 || turn.Base > i || turn.Keep > t.Turns[turn.Base-1].Keep+len(t.Turns[turn.Base-1].Add)) {
			d.fail(entry, "`keep` and `base` do not point into an earlier turn")
		}
		hash := d.need(entry, "context", value.String)
		turn.Context, err = contexts(hash.Text)
		if err != nil {
			return nil, err
		} else if turn.Context == nil && d.err == nil {
			cause := "the transcript's context, " + contextFolder + "/" + value.Shorten(hash.Text, 40) +
				".json, is missing"
			fault := file.Errorf(int(hash.Offset), "%s and must be committed with it; %s", cause, remedy)
			return nil, afterMerge(file, fault, cause, contexts)
		}
	}
	d.readOthers(t, root)
	isNumbered := func(turn Turn) bool { return turn.Context != nil && turn.Context.mayBeNumbered }
	t.MayBeNumbered = redact.MayBeNumbered(file.Text) || slices.ContainsFunc(t.Turns, isNumbered)
	if d.err != nil {
		return nil, d.err
	}
	return t, nil
}

func (d *decoder) readTurn(turn *Turn, entry *value.Value, index int) {
	*turn = Turn{
		Base: entry.Get("base").IntOr(index),
		Keep: entry.Get("keep").IntOr(0),
		Add:  d.need(entry, "add", value.Array).Kids,
		Response: wire.Response{
			Status:      d.need(entry, "status", value.Number).IntOr(0),
			ContentType: entry.Get("content_type").Str(),
			Body:        d.body(entry),
			Elapsed:     time.Duration(entry.Get("elapsed_ms").IntOr(0)) * time.Millisecond,
		},
		History:      entry.Get("history").True(),
		Fault:        entry.Get("fault").True(),
		InputTokens:  entry.Get("input_tokens").IntOr(0),
		OutputTokens: entry.Get("output_tokens").IntOr(0),
	}
	if turn.Status < 100 || turn.Status > 999 {
		d.fail(entry, "`status` is not an HTTP status")
	}
	for _, run := range entry.Get("results").Items() {
		attempts := d.need(&run, "attempts", value.Array).Kids
		if len(attempts) == 0 ||
			slices.ContainsFunc(attempts, func(attempt value.Value) bool { return attempt.Kind != value.Object }) {
			d.fail(&run, "`attempts` is not a list of results")
		}
		turn.Runs = append(turn.Runs, ToolRun{
			d.need(&run, "call", value.Number).IntOr(0),
			run.Get("source").Str(),
			attempts,
			run.Get("seen").IntOr(0),
		})
	}
}

func (d *decoder) body(turn *value.Value) string {
	if lines := turn.Get("body_lines"); lines.Is(value.Array) {
		var body strings.Builder
		for i := range lines.Kids {
			body.WriteString(lines.Kids[i].Text)
		}
		return body.String()
	}
	if encoded := turn.Get("body_base64"); encoded != nil {
		body, err := base64.StdEncoding.DecodeString(encoded.Str())
		if err != nil {
			d.fail(encoded, "`body_base64` is not base64")
		}
		return string(body)
	}
	return d.need(turn, "body", value.Object).Text
}

// DecodeContext reads the context that is stored under a hash.
func DecodeContext(file *source.File, hash string) (*Context, error) {
	d, root, err := open(file, nil)
	if err != nil {
		return nil, err
	}
	c := &Context{
		Hash:     hash,
		Protocol: root.Get("protocol").Str(),
		Model:    root.Get("model").Str(),
		Style:    wire.Style(root.Get("style").Str()),
		Stream:   root.Get("stream").True(),
		Flags:    root.Get("flags"),
		Suite:    root.Get("suite"),
		Request:  d.need(root, "request", value.Object),
	}
	c.mayBeNumbered = redact.MayBeNumbered(file.Text)
	if root.Fingerprint() != hash {
		return nil, file.Errorf(
			0,
			"this context no longer matches its name, so it is not what the model saw; restore it from git, and make the edit in the suite",
		)
	}
	if c.Codec() == nil {
		return nil, file.Errorf(0, "the protocol %q is unknown to this callpact; upgrade callpact", c.Protocol)
	}
	return c, d.err
}
