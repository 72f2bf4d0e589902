package transcripts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// ImportOptions say where an import goes.
type ImportOptions struct {
	// Suite is the name of the suite to make or to add to, or the path of one to copy into the workspace if it is not there yet.
	Suite string
	// Model, if set, names the run in place of what the recordings say.
	Model string
	// ID, if set, takes only the conversation that `check` gives that id or that place.
	ID string
	// Stdin is read for the path "-", or if there is no path.
	Stdin io.Reader
}

// Imported is what an import did.
type Imported struct {
	// Suite is the name of the suite that took the conversations.
	Suite string
	Runs  []Count
	// Remaining is a step that is left to the user, if any.
	Remaining string
	// PassedOver are the JSON files in folders that held no conversation.
	PassedOver []string
}

// Import turns cassettes, logs and `check` lines into cases and transcripts of the workspace at dir.
// If any cannot be read, it writes nothing.
func Import(dir string, options ImportOptions, paths ...string) (Imported, error) {
	w, err := workspace.OpenOrStart(dir)
	if err != nil {
		return Imported{}, err
	}
	var outside *suite.Suite
	if options.Suite, outside, err = suiteAt(options.Suite); err != nil {
		return Imported{}, err
	}
	im := importer{model: options.Model, undescribed: map[string]bool{}}
	if names, err := w.SuiteNames(); err != nil || !slices.Contains(names, options.Suite) {
		if err := errors.Join(err, workspace.CheckSuiteName(options.Suite)); err != nil {
			return Imported{}, err
		}
		im.into, im.adopts = outside, outside != nil
	} else if found, err := cases.Find(w.Root, options.Suite); err != nil {
		return Imported{}, err
	} else {
		im.into = found[0].Suite
	}
	var unread check.Unread
	reader := check.Reader{Stdin: cmp.Or[io.Reader](options.Stdin, strings.NewReader("")), Batch: func(items []check.Item) error {
		for _, item := range items {
			if options.ID == "" || options.ID == item.Place.String() || item.HasID(options.ID) {
				unread.Add(im.addItem(item))
			}
		}
		return nil
	}}
	if err := errors.Join(reader.Read(paths), unread.Err()); err != nil {
		return Imported{}, err
	}
	if options.ID != "" && len(im.conversations) == 0 {
		return Imported{}, fmt.Errorf("no conversation has the id %q; give one that `callpact check` prints for the same paths", options.ID)
	}
	counts, err := im.write(w, options.Suite)
	return Imported{options.Suite, counts, im.remaining, reader.PassedOver}, err
}

// importer collects conversations, and writes nothing until write.
type importer struct {
	// into is the suite that takes them, or nil if it is still to be made.
	into             *suite.Suite
	model, remaining string
	// adopts says that into is still to be copied into the workspace, and listsImported that the copy names suite.ImportedCases.
	adopts, listsImported bool

	conversations []imported
	offered       playback.Offered
	// undescribed are the tools that were called where no request listed any.
	undescribed map[string]bool
	taken       map[[2]string]bool
}

type imported struct {
	place      source.Place
	id, system string
	intent     *value.Value
	*transcript.Transcript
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
		return line.Fault("", "this record has no `request` to take tools from; import it into a suite that has them, with --suite NAME")
	}
	// Without an id a line is named for its content, since the next file has the same line numbers.
	id := cmp.Or(line.Get("case"), line.OwnID(), value.NewString("line-"+value.Hash(line.Text)[:8])).Text
	return im.add(imported{place: item.Place, id: id, intent: line.Get("intent"), Transcript: t}, model)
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
	id := strings.TrimSuffix(path.Base(item.Place.File), path.Ext(item.Place.File))
	return im.add(imported{place: item.Place, id: id, Transcript: t}, t.Turns[len(t.Turns)-1].Context.Model)
}

// add keeps a conversation, under an id that its model does not have yet.
func (im *importer) add(c imported, model string) error {
	if im.taken == nil {
		im.taken = map[[2]string]bool{}
	}
	for n, wanted := 2, c.id; im.taken[[2]string{model, c.id}]; n++ {
		c.id = fmt.Sprintf("%s-%d", wanted, n)
	}
	im.taken[[2]string{model, c.id}] = true
	hide := redact.New(nil, cmp.Or(im.into, &suite.Suite{}).Redact)
	recorded.Finish(c.Transcript, hide)
	c.intent = hide.Value(c.intent)
	judged, err := recorded.Judge(c.Transcript, im.into, nil)
	if err != nil {
		return &source.Error{Place: c.place, Message: err.Error() + "; leave this recording out"}
	}
	system, prompt := conversation.Prompt(judged.Conversation.Events)
	c.system, c.Model, c.Origin, c.Task = system, model, transcript.Imported, value.NewObject("prompt", hide.Text(prompt))
	im.conversations = append(im.conversations, c)
	im.offered.Add(judged.Conversation)
	for _, call := range judged.Calls() {
		if call.Undescribed {
			im.undescribed[call.Tool] = true
		}
	}
	return nil
}
