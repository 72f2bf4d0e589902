package proxy

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Destination is what a request was addressed to: a service, or the provider behind a door, or neither if that is not
// known.
type Destination struct {
	Service, Door string
	// FromRoot says that the client left out the path of the service's base URL.
	FromRoot bool
	// Path is what follows the base URL, still escaped.
	Path string
}

type destinationKey struct{}

func addressed(r *http.Request, to Destination) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), destinationKey{}, to))
}

// DestinationOf returns where a request is going. A Go agent's has not come through a proxy, so its URL tells.
func DestinationOf(r *http.Request, services []suite.Service) Destination {
	if to, known := r.Context().Value(destinationKey{}).(Destination); known {
		return to
	}
	address, _, _ := strings.Cut(r.URL.String(), "?")
	for _, service := range services {
		if path, isLink := strings.CutPrefix(address, standInFor(service.Name)); isLink {
			return Destination{Service: service.Name, FromRoot: true, Path: path}
		}
		base := strings.TrimRight(os.Getenv(service.Variable), "/")
		if path, found := strings.CutPrefix(address, base); found && base != "" && (path == "" || path[0] == '/') {
			return Destination{Service: service.Name, Path: path}
		}
	}
	return Destination{Path: r.URL.EscapedPath()}
}

// AsksModel reports whether the request is for a model's answer.
func (to Destination) AsksModel(r *http.Request) bool {
	return to.Service == "" && r.Method == http.MethodPost && protocol.ByPath(r.URL.Path) != nil
}

// Model returns the model that a request asks for, at the provider that it was addressed to.
func (to Destination) Model(x wire.Exchange) provider.Model {
	door, _ := provider.DoorFor(to.Door, to.Path)
	return provider.Behind(cmp.Or(door, provider.DoorOf(x.Codec)), x.Codec, x.Model)
}

// OtherRequest is a request that asks for no answer of a model.
type OtherRequest struct {
	// Other is without the credentials that their names give away, which are the Secrets.
	transcript.Other
	Secrets []string
	// Raw is the body as it was sent, and Plain the same without its compression.
	Raw, Plain string
}

// ReadOther is Read for such a request.
func (q *Requests) ReadOther(r *http.Request, to Destination) (*OtherRequest, *http.Response) {
	raw, plain, err := ReadBody(r)
	if err != nil {
		return nil, Refusal(http.StatusBadRequest, err.Error())
	}
	o := &OtherRequest{Raw: raw, Plain: plain}
	o.Other = transcript.Other{
		Service:  to.Service,
		Provider: to.Door,
		Method:   r.Method,
		Path:     to.Path,
		FromRoot: to.FromRoot,
	}
	parameters := r.URL.Query()
	if to.Service == "" {
		parameters.Del("key")
	}
	if to.Door == provider.Vertex { // a replay has no project
		o.Path = strings.Replace(o.Path, cloud.ProjectIn(o.Path), "", 1)
	}
	o.Query, o.Secrets = redact.Query(fieldsValue(parameters))
	var body *value.Value
	if o.Counted() != nil {
		body = q.parse(plain)
	}
	if body == nil {
		body = bodyValue(r.Header.Get("Content-Type"), plain)
	}
	bare, secrets := o.WithoutCredentials(body)
	o.Request = bare
	o.Secrets = append(o.Secrets, secrets...)
	return o, nil
}

// OtherResponse returns the response of such an exchange.
func OtherResponse(o *transcript.Other, body string) *http.Response {
	response := Response(o.Status, o.ContentType, body)
	if o.Service != "" {
		response.Header = http.Header{"Content-Type": response.Header["Content-Type"][:min(1, len(o.ContentType))]}
	}
	for name, texts := range o.Header.Clone() {
		response.Header[name] = texts
	}
	return response
}
