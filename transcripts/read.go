package transcripts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// read takes in the conversations as they are, and returns the files that held none.
func (im *importer) read(options ImportOptions, paths []string) (passedOver []string, err error) {
	var unread check.Unread
	reader := check.Reader{Stdin: cmp.Or[io.Reader](options.Stdin, strings.NewReader(""))}
	reader.Batch = func(items []check.Item) error {
		for _, item := range items {
			if options.ID == "" || options.ID == item.Place.String() || item.HasID(options.ID) {
				unread.Add(im.addItem(item))
			}
		}
		return nil
	}
	err = errors.Join(reader.Read(paths), unread.Err())
	switch {
	case err == nil && options.Turn > 0 && len(im.conversations) > 1:
		return nil, errors.New("--turn cuts one conversation, and the input has several; pick one with --id")
	case err != nil || len(im.conversations) > 0:
		return reader.PassedOver, err
	case options.ID != "":
		return nil, fmt.Errorf(
			"no conversation has the id %q; give one that `callpact check` prints for the same paths",
			im.hide().Name(options.ID),
		)
	}
	return nil, errors.New("the input holds nothing to import; " +
		"give a log, a cassette with requests to a model, or `check` lines")
}

// addItem takes in a cassette or a line.
func (im *importer) addItem(item check.Item) error {
	mode := check.Checker{Suite: im.into}.Mode()
	if item.Exchanges != nil {
		return im.addCassette(item, mode)
	}
	line, err := check.ParseLine(item)
	if err := cmp.Or(err, line.Unread.Err()); err != nil {
		return err
	}
	model := cmp.Or(im.model, line.Model, line.Get("model").Str(), "unknown")
	if codec, _ := line.Codec(); codec != nil && line.Request() != nil && line.IsExchange() {
		model = im.modelOf(codec, cmp.Or(line.Request().Get("model").Str(), line.Get("model").Str()))
	}
	t, err := line.Transcript(mode, model)
	if err != nil {
		return err
	}
	if im.into == nil && t.Log == "" && t.Turns[len(t.Turns)-1].Context.Suite != nil {
		return line.Fault("", "this record has no `request` to take tools from; "+
			"import it into a suite that has them, with --suite NAME")
	}
	c := &imported{Transcript: t, place: item.Place, intent: line.Get("intent"), source: line.Text}
	c.id = cmp.Or(nameIn(line.Get("case")), nameIn(line.OwnID()))
	return im.add(c, model)
}

// nameIn returns "" for an id that could name no case.
func nameIn(id *value.Value) string {
	if !id.Given() || strings.TrimSpace(id.Text) == "" {
		return ""
	}
	return id.Text
}

func (im *importer) modelOf(codec wire.Codec, name string) string {
	return cmp.Or(im.model, strings.TrimSuffix(codec.Name(), "-chat")+"/"+cmp.Or(name, "unknown"))
}

// addCassette makes one conversation, in the run of its last request's model.
func (im *importer) addCassette(item check.Item, mode string) error {
	t := &transcript.Transcript{Task: value.NewObject()}
	for i, x := range item.Exchanges {
		repeats := func(later wire.Exchange) bool { return value.Equal(later.Request, x.Request) }
		if provider.Storable(x.Codec, x.Response) || !slices.ContainsFunc(item.Exchanges[i+1:], repeats) {
			x.Model = im.modelOf(x.Codec, x.Model)
			t.Observe(x, mode)
		}
	}
	name := strings.TrimSuffix(path.Base(item.Place.File), path.Ext(item.Place.File))
	c := &imported{Transcript: t, place: item.Place, id: cmp.Or(nameIn(value.NewString(name)), "cassette")}
	return im.add(c, t.Turns[len(t.Turns)-1].Context.Model)
}

func (im *importer) add(c *imported, model string) error {
	if model == suite.ScriptModel {
		return errors.New("the scripted run, and no other, is named script; name this one with --model")
	}
	if err := c.cutTo(im.turn); err != nil {
		return err
	}
	c.Model = model
	c.Origin = transcript.Imported
	im.conversations = append(im.conversations, c)
	return nil
}
