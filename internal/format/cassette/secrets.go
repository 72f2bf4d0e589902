package cassette

import (
	"net/http"
	"net/url"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// learnSecrets takes those of an interaction, whose exchange is nil if it is not a model's.
// A tool's own traffic gives only the keys in its headers: its query and cookies may well be a call's arguments.
func (r *reader) learnSecrets(in interaction, x *wire.Exchange) {
	sent := in.request.headers
	if x == nil {
		sent = sent.Clone()
		sent.Del("Cookie")
		sent.Del("Referer")
		r.secrets.Add(redact.HeaderCredentials(sent)...)
		return
	}
	address, _ := url.Parse(in.url)
	r.secrets.AddRequest(address, sent)
	r.secrets.AddResponse(in.response.headers)
	r.secrets.Add(redact.Credentials(x.Request)...)
}

// hideSecrets takes out what the servers echoed of them.
func (r *reader) hideSecrets(exchanges []wire.Exchange) {
	hide := r.secrets.Redactor(nil)
	for i := range exchanges {
		x := &exchanges[i]
		x.Request, x.Body = hide.Value(x.Request), hide.Body(x.Body)
	}
}

// headersOf reads HAR's list of pairs, or a map to a string or a list of them.
func headersOf(stored *value.Value) http.Header {
	headers := http.Header{}
	for _, pair := range stored.Items() {
		headers.Add(pair.Get("name").Str(), pair.Get("value").Str())
	}
	for _, member := range stored.Members() {
		for _, text := range source.OneOrMore(&member) {
			headers.Add(member.Key, text.Str())
		}
	}
	return headers
}
