package provider

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// defaultTimeout leaves a large model time to load and to answer on a CPU.
const defaultTimeout = 10 * time.Minute

// Options are the user's choices for a Client.
type Options struct {
	// BaseURL replaces the provider's own, and the one in its variables.
	BaseURL string
	// Headers are sent with every request. Each is "Name: value".
	Headers []string
	// Timeout bounds each try, from connecting to the last byte. Zero is ten minutes.
	Timeout time.Duration
	// Retries is the number of further tries after the first.
	Retries int
	// Jobs is the number of requests that may run at once, and so of connections to keep.
	Jobs int
	// Getenv reads keys and base URLs. Nil is os.Getenv.
	Getenv func(string) string
	// OnRetry, if set, is called before each wait, from the goroutine that called Send.
	OnRetry func(reason string, wait time.Duration)
	// OnWait, if set, is told of an answer that is long in coming, from a goroutine of its own.
	OnWait func(message string)
	// ForAgent says that the requests are an agent's, which changes some remedies.
	ForAgent bool
	// OwnModels says that the agent chose the model, so that no flag gives its address or key.
	OwnModels bool
}

// Client reaches one model. It is safe for many goroutines.
type Client struct {
	// Secrets are the key, those of the headers and the base URL, and the cookies that the server has set.
	Secrets redact.Vault

	model     Model
	codec     wire.Codec
	options   Options
	base      address
	keyVar    string        // the variable that gave the key, if one did
	account   cloud.Account // nil but for a cloud
	header    http.Header
	http      *http.Client
	firstWait time.Duration

	patience   time.Duration
	lastNotice atomic.Pointer[time.Time]
}

// Connect checks the address, the key and the headers. It contacts nothing.
func Connect(m Model, o Options) (*Client, error) {
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.Timeout <= 0 {
		o.Timeout = defaultTimeout
	}
	if _, set := firstSet(o.Getenv, m.Provider.URLVars); o.OwnModels && set+m.Provider.BaseURL == "" &&
		m.Provider.account == nil {
		return nil, fmt.Errorf(
			"%s has no address of its own: set %s to your endpoint",
			m.Provider.Name, m.Provider.URLVars[0],
		)
	}
	base, err := findAddress(m.Provider, o.BaseURL, o.Getenv)
	if err != nil {
		return nil, err
	}
	c := &Client{
		model:     m,
		codec:     protocol.ByName(m.Provider.Protocol),
		options:   o,
		base:      base,
		firstWait: firstWait,
		patience:  patience,
	}
	if err := c.readHeaders(); err != nil {
		return nil, err
	}
	if m.Provider.account != nil {
		c.account = m.Provider.account(o.Getenv)
	} else if err := cmp.Or(c.readToken(), c.readKey()); err != nil {
		return nil, err
	}
	c.http = c.newHTTPClient()
	return c, nil
}

func (c *Client) readHeaders() error {
	c.header = http.Header{}
	for i, line := range c.options.Headers {
		name, text, ok := strings.Cut(line, ":")
		name, text = strings.TrimSpace(name), strings.TrimSpace(text)
		if !ok || !isHeaderName(name) || strings.ContainsFunc(text, unicode.IsControl) {
			// It is known by its place, because its text may hold a key.
			return fmt.Errorf(`--header number %d is not a header: write it on one line as "Name: value"`, i+1)
		}
		c.header.Add(name, text)
	}
	c.Secrets.AddRequest(c.base.url, c.header)
	return nil
}

func isHeaderName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/;<=>?@[\]{}`, r)
	})
}

// readToken adds the provider's bearer token, unless the user's own header takes its place.
func (c *Client) readToken() error {
	if c.model.Provider.tokenVar == "" {
		return nil
	}
	name, token := firstSet(c.options.Getenv, []string{c.model.Provider.tokenVar})
	if c.Secrets.Add(token); strings.ContainsFunc(token, unicode.IsControl) {
		return fmt.Errorf("%s holds a line break or another control character: set it to the token alone", name)
	}
	if token != "" && c.header.Get("Authorization") == "" {
		c.keyVar = name
		c.header.Set("Authorization", "Bearer "+token)
	}
	return nil
}

// readKey adds the provider's key, unless the user's own header takes its place.
func (c *Client) readKey() error {
	p := c.model.Provider
	keyHeader := cmp.Or(p.keyHeader, "Authorization")
	name, key := firstSet(c.options.Getenv, p.KeyVars)
	c.Secrets.Add(key)
	switch {
	case c.header.Get(keyHeader) != "":
		return nil
	case key == "" && (p.Local || c.base.source != "" || c.header.Get("Authorization") != ""):
		return nil
	case key == "":
		return fmt.Errorf("%s needs a key: set %s, or give %s for a server that needs none",
			c.model, strings.Join(p.KeyVars, " or "), c.addressSetting())
	case strings.ContainsFunc(key, unicode.IsControl):
		return fmt.Errorf("%s holds a line break or another control character: set it to the key alone", name)
	case p.keyHeader == "":
		key = "Bearer " + key
	}
	c.keyVar = name
	c.header.Set(keyHeader, key)
	return nil
}

// Dialect returns how the server wants its parameters named.
func (c *Client) Dialect() wire.Dialect {
	if c.isAnyCompatibleServer() {
		return wire.Dialect{}
	}
	return c.model.Provider.Dialect
}

// isAnyCompatibleServer reports whether openai/NAME stands for a server that is not OpenAI's.
func (c *Client) isAnyCompatibleServer() bool {
	host := "." + strings.ToLower(c.base.url.Hostname())
	return c.model.Provider.Name == nameOpenAI &&
		!strings.HasSuffix(host, ".api.openai.com") && !strings.HasSuffix(host, ".openai.azure.com")
}
