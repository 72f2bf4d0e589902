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
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/run/check"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/recorded"
)

// Import collects conversations, and writes nothing until Write.
type Import struct {
	// Into is the suite that takes them, or nil if it is still to be made.
	Into *suite.Suite
	// Model, if set, names the run in place of what the recordings say.
	Model string
	// Remaining is a step that Write has left to the user, if any.
	Remaining string

	conversations []imported
	offered       playback.Offered
	taken         map[[2]string]bool
}

type imported struct {
	id, system string
	intent     *value.Value
	*transcript.Transcript
}

// Add takes in a cassette or a line.
func (im *Import) Add(item check.Item) error {
	mode := check.Checker{Suite: im.Into}.Mode()
	if item.Exchanges != nil {
		return im.addCassette(item, mode)
	}
	line, err := check.ParseLine(item)
	if err != nil {
		return err
	}
	model := cmp.Or(im.Model, line.Get("model").Str(), "unknown")
	if codec, _ := line.Codec(); codec != nil && line.Request() != nil && line.IsExchange() {
		model = im.modelOf(codec, cmp.Or(line.Request().Get("model").Str(), line.Get("model").Str()))
	}
	t, err := line.Transcript(mode, model)
	if err != nil {
		return err
	}
	if im.Into == nil && t.Log == "" && t.Turns[len(t.Turns)-1].Context.Suite != nil {
		return line.Fault("", "this record has no `request` to take tools from; import it into a suite that has them, with --suite NAME")
	}
	// Without an id a line is named for its content, since the next file has the same line numbers.
	id := cmp.Or(line.Get("case"), line.Get("id"), value.NewString("line-"+value.Hash(line.Text)[:8])).Text
	return im.add(imported{id: id, intent: line.Get("intent"), Transcript: t}, model)
}

func (im *Import) modelOf(codec wire.Codec, name string) string {
	return cmp.Or(im.Model, strings.TrimSuffix(codec.Name(), "-chat")+"/"+cmp.Or(name, "unknown"))
}

// addCassette makes one conversation, in the run of its last request's model.
func (im *Import) addCassette(item check.Item, mode string) error {
	t := &transcript.Transcript{Task: value.NewObject()}
	for i, x := range item.Exchanges {
		repeats := func(later wire.Exchange) bool { return value.Equal(later.Request, x.Request) }
		if provider.Storable(x.Codec, x.Response) || !slices.ContainsFunc(item.Exchanges[i+1:], repeats) {
			x.Model = im.modelOf(x.Codec, x.Model)
			t.Observe(x, mode)
		}
	}
	id := strings.TrimSuffix(path.Base(item.Place.File), path.Ext(item.Place.File))
	return im.add(imported{id: id, Transcript: t}, t.Turns[len(t.Turns)-1].Context.Model)
}

// add keeps a conversation, under an id that its model does not have yet.
func (im *Import) add(c imported, model string) error {
	if im.taken == nil {
		im.taken = map[[2]string]bool{}
	}
	for n, wanted := 2, c.id; im.taken[[2]string{model, c.id}]; n++ {
		c.id = fmt.Sprintf("%s-%d", wanted, n)
	}
	im.taken[[2]string{model, c.id}] = true
	hide := redact.New(nil, cmp.Or(im.Into, &suite.Suite{}).Redact)
	recorded.Finish(c.Transcript, hide)
	judged, err := recorded.Judge(c.Transcript, im.Into, nil)
	if err != nil {
		return fmt.Errorf("%s: %w; leave this recording out", c.id, err)
	}
	system, prompt := conversation.Prompt(judged.Conversation.Events)
	c.system, c.Model, c.Origin, c.Task = system, model, transcript.Imported, value.NewObject("prompt", hide.Text(prompt))
	im.conversations = append(im.conversations, c)
	im.offered.Add(judged.Conversation)
	return nil
}
