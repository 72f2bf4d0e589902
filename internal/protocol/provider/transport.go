package provider

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/protocol/awsstream"
)

const (
	connectTimeout = 30 * time.Second
	mostRedirects  = 5
)

func (c *Client) newHTTPClient() *http.Client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: max(c.options.Jobs, http.DefaultMaxIdleConnsPerHost),
		IdleConnTimeout:     90 * time.Second,
	}
	return &http.Client{Transport: transport, Timeout: c.options.Timeout, CheckRedirect: c.checkRedirect}
}

// checkRedirect follows only a redirect that keeps the request whole and the key at its origin.
func (c *Client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	if next.Method != first.Method || next.URL.Scheme != first.URL.Scheme ||
		!strings.EqualFold(next.URL.Host, first.URL.Host) || len(earlier) > mostRedirects {
		return http.ErrUseLastResponse
	}
	c.Secrets.AddResponse(next.Response.Header)
	return nil
}

// protocolHeaders are those of an agent's headers that change what its request means, or choose the account.
var protocolHeaders = []string{
	"Anthropic-Beta", "Anthropic-Version", "Openai-Beta", "Api-Revision",
	"Openai-Organization", "Openai-Project", "Anthropic-Workspace-Id", "X-Goog-User-Project",
	"X-Vertex-Ai-Llm-Request-Type", "X-Vertex-Ai-Llm-Shared-Request-Type",
}

// post makes one try. The body that it returns ends in an error past the time limit.
func (c *Client) post(ctx context.Context, path string, passed http.Header, body string) (*http.Response, error) {
	return c.send(ctx, http.MethodPost, c.base, path, "application/json", passed, body)
}

func (c *Client) send(
	ctx context.Context,
	method string,
	base address,
	path, contentType string,
	passed http.Header,
	body string,
) (*http.Response, error) {
	base, place, err := c.locate(ctx, base, path, passed)
	if err != nil {
		return nil, c.cloudError(err)
	}
	request, err := http.NewRequestWithContext(ctx, method, base.join(place.Path), strings.NewReader(body))
	if err != nil {
		return nil, &FatalError{
			fmt.Sprintf("%s: %q cannot be the path of a URL: check the model's name", c.model, path),
		}
	}
	request.Header.Set("Content-Type", cmp.Or(contentType, "application/json"))
	request.Header.Set("User-Agent", "callpact")
	for name, text := range c.model.Provider.headers {
		request.Header.Set(name, text)
	}
	for name, texts := range passed {
		name = http.CanonicalHeaderKey(name)
		if slices.Contains(protocolHeaders, name) || strings.HasPrefix(name, "X-Amzn-Bedrock-") {
			request.Header[name] = texts
		}
	}
	for name, texts := range c.header {
		request.Header[name] = texts
	}
	if host := c.header.Get("Host"); host != "" {
		request.Host = host
	}
	if err := c.sign(request, body, place); err != nil {
		return nil, c.cloudError(err)
	}
	done := c.watch()
	response, err := c.http.Do(request)
	if err != nil {
		done()
		return nil, c.transportError(ctx, err)
	}
	c.Secrets.AddResponse(response.Header)
	response.Header.Del("Set-Cookie")
	awsstream.Decode(response)
	response.Body = &explainedBody{response.Body, func(err error) error { return c.transportError(ctx, err) }, done}
	return response, nil
}

// explainedBody is a response's body whose errors are fit to show.
type explainedBody struct {
	io.ReadCloser
	explain func(error) error
	closed  func()
}

func (b *explainedBody) Close() error {
	b.closed()
	return b.ReadCloser.Close()
}

func (b *explainedBody) Read(buffer []byte) (int, error) {
	n, err := b.ReadCloser.Read(buffer)
	if err != nil && err != io.EOF {
		err = b.explain(err)
	}
	return n, err
}
