// Package cassette finds the exchanges with models in other tools' HTTP recordings: those of
// vcrpy, go-vcr and Ruby's VCR, and HAR files.
package cassette

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Read returns the exchanges with models in a file's text, in order, and leaves out all other
// traffic, all headers and URLs, and their keys wherever they are echoed.
// If the text is not a cassette, ok is false. An error starts with name:line:col.
func Read(name, text string) (exchanges []wire.Exchange, ok bool, err error) {
	file, root, err := parse(name, text)
	if err != nil {
		return nil, true, err
	}
	list, layout := interactionsIn(root)
	if list == nil {
		return nil, false, nil
	}
	if list.Given() && list.Kind != value.Array {
		return nil, true, file.Errorf(
			int(list.Offset),
			"found a %s where %s should be a list; record the cassette again",
			list.Kind, list.Key,
		)
	}
	r := reader{file: file, room: limits.FileBytes}
	var faults source.Errors
	for i := 0; i < len(list.Kids) && !faults.Full() && r.room > 0; i++ {
		in := layout(&list.Kids[i])
		exchange, fault := r.exchange(&list.Kids[i], in)
		if fault != nil {
			faults = append(faults, fault)
		} else if exchange != nil {
			exchanges = append(exchanges, *exchange)
		}
		r.learnSecrets(in, exchange)
	}
	if err := faults.Err(); err != nil {
		return nil, true, err
	}
	r.hideSecrets(exchanges)
	return exchanges, true, nil
}

type reader struct {
	file    *source.File
	room    int // the bytes that the file's bodies may still unpack to
	secrets redact.Vault
}

func (r *reader) fault(at *value.Value, format string, args ...any) *source.Error {
	return r.file.Errorf(int(at.Offset), format, args...)
}

// exchange returns nil for an interaction that is not a model's answer.
func (r *reader) exchange(entry *value.Value, in interaction) (*wire.Exchange, *source.Error) {
	if in.method == "" || in.url == "" {
		return nil, r.fault(
			entry,
			"found an interaction with no request method or URL; remove it, or record the cassette again",
		)
	}
	codec := protocol.ByPath(in.url)
	// A request that was aborted or redirected has no answer here.
	if codec == nil || !strings.EqualFold(in.method, "POST") || in.status.IntOr(200) < 200 ||
		in.status.IntOr(200)/100 == 3 {
		return nil, nil
	}
	sent, fault := r.text(in.request)
	if fault != nil {
		return nil, fault
	}
	request, _ := value.ParseLenient(strings.TrimPrefix(sent, "\uFEFF"))
	model := cmp.Or(request.Get("model").Str(), protocol.ModelInPath(in.url))
	// Other services have paths such as /messages too.
	traits := codec.Traits()
	hasItems := request.Get(codec.ItemsKey()) != nil
	hasPrompt := traits.StoredPromptKey != "" && request.Get(traits.StoredPromptKey) != nil
	switch {
	case traits.OwnPath && !request.Is(value.Object):
		return nil, r.fault(
			cmp.Or(in.request.content, entry),
			"the body of this request to a model is not a JSON object, so its tools are unknown; record it again with request bodies kept",
		)
	case !traits.OwnPath && (model == "" || !hasItems && !hasPrompt):
		return nil, nil
	}
	status, known := in.status.Int()
	if !known || in.response.content == nil && status/100 == 2 {
		return nil, r.fault(
			entry,
			"this request to a model has no response status or body; record or export it again, with content",
		)
	}
	body, fault := r.text(in.response)
	if fault != nil {
		return nil, fault
	}
	return &wire.Exchange{
		Codec:    codec,
		Model:    model,
		Request:  request,
		Stream:   wire.SaysStream(request),
		Response: wire.Response{Status: status, ContentType: in.response.contentType, Body: body},
	}, nil
}
