// Package importer turns other tools' recordings and `check` lines into cases and transcripts.
package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/cassette"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/run/check"
)

// Import collects conversations, and writes nothing until Write.
type Import struct {
	// Into is the suite that takes them, or nil if it is still to be made.
	Into *suite.Suite
	// Model, if set, names the run in place of what the recordings say.
	Model string
	// Remaining is a step that Write has left to the user, if any.
	Remaining string

	conversations []conversation
	taken         map[[2]string]bool
}

type conversation struct {
	id, system string
	intent     *value.Value
	*transcript.Transcript
}

// Add takes in a cassette or a line.
func (im *Import) Add(item check.Item) error {
	if item.Exchanges != nil {
		im.addExchanges(strings.TrimSuffix(path.Base(item.Place.File), path.Ext(item.Place.File)), item.Exchanges, im.mode(), nil)
		return nil
	}
	line, err := check.ParseLine(item)
	if err != nil {
		return err
	}
	// Without an id a line is named for its content, since the next file has the same line numbers.
	id, mode := cmp.Or(line.Get("case"), line.Get("id"), value.NewString("line-"+value.Hash(line.Text)[:8])).Text, cmp.Or(line.Get("mode").Str(), im.mode())
	codec, err := line.Codec()
	switch request := line.Request(); {
	case line.IsExchange() && err != nil:
		return err
	case line.IsExchange() && request != nil:
		x := cassette.Exchange{Protocol: codec.Name(), Model: cmp.Or(request.Get("model").Str(), line.Get("model").Str()), Request: request}
		x.Status, x.Body = line.Response()
		im.addExchanges(id, []cassette.Exchange{x}, mode, line.Get("intent"))
	case im.Into == nil:
		return line.Fault("", "this record has no `request` to take tools from; import it into a suite that has them, with --suite NAME")
	default:
		im.addBare(id, line, codec, mode)
	}
	return nil
}

func (im *Import) mode() string { return cmp.Or(im.Into, &suite.Suite{Mode: suite.Native}).Mode }

func (im *Import) redactor() *redact.Redactor {
	return redact.New(nil, cmp.Or(im.Into, &suite.Suite{}).Redact)
}

// addExchanges makes one conversation for each model in a recording.
func (im *Import) addExchanges(id string, exchanges []cassette.Exchange, mode string, intent *value.Value) {
	hide, byModel := im.redactor(), map[string]*transcript.Transcript{}
	for i, x := range exchanges {
		codec := wire.ByName(x.Protocol)
		retried := slices.ContainsFunc(exchanges[i+1:], func(later cassette.Exchange) bool { return value.Equal(later.Request, x.Request) })
		if retried && !provider.Storable(codec, provider.Response{Status: x.Status, ContentType: x.ContentType, Body: x.Body}) {
			continue
		}
		x.Model = cmp.Or(im.Model, strings.TrimSuffix(x.Protocol, "-chat")+"/"+cmp.Or(x.Model, "unknown"))
		x.Request, x.Body = hide.Value(x.Request), hide.Body(x.Body)
		if byModel[x.Model] == nil {
			system, prompt := codec.Prompt(x.Request)
			byModel[x.Model] = im.begin(conversation{id: id, system: system, intent: intent}, x.Model, prompt)
		}
		byModel[x.Model].Observe(check.Observed(x, mode))
	}
}

// addBare takes a line that has an answer and no request. Its history becomes the earlier turns.
func (im *Import) addBare(id string, line check.Line, codec wire.Codec, mode string) {
	hide, model := im.redactor(), cmp.Or(im.Model, line.Get("model").Str(), "unknown")
	t := im.begin(conversation{id: id, intent: line.Get("intent")}, model, hide.Text(line.Get("prompt").Str()))
	for _, record := range append(slices.Clone(line.Get("history").Items()), *line.Value) {
		step, style := value.NewObject("tool", record.Get("tool"), "arguments", record.Get("arguments")), wire.Tools
		if arguments := record.Get("arguments"); arguments.Is(value.Object) {
			step = step.With("arguments", value.Verbatim(arguments.Text))
		} else if !record.Get("tool").Given() {
			step, style = value.NewObject("text", record.Get("text")), wire.Text
		}
		turn := transcript.AuthoredTurn(transcript.BareContext(transcript.AuthoredProtocol, model, style), []value.Value{*step})
		if len(t.Turns) == len(line.Get("history").Items()) && line.IsExchange() {
			turn.Context = transcript.BareContext(codec.Name(), model, check.StyleOf(mode, codec, nil))
			turn.Status, turn.Body = line.Response()
		}
		if result := contract.ResultOf(hide.Value(record.Get("result"))); result != nil {
			turn.Runs = []transcript.ToolRun{{Call: 1, Source: transcript.FromAgent, Attempts: []value.Value{*result.Value()}}}
		}
		turn.Body = hide.Body(turn.Body)
		t.Turns = append(t.Turns, turn)
	}
}

// begin adds a conversation, under an id that its model does not have yet.
func (im *Import) begin(c conversation, model, prompt string) *transcript.Transcript {
	if im.taken == nil {
		im.taken = map[[2]string]bool{}
	}
	for n, wanted := 2, c.id; im.taken[[2]string{model, c.id}]; n++ {
		c.id = fmt.Sprintf("%s-%d", wanted, n)
	}
	im.taken[[2]string{model, c.id}] = true
	c.Transcript = &transcript.Transcript{Model: model, Origin: transcript.Imported, Task: value.NewObject("prompt", prompt)}
	im.conversations = append(im.conversations, c)
	return c.Transcript
}
