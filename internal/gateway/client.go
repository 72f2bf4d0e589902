package gateway

import (
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const (
	// patience is how long a client may take to send its request, or to take the next part of the response.
	patience = time.Minute
	// keepAliveEvery is below the idle limits of the usual load balancers.
	keepAliveEvery = 15 * time.Second
)

// client writes one response. Its head waits for the first bytes, so that an early error has its own status.
type client struct {
	writer     http.ResponseWriter
	controller *http.ResponseController

	path string
	// encoder is nil but for Bedrock's streams and errors.
	encoder *awsstream.Encoder
	// mutex is shared with the timer of keep-alives.
	mutex         sync.Mutex
	status        int
	header        http.Header
	begun, closed bool
	keepAlive     *time.Timer
}

func newClient(w http.ResponseWriter, path string) *client {
	return &client{writer: w, controller: http.NewResponseController(w), path: path}
}

// boundReading limits the time until done is called. A limit that stayed would end the request later.
func (c *client) boundReading() (done func()) {
	_ = c.controller.SetReadDeadline(time.Now().Add(patience)) // only a test's writer has none
	return func() { _ = c.controller.SetReadDeadline(time.Time{}) }
}

// begin sets the head, unless one has gone out.
func (c *client) begin(status int, header http.Header) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.status, c.header = status, header
}

func (c *client) hasBegun() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.begun
}

// Write sends bytes at once.
func (c *client) Write(p []byte) (int, error) { return len(p), c.send(string(p)) }

func (c *client) send(text string) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if text == "" {
		return nil
	}
	return c.write(text)
}

func (c *client) write(text string) error {
	c.writeHead()
	if c.encoder != nil {
		text = c.encoder.Encode(text, false)
	}
	_ = c.controller.SetWriteDeadline(time.Now().Add(patience))
	if _, err := io.WriteString(c.writer, text); err != nil {
		return err
	}
	return c.controller.Flush()
}

func (c *client) writeHead() {
	if !c.begun && c.status != 0 {
		maps.Copy(c.writer.Header(), c.header)
		c.encoder = awsstream.NewEncoder(c.path, c.status, c.writer.Header())
		c.writer.WriteHeader(c.status)
		c.begun = true
	}
}

// sendWhole sends a response that has no more to come.
func (c *client) sendWhole(status int, header http.Header, body string) error {
	header.Set("Content-Length", strconv.Itoa(len(body)))
	c.begin(status, header)
	return c.send(body)
}

// keepAliveWith sends a text at intervals, for as long as the response lasts.
func (c *client) keepAliveWith(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.keepAlive != nil || text == "" {
		return
	}
	c.keepAlive = time.AfterFunc(keepAliveEvery, func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if !c.closed && c.write(text) == nil {
			c.keepAlive.Reset(keepAliveEvery)
		}
	})
}

func (c *client) fail(status int, form wire.Rendering) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closed = true
	body := strings.Join(form.Frames, "")
	if !c.begun {
		c.status, c.header, body = status, http.Header{"Content-Type": {"application/json"}}, form.Plain
	}
	_ = c.write(body) // nobody is left to tell
}

func (c *client) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closed = true
	c.writeHead()
	if c.encoder != nil {
		_, _ = io.WriteString(c.writer, c.encoder.Encode("", true)) // nobody is left to tell
	}
	_ = c.controller.SetWriteDeadline(time.Time{})
	if c.keepAlive != nil {
		c.keepAlive.Stop()
	}
}
