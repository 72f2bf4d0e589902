package transcript

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Other is an agent's exchange that asks for no answer of a model. It is replayed and compared, and never judged.
type Other struct {
	// Service is its name in the suite. Without one the request went to Provider, which is "" where a Go agent
	// addressed it.
	Service, Provider string
	Method, Path      string
	// FromRoot says that Path starts at the service's host, and not at its base URL.
	FromRoot bool
	// Query and Request are the parameters and the body, as far as they can be read.
	Query, Request *value.Value
	// A count of tokens repeats the conversation: its first Keep items are those of the other Base, counted from 1.
	Base, Keep int
	// After is the turn, counted from 1, that it came after, and Tool the one that made it, where that can be told.
	After int
	Tool  string

	wire.Response
	Header http.Header
}

// Counted returns the protocol of the request whose tokens it counts, or nil.
func (o *Other) Counted() wire.Codec {
	if o.Service != "" {
		return nil
	}
	return protocol.Counted(o.Path)
}

// AppendOther adds an exchange, without the items that it shares with the last one to the same path.
func (t *Transcript) AppendOther(o Other) {
	if codec := o.Counted(); codec != nil {
		var earlier []value.Value
		for i := len(t.Others); i > 0 && o.Base == 0; i-- {
			if t.Others[i-1].Path == o.Path {
				o.Base = i
				earlier = t.OtherRequest(i - 1).Get(codec.ItemsKey()).Items()
			}
		}
		items := o.Request.Get(codec.ItemsKey()).Items()
		for o.Keep < min(len(items), len(earlier)) && items[o.Keep].Text != "" && items[o.Keep].Text == earlier[o.Keep].Text {
			o.Keep++
		}
		if o.Keep == 0 {
			o.Base = 0
		} else {
			o.Request = o.Request.With(codec.ItemsKey(), &value.Value{Kind: value.Array, Kids: items[o.Keep:]})
		}
	}
	t.Others = append(t.Others, o)
	t.isRedacted = false
}

// OtherRequest rebuilds the body of an other, counted from 0.
func (t *Transcript) OtherRequest(index int) *value.Value {
	o := &t.Others[index]
	if o.Keep == 0 {
		return o.Request
	}
	key := o.Counted().ItemsKey()
	items := make([]value.Value, o.Keep+len(o.Request.Get(key).Items()))
	for this, end := o, len(items); ; this = &t.Others[this.Base-1] {
		if this.Keep < end {
			copy(items[this.Keep:end], this.Request.Get(key).Items())
			end = this.Keep
		}
		if end == 0 {
			return o.Request.With(key, &value.Value{Kind: value.Array, Kids: items})
		}
	}
}

// MadeBy returns the tool that made the request, given the calls that were running, or "" if that cannot be told.
// Among several tools, it is the one with an argument that the request alone repeats.
func (o *Other) MadeBy(running []conversation.Call) string {
	text := o.Path + o.Query.JSON() + o.Request.JSON()
	all := map[string]bool{}
	quoted := map[string]bool{}
	for _, call := range running {
		all[call.Tool] = true
		if slices.ContainsFunc(call.Arguments.Members(), func(v value.Value) bool {
			return len(v.Text) > 2 && strings.Contains(text, v.Text)
		}) {
			quoted[call.Tool] = true
		}
	}
	for _, tools := range []map[string]bool{all, quoted} {
		if len(tools) == 1 && o.Counted() == nil {
			return slices.Collect(maps.Keys(tools))[0]
		}
	}
	return ""
}

func (o *Other) headerNames() []string { return slices.Sorted(maps.Keys(o.Header)) }

// WithoutCredentials returns the body of such a request without them, and those.
func (o *Other) WithoutCredentials(body *value.Value) (bare *value.Value, secrets []string) {
	if o.Provider != "" || o.Counted() != nil {
		return redact.Request(body), redact.Credentials(body)
	}
	return redact.ServiceRequest(body)
}

// encodeOthers gives nothing for a transcript that does not keep them.
func (t *Transcript) encodeOthers() *value.Value {
	if !t.KeepsOthers {
		return nil
	}
	oneLine := func(v *value.Value) *value.Value {
		if v == nil {
			return nil
		}
		return value.Verbatim(v.JSON())
	}
	return value.Map(t.Others, func(o Other) *value.Value {
		var header *value.Value
		for _, name := range o.headerNames() {
			header = header.With(name, value.NewStrings(o.Header[name]))
		}
		bodyKey, body := encodeBody(o.Body)
		return value.NewObject(
			"service", value.UnlessZero(o.Service),
			"provider", value.UnlessZero(o.Provider),
			"after", value.UnlessZero(o.After),
			"tool", value.UnlessZero(o.Tool),
			"method", o.Method,
			"path", o.Path,
			"from_root", value.UnlessZero(o.FromRoot),
			"query", oneLine(o.Query),
			"base", value.UnlessZero(o.Base),
			"keep", value.UnlessZero(o.Keep),
			"request", oneLine(o.Request),
			"status", o.Status,
			"content_type", o.ContentType,
			"headers", oneLine(header),
			bodyKey,
			body,
		)
	})
}

func (d *decoder) readOthers(t *Transcript, root *value.Value) {
	t.OwnModels = root.Get("own_models").True()
	t.KeepsOthers = root.Get("others") != nil
	if !t.KeepsOthers {
		return
	}
	for i, entry := range d.need(root, "others", value.Array).Kids {
		o := Other{
			Service: entry.Get("service").
				Str(),
			Provider: entry.Get("provider").Str(),
			After:    entry.Get("after").IntOr(0),
			Tool:     entry.Get("tool").Str(),
			Method:   d.need(&entry, "method", value.String).Text,
			Path:     d.need(&entry, "path", value.String).Text,
			FromRoot: entry.Get("from_root").True(),
			Query: entry.Get(
				"query",
			),
			Base:    entry.Get("base").IntOr(0),
			Keep:    entry.Get("keep").IntOr(0),
			Request: entry.Get("request"),
			Header:  http.Header{},
			Response: wire.Response{
				Status:      d.need(&entry, "status", value.Number).IntOr(0),
				ContentType: entry.Get("content_type").Str(),
				Body:        d.body(&entry),
			},
		}
		for _, header := range entry.Get("headers").Members() {
			for _, text := range header.Items() {
				o.Header.Add(header.Key, text.Str())
			}
		}
		var base *Other
		if o.Base >= 1 && o.Base <= i && o.Counted() != nil && t.Others[o.Base-1].Path == o.Path {
			base = &t.Others[o.Base-1]
		}
		switch {
		case o.Status < 200 || o.Status > 999:
			d.fail(&entry, "`status` is not an HTTP status")
		case o.After < 0 || o.After > len(t.Turns):
			d.fail(&entry, "`after` is not one of the turns")
		case o.Keep < 0 || o.Keep > 0 && (base == nil || o.Keep > base.Keep+len(base.Request.Get(o.Counted().ItemsKey()).Items())):
			d.fail(&entry, "`keep` and `base` do not point into an earlier count of tokens")
		}
		t.Others = append(t.Others, o)
	}
}
