package check

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Line is one parsed line of input.
type Line struct {
	*value.Value
	place source.Place
	text  string
	// Logged is the conversation in a line that is no single answer, and Model that of its last request.
	Logged *conversation.Conversation
	Model  string
	// Unread are the parts of Logged that could not be read.
	Unread source.Errors
}

// ParseLine parses an item's text. It is lenient, so that a model's mistake in a line is a verdict.
func ParseLine(item Item) (Line, error) {
	l, err := parseJSON(item, isArguments)
	switch {
	case err != nil:
		return l, err
	case item.single != nil || item.records == nil && l.isSingle():
		return l, l.validate()
	}
	return l, l.readLog(item)
}

func parseJSON(item Item, unread func(key string, depth int) bool) (Line, error) {
	l := Line{Value: item.single, place: item.Place, text: item.Text}
	if item.single != nil {
		return l, nil
	}
	if item.records == nil { // or else each was checked when it was sifted
		if fault := source.NotUTF8(item.Text); fault != nil {
			return l, l.errorAt(fault.Offset, "%s", fault.Message())
		}
	}
	l.text = strings.TrimRight(item.Text, "\r\n")
	var err error
	l.Value, err = value.ParseRecord(l.text, unread, "tools")
	if err != nil {
		offset := min(err.(*value.SyntaxError).Offset, len(l.text))
		return l, l.errorAt(
			offset,
			"not valid JSON: %v; %s",
			err,
			source.JSONRemedy(l.text[offset:], "give one JSON object to a line, a JSON array of them, or a cassette"),
		)
	}
	return l, nil
}

// isSingle reports whether the line is one call, text or exchange. A logged request may have a `body` too.
func (l Line) isSingle() bool {
	return l.Get("tool").Given() || l.Get("text").Given() ||
		l.IsExchange() && (l.Get("protocol") != nil || logs.Sift(l.Value) == nil)
}

func (l *Line) readLog(item Item) error {
	log := logs.Read(l.Value)
	for _, unread := range log.Unread {
		place := item.Place
		if item.records != nil {
			place = item.records.Place(unread.Offset)
		}
		l.Unread = append(l.Unread, &source.Error{Place: place, Message: unread.Message})
	}
	switch {
	case log.Conversation != nil:
		l.Logged = log.Conversation
		l.Model = log.Model
		log.Place = item.Place
		return nil
	case l.Unread != nil:
		return l.Unread
	case item.records != nil:
		return l.errorAt(0, "this conversation has no messages and no calls; leave it out, or log their content")
	case l.Kind != value.Object:
		return l.errorAt(0, "found %s where a record should be; make it a JSON object", l.Brief())
	}
	return l.Fault(
		"",
		"the record has nothing to check; give it `messages`, or `tool` and `arguments`, or `text`, or `protocol` and `body`. The known logs are %s",
		logs.Known,
	)
}

// isArguments picks a call's arguments, which are parsed strictly later, if their size allows.
func isArguments(key string, depth int) bool { return depth == 1 && key == "arguments" }

func (l Line) errorAt(offset int, format string, args ...any) error {
	place, before := l.place, l.text[:min(offset, len(l.text))]
	if breaks := strings.Count(before, "\n"); breaks > 0 {
		place.Line = place.Line + breaks
		place.Col = 1
		before = before[strings.LastIndexByte(before, '\n')+1:]
	}
	place.Col += utf8.RuneCountInString(before)
	return &source.Error{Place: place, Message: fmt.Sprintf(format, args...)}
}

// Fault returns an error at one of the line's keys, or else at its start.
func (l Line) Fault(key, format string, args ...any) error {
	return l.errorAt(int(cmp.Or(l.Get(key), l.Value).Offset), format, args...)
}

// OwnID returns the id that the line or its trace states, or nil.
func (l Line) OwnID() *value.Value {
	if l.Logged != nil {
		return l.Logged.ID
	}
	if id := l.Get("id"); id.Given() {
		return id
	}
	return nil
}

// HasID reports whether one of the item's verdicts would have that id.
func (item Item) HasID(id string) bool {
	if item.Exchanges != nil {
		return id == item.Place.File || strings.HasPrefix(id, item.Place.File+"#")
	}
	line, _ := ParseLine(item)
	return Verdict{ID: line.ID()}.Name() == id
}

// ID returns the line's own id, or else its place.
func (l Line) ID() *value.Value {
	if id := l.OwnID(); id != nil {
		return id
	}
	if l.Logged != nil && l.place.Line == 1 && l.place.Col > len("[[") { // a list on one line holds many
		return value.NewString(l.place.String())
	}
	return value.NewString(fmt.Sprintf("%s:%d", l.place.File, l.place.Line))
}

var kindOfKey = []struct {
	key  string
	kind value.Kind
}{{"tool", value.String}, {"text", value.String}, {"history", value.Array}, {"intent", value.Object}, {"result", value.Object}, {"status", value.Number}}

func (l Line) validate() error {
	for _, known := range kindOfKey {
		// An unknown key is ignored, and `status` is known only to an exchange.
		if member := l.Get(known.key); member.Given() && member.Kind != known.kind &&
			(known.key != "status" || l.IsExchange()) {
			return l.Fault(known.key, "`%s` is %s; make it a JSON %s", known.key, member.Brief(), known.kind)
		}
	}
	// Only a model's own words may be past the limits of strict JSON.
	for _, key := range []string{"history", "intent", "result"} {
		if member := l.Get(key); member.Given() {
			if _, err := value.Parse(member.Text); err != nil {
				return l.Fault(key, "`%s` is not strict JSON: %v; correct it", key, err)
			}
		}
	}
	history := l.Get("history").Items()
	for i := range history {
		if err := l.validateRecord(&history[i]); err != nil {
			return err
		}
	}
	if err := l.validateRecord(l.Value); err != nil {
		return err
	}
	if mode := l.Get("mode"); mode.Given() && !slices.Contains(suite.Modes, mode.Str()) {
		return l.Fault("mode", "`mode` is %s%s", mode.Brief(), suggest.HintOrList(mode.Str(), suite.Modes))
	}
	return nil
}

// validateRecord checks the line's own call, or one of its history.
func (l Line) validateRecord(record *value.Value) error {
	if other := misnamedArguments(record); other != nil && !l.IsExchange() {
		const words = "this call has `%s` and no `arguments`, so it would be judged as empty; " +
			`rename it, or add "arguments": {}`
		return l.errorAt(int(other.Offset), words, other.Key)
	}
	return l.validateResult(record.Get("result"))
}

// misnamedArguments returns the member that seems to hold a call's arguments under another name, or nil.
func misnamedArguments(record *value.Value) *value.Value {
	if !record.Get("tool").Given() || record.Get("arguments").Given() {
		return nil
	}
	for _, member := range record.Members() {
		name := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(member.Key), "tool"), "_")
		known := slices.Contains([]string{"args", "kwargs", "input", "inputs", "parameters", "params"}, name) ||
			suggest.Nearest(name, []string{"arguments"}) != ""
		if known && (member.Kind == value.Object || strings.HasPrefix(strings.TrimSpace(member.Str()), "{")) {
			return &member
		}
	}
	return nil
}

func (l Line) validateResult(result *value.Value) error {
	if !result.Given() {
		return nil
	}
	if !slices.ContainsFunc([]string{"status", "payload", "error", "partial"}, func(key string) bool {
		return result.Get(key) != nil
	}) {
		return l.errorAt(int(result.Offset), `this result has no status; write it as {"status": "ok", "payload": ...}`)
	}
	if partial := result.Get("partial"); partial.Given() && partial.Kind != value.Bool {
		return l.errorAt(int(partial.Offset), "`partial` is %s; make it true or false", partial.Brief())
	}
	if attempt := result.Get("attempt"); attempt.Given() && attempt.IntOr(-1) < 0 {
		return l.errorAt(
			int(attempt.Offset),
			"`attempt` is %s; make it a whole number, counted from 1",
			attempt.Brief(),
		)
	}
	return nil
}

// IsExchange reports whether the line holds a provider's response.
func (l Line) IsExchange() bool {
	return l.Get("body").Given() && (l.Get("protocol") != nil || !l.Get("tool").Given())
}

// isResponseAlone reports whether the line has a response, and nothing of what came before or after it.
func (l Line) isResponseAlone() bool {
	return l.IsExchange() && !slices.ContainsFunc(l.Kids, func(member value.Value) bool {
		return member.Key == "request" || member.Key == "history" || member.Key == "result" || member.Key == "prompt"
	})
}

// Codec returns the line's protocol.
func (l Line) Codec() (wire.Codec, error) {
	name := l.Get("protocol")
	if codec := protocol.ByName(name.Str()); codec != nil {
		return codec, nil
	}
	return nil, l.Fault(
		"protocol",
		"`protocol` is %s%s",
		name.Brief(),
		suggest.HintOrList(name.Str(), protocol.Names()),
	)
}

// Request returns the line's request, which may have come as a string of JSON, or nil.
func (l Line) Request() *value.Value {
	request := l.Get("request")
	if request.Is(value.String) {
		request, _ = value.ParseLenient(request.Text)
	}
	if !request.Is(value.Object) {
		return nil
	}
	return request
}

// Response returns the line's status and body. A body that came as JSON is taken as it was written.
func (l Line) Response() wire.Response {
	return wire.Response{Status: l.Get("status").IntOr(http.StatusOK), Body: l.Get("body").Text}
}
