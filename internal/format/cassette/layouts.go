package cassette

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// interaction is what every recorder keeps of a request and its response.
type interaction struct {
	method, url       string
	status            *value.Value
	request, response body
}

// body is a message's body as it is stored.
type body struct {
	content *value.Value // a string, or the JSON value if the recorder parsed it
	// packing is base64 or hex if the string is in one of those.
	packing                      string
	contentType, contentEncoding string
	headers                      http.Header
}

// interactionsIn returns a cassette's list, and how to read its items. The list is nil for any other file.
func interactionsIn(root *value.Value) (*value.Value, func(*value.Value) interaction) {
	if entries := root.Get("log").Get("entries"); entries != nil {
		return entries, harEntry
	}
	return cmp.Or(root.Get("interactions"), root.Get("http_interactions")), vcrInteraction
}

// vcrInteraction reads vcrpy's, go-vcr's and Ruby's layouts, which differ only in a few names.
func vcrInteraction(entry *value.Value) interaction {
	request, response := entry.Get("request"), entry.Get("response")
	return interaction{
		method:   strings.TrimPrefix(request.Get("method").Str(), ":"), // a Ruby symbol
		url:      cmp.Or(request.Get("uri"), request.Get("url")).Str(),
		status:   cmp.Or(response.Get("status").Get("code"), response.Get("code"), response.Get("status_code")),
		request:  vcrBody(request),
		response: vcrBody(response),
	}
}

func vcrBody(message *value.Value) body {
	b := headed(message)
	switch stored := message.Get("body"); {
	case message.Get("parsed_body").Given():
		b.content = message.Get("parsed_body")
	case stored.Get("base64_string") != nil:
		b.content, b.packing = stored.Get("base64_string"), "base64"
	default:
		b.content = cmp.Or(stored.Get("string"), stored, message.Get("content")) // vcrpy once kept httpx's as content
	}
	return b
}

func harEntry(entry *value.Value) interaction {
	request, response := entry.Get("request"), entry.Get("response")
	return interaction{
		method:   request.Get("method").Str(),
		url:      request.Get("url").Str(),
		status:   response.Get("status"),
		request:  harBody(request, request.Get("postData")),
		response: harBody(response, response.Get("content")),
	}
}

func harBody(message, stored *value.Value) body {
	b := headed(message)
	b.content = stored.Get("text")
	b.contentType = cmp.Or(b.contentType, stored.Get("mimeType").Str())
	if stored.Get("encoding").Str() == "base64" {
		b.packing = "base64"
	} else if stored.Get("_isBinary").True() { // older Polly.js
		b.packing = "hex"
	}
	return b
}

func headed(message *value.Value) body {
	headers := headersOf(message.Get("headers"))
	return body{
		headers:         headers,
		contentType:     headers.Get("Content-Type"),
		contentEncoding: strings.ToLower(headers.Get("Content-Encoding")),
	}
}
