package toolserver

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
)

// remote is the link to a server over Streamable HTTP.
type remote struct {
	address  *url.URL
	header   http.Header
	secrets  *redact.Vault
	protocol atomic.Pointer[string]
	// trouble is why the step's request failed, which the SDK's error does not tell.
	trouble atomic.Pointer[string]
}

func newRemote(declared *suite.Server, secrets *redact.Vault) (*remote, error) {
	var unset error
	expand := func(text string, secret bool) string {
		return os.Expand(text, func(name string) string {
			setting := strings.Trim(os.Getenv(name), "\"' \t\r\n")
			if setting == "" {
				unset = cmp.Or(
					unset,
					fmt.Errorf("needs the variable %s, which is not set; set it, or replay with --no-exec", name),
				)
			} else if secret {
				secrets.Add(setting)
			}
			return setting
		})
	}
	r := &remote{header: http.Header{}, secrets: secrets}
	for _, header := range declared.Headers.Members() {
		r.header.Set(header.Key, expand(header.Text, true))
	}
	// A variable that starts the URL says where the server is. One further on may be a key.
	address, err := url.Parse(expand(declared.URL, !strings.HasPrefix(declared.URL, "$")))
	if unset != nil {
		return nil, unset
	} else if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("has no usable address; give a URL that starts with http:// or https://")
	}
	r.address = address
	secrets.AddRequest(address, r.header)
	return r, nil
}

func (r *remote) transport() mcp.Transport {
	return &mcp.StreamableClientTransport{
		Endpoint:             r.address.String(),
		HTTPClient:           &http.Client{Transport: r},
		DisableStandaloneSSE: true,
		MaxEventSize:         limits.ResponseBytes,
	}
}

func (r *remote) prepare(_ time.Time, protocol string) {
	r.protocol.Store(&protocol)
	r.trouble.Store(nil)
}

// RoundTrip adds the headers, and notes a failure.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != r.address.Scheme || !strings.EqualFold(request.URL.Host, r.address.Host) {
		return nil, r.note(
			"redirects to %s://%s, where its headers are not sent; if that is the server, make it the `url`",
			request.URL.Scheme,
			request.URL.Host,
		)
	}
	request = request.Clone(request.Context())
	maps.Copy(request.Header, r.header)
	// Behind the tap, the SDK's transport does not learn the version.
	if protocol := *r.protocol.Load(); protocol != "" {
		request.Header.Set("Mcp-Protocol-Version", protocol)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, r.note("cannot be reached: %v; start it, or correct the `url`", err)
	}
	r.secrets.AddResponse(response.Header)
	response.Body = http.MaxBytesReader(nil, response.Body, limits.ResponseBytes)
	if response.StatusCode >= http.StatusBadRequest {
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		said := strings.Join(strings.Fields(r.secrets.Redactor(nil).Text(string(body))), " ")
		return nil, r.note(
			"answered %s%s",
			value.Shorten(strings.TrimSuffix(response.Status+": "+said, ": "), 200),
			remedies[response.StatusCode],
		)
	}
	return response, nil
}

const (
	checkHeaders = "; check its `headers`, and the variables in them"
	checkURL     = "; check that `url` is its Streamable HTTP endpoint, which often ends in /mcp"
)

var remedies = map[int]string{
	http.StatusUnauthorized:     checkHeaders,
	http.StatusForbidden:        checkHeaders,
	http.StatusNotFound:         checkURL,
	http.StatusMethodNotAllowed: checkURL,
}

func (r *remote) note(format string, args ...any) error {
	err := r.failure(format, args...)
	r.trouble.CompareAndSwap(nil, new(err.Error()))
	return err
}

func (r *remote) failure(format string, args ...any) error {
	return errors.New(r.secrets.Redactor(nil).Text(fmt.Sprintf(format, args...)))
}

func (r *remote) explain(err error) error {
	if trouble := r.trouble.Load(); trouble != nil {
		return errors.New(*trouble)
	}
	return r.failure("broke the MCP protocol: %v%s", err, checkURL)
}

// close leaves it to the session to tell the server.
func (r *remote) close() {}
