package transcript

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

const everyLevel = -1

// Encode returns the transcript's file.
func (t *Transcript) Encode() string {
	turns := value.NewArray()
	for i := range t.Turns {
		turns.Kids = append(turns.Kids, *t.Turns[i].encode(i))
	}
	var log, struck *value.Value
	if len(t.Struck) > 0 {
		struck = value.Verbatim(value.Map(t.Struck, value.NewInt).JSON())
	}
	if t.Log != "" {
		log = encodeLog(t.Log)
	}
	return value.NewObject(
		"callpact", Version,
		"model", t.Model,
		"origin", t.Origin,
		"own_models", value.UnlessZero(t.OwnModels),
		"recorded", value.UnlessZero(t.Recorded),
		"task", value.Verbatim(t.Task.JSON()),
		"reached_max_turns", value.UnlessZero(t.CutShort),
		"agent_failed", value.UnlessZero(t.Crashed),
		"struck", struck,
		"only_turn", value.UnlessZero(t.OnlyTurn),
		"log", log,
		"shadow", t.Shadow.encode(),
		"turns", turns,
		"others", t.encodeOthers(),
	).Indented(everyLevel) + "\n"
}

func (turn *Turn) encode(index int) *value.Value {
	base := turn.Base
	if base == index {
		base = 0 // the turn before is the default
	}
	var runs *value.Value
	for _, run := range turn.Runs {
		entry := value.NewObject(
			"call", run.Call,
			"source", run.Source,
			"seen", value.UnlessZero(run.Seen),
			"attempts", oneToALine(run.Attempts),
		)
		runs = &value.Value{Kind: value.Array, Kids: append(runs.Items(), *entry)}
	}
	bodyKey, body := encodeBody(turn.Body)
	return value.NewObject(
		"context", turn.Context.Hash,
		"history", value.UnlessZero(turn.History),
		"fault", value.UnlessZero(turn.Fault),
		"base", value.UnlessZero(base),
		"keep", value.UnlessZero(turn.Keep),
		"add", oneToALine(turn.Add),
		"status", turn.Status,
		"content_type", turn.ContentType,
		bodyKey, body,
		"input_tokens", turn.InputTokens,
		"output_tokens", turn.OutputTokens,
		"elapsed_ms", int(turn.Elapsed.Milliseconds()),
		"results", runs,
	)
}

func oneToALine(items []value.Value) *value.Value {
	lines := value.NewArray()
	for i := range items {
		lines.Kids = append(lines.Kids, *value.Verbatim(items[i].JSON()))
	}
	return lines
}

// encodeBody picks the most readable form that gives back the exact bytes, also after a CRLF checkout.
func encodeBody(body string) (key string, encoded *value.Value) {
	if !utf8.ValidString(body) {
		return "body_base64", value.NewString(base64.StdEncoding.EncodeToString([]byte(body)))
	}
	v, err := value.Parse(body)
	if err == nil && v.Kind == value.Object && v.Text == body && !strings.ContainsAny(body, "\r\n") {
		return "body", value.Verbatim(body)
	}
	var lines []string
	for line := range strings.Lines(body) {
		if last := len(lines) - 1; last >= 0 && (line == "\n" || line == "\r\n") && len(lines[last]) < 1<<16 {
			lines[last] += line // an event and the blank line that ends it
		} else {
			lines = append(lines, line)
		}
	}
	return "body_lines", value.NewStrings(lines)
}

// content has a version of its own, which is part of the hash, and has not changed.
func (c *Context) content() *value.Value {
	return value.NewObject(
		"callpact", 1, "protocol", c.Protocol, "model", c.Model, "style", string(c.Style), "stream", c.Stream,
		"flags", c.Flags, "suite", c.Suite, "request", c.Request,
	)
}

// named returns a copy with its hash.
func (c Context) named() *Context {
	c.Hash = c.content().Fingerprint()
	c.exposed = false
	return &c
}

// Encode returns the context's file.
func (c *Context) Encode() string {
	const downToEachToolsParts = 4
	return c.content().Indented(downToEachToolsParts) + "\n"
}
