package replay

import (
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// reader finds what two requests must share to match. A player has one for the recorded requests, and one for today's.
type reader struct {
	suite    *playback.Suite
	volatile volatile.Set
	mask     *resultMask
	// ownModels says that the model counts. Otherwise record replaces it.
	ownModels bool
	// served are the values that today's responses held in the place of recorded ones.
	served []volatile.Alias

	arranger *wire.Arranger
	// fingerprints are those of the items' meanings, since every request repeats the earlier ones.
	fingerprints map[*value.Value]string
}

func newReader(s *playback.Suite, t *transcript.Transcript) *reader {
	r := &reader{
		suite:        s,
		volatile:     s.Volatile,
		mask:         newResultMask(s),
		ownModels:    t.OwnModels,
		arranger:     protocol.NewArranger(),
		fingerprints: map[*value.Value]string{},
	}
	if len(s.Services) > 0 { // a client's error often quotes the URL
		r.volatile = r.volatile.And(proxy.Addresses())
	}
	if mentions(t, pytestMark) {
		r.volatile = r.volatile.And(pytestFolders())
	}
	return r
}

// plain returns any value without its secrets and what is volatile, in the recording's terms.
func (r *reader) plain(v *value.Value) *value.Value {
	return volatile.Translate(r.volatile.Mask(r.suite.Redactor.Value(v)), r.served, true)
}

// parts returns the meaning of a request without its items, and those, arranged.
func (r *reader) parts(x wire.Exchange) (shared *value.Value, items []*value.Value) {
	shared, raw := transcript.Split(x.Codec, r.mask.apply(x).Request)
	items, _ = r.arranger.Arrange(x.Codec, raw)
	request := protocol.Bare(r.suite.Redactor.Value(shared))
	// A volatile field's value may change, but not its place in a tool's schema.
	toolsKey := x.Codec.Traits().ToolsKey
	tools := r.volatile.Patterns().Mask(request.Get(toolsKey))
	shared = r.plain(request.Without("model", toolsKey)).With(toolsKey, tools)
	if r.ownModels {
		shared = shared.With("model", value.NewString(r.suite.Redactor.Text(x.Model)))
	}
	return shared.With("stream", value.NewBool(x.Stream)).With("protocol", value.NewString(x.Codec.Name())), items
}

func (r *reader) item(codec wire.Codec, item *value.Value) *value.Value {
	return r.plain(value.NewObject(codec.ItemsKey(), item)).Get(codec.ItemsKey())
}

// meaning returns all of a request's meaning, for a diff.
func (r *reader) meaning(x wire.Exchange) *value.Value {
	shared, items := r.parts(x)
	toolsKey := x.Codec.Traits().ToolsKey
	shared = shared.With(toolsKey, byName(shared.Get(toolsKey)))
	all := slices.Clone(shared.Get(x.Codec.ItemsKey()).Items())
	for _, item := range items {
		all = append(all, *r.item(x.Codec, item))
	}
	if shared.Get(x.Codec.ItemsKey()).Is(value.Null) && len(all) == 1 {
		return shared.With(x.Codec.ItemsKey(), &all[0])
	}
	return shared.With(x.Codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: all})
}

// outline returns fingerprints of a request's meaning: one without its items, and one for each of those.
func (r *reader) outline(x wire.Exchange) []string {
	shared, items := r.parts(x)
	outline := append(make([]string, 0, 1+len(items)), shared.Fingerprint())
	for _, item := range items {
		if r.fingerprints[item] == "" {
			r.fingerprints[item] = r.item(x.Codec, item).Fingerprint()
		}
		outline = append(outline, r.fingerprints[item])
	}
	return outline
}

func (r *reader) key(x wire.Exchange) string { return value.Hash(strings.Join(r.outline(x), "")) }

// results returns those in a request's last items, in the order of their calls, with nothing masked.
func (r *reader) results(x wire.Exchange, last int) []conversation.Event {
	_, raw := transcript.Split(x.Codec, x.Request)
	items, ids := r.arranger.Arrange(x.Codec, raw)
	tail := r.suite.Redactor.Value(value.NewArray(items[max(0, len(items)-last):]...))
	results := slices.DeleteFunc(x.Codec.Messages(tail.Kids), func(e conversation.Event) bool {
		return e.Kind != conversation.ToolResult
	})
	for i, result := range results {
		if id, known := ids[result.CallID]; known {
			results[i].CallID = id
		}
	}
	return results
}

const pytestMark = "pytest-of-"

// pytestFolders matches the folder behind pytest's tmp_path, which differs on every run and machine.
var pytestFolders = sync.OnceValue(func() (folders volatile.Set) {
	const slash, name = `[\\/]+`, `[\w.~@-]+`
	above := `(?:[A-Za-z]:)?(?:` + slash + name + `)*` + slash
	below := `(?:` + slash + `popen-gw\d+)?(?:` + slash + `\w+\d\b)?`
	_ = folders.Add("/" + above + pytestMark + name + slash + `pytest-\d+` + below + "/") // the pattern is valid
	return folders
})

// mentions reports whether any request of a recording holds a text.
func mentions(t *transcript.Transcript, text string) bool {
	var holds func(v value.Value) bool
	holds = func(v value.Value) bool {
		if v.Text != "" {
			return strings.Contains(v.Text, text)
		}
		return slices.ContainsFunc(v.Kids, holds)
	}
	return slices.ContainsFunc(t.Turns, func(turn transcript.Turn) bool {
		return holds(*turn.Context.Request) || slices.ContainsFunc(turn.Add, holds)
	})
}
