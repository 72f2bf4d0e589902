package gateway

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/protocol/awsstream"
)

const connectTimeout = 30 * time.Second

func newTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     90 * time.Second,
		WriteBufferSize:     64 << 10,
	}
}

// conversationHeader names a conversation whose trimmed history the gateway is to keep.
const conversationHeader = "Callpact-Conversation"

// ownHeaders are about one connection, or for the gateway alone.
var ownHeaders = []string{
	"Accept-Encoding", "Alt-Svc", "Connection", "Content-Length", "Expect", "Http2-Settings", "Keep-Alive",
	"Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
	conversationHeader,
}

func dropOwn(header http.Header) http.Header {
	for _, name := range ownHeaders {
		delete(header, name)
	}
	return header
}

// send asks the provider with the client's own headers. The request ends when the client hangs up, or when the provider
// has been silent for too long.
func (x *exchange) send(body string, isAsSent bool) (*http.Response, error) {
	address, err := x.passages[x.door].URL(x.path, x.request.URL.RawQuery, x.request.Header)
	if err != nil {
		return nil, failure(http.StatusBadRequest, "%v", err)
	}
	ctx, cancel := context.WithCancelCause(x.request.Context())
	request, err := http.NewRequestWithContext(ctx, x.request.Method, address, strings.NewReader(body))
	if err != nil {
		cancel(nil)
		return nil, failure(http.StatusBadRequest, "the path cannot be part of a URL; check the model's name")
	}
	request.Header = dropOwn(x.request.Header.Clone())
	request.Header.Add("Via", x.name)
	if !isAsSent { // the provider must not take it for the same request
		request.Header.Del("Content-Encoding")
		request.Header.Del("Idempotency-Key")
	}
	watch := &watchedBody{ctx: ctx, cancel: cancel, patience: x.Timeout}
	watch.timer = time.AfterFunc(x.Timeout, func() {
		cancel(failure(
			http.StatusGatewayTimeout,
			"%s was silent for %s; try again, or raise --timeout",
			x.door,
			x.Timeout,
		))
	})
	response, err := x.transport.RoundTrip(request)
	watch.timer.Stop()
	if err != nil {
		defer cancel(nil)
		return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s cannot be reached: %w", x.passages[x.door], err))
	}
	awsstream.Decode(response)
	watch.ReadCloser = response.Body
	response.Body = watch
	dropOwn(response.Header)
	if response.Header.Get("Location") != "" && response.StatusCode/100 == 3 { // the client would go round the gateway
		response.Body.Close()
		return nil, fmt.Errorf(
			"%s redirects elsewhere; give the gateway the address that it has moved to",
			x.passages[x.door],
		)
	}
	return response, nil
}

// watchedBody times each read, so that a slow client is not held against the provider.
type watchedBody struct {
	io.ReadCloser
	ctx      context.Context
	cancel   context.CancelCauseFunc
	timer    *time.Timer
	patience time.Duration
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.patience)
	n, err := b.ReadCloser.Read(p)
	b.timer.Stop()
	if err != nil && err != io.EOF {
		err = cmp.Or(context.Cause(b.ctx), fmt.Errorf("the provider's response was cut off: %w", err))
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
