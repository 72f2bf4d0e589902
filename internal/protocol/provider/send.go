package provider

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Send asks the model, and retries what is transient. The error is nil only for what belongs in a
// transcript: an answer, a report of the model's own bad call, or a refusal that would repeat. A
// *FatalError stops the run, and any other fails one case. The body's secrets are redacted.
func (c *Client) Send(ctx context.Context, body string, stream bool) (wire.Response, error) {
	waits := newSchedule(c.firstWait)
	tries := 0
	response, err := backoff.Retry(ctx,
		func() (wire.Response, error) {
			tries++
			response, err := c.try(ctx, body, stream)
			return response, waits.consider(err)
		},
		backoff.WithBackOff(waits),
		backoff.WithMaxTries(uint(max(c.options.Retries, 0))+1),
		backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, wait time.Duration) {
			if c.options.OnRetry != nil {
				c.options.OnRetry(err.Error(), wait)
			}
		}))
	if _, transient := err.(*transientError); transient && tries > 1 {
		err = fmt.Errorf("gave up after %d tries: %w", tries, err)
	}
	return response, err
}

func (c *Client) try(ctx context.Context, body string, stream bool) (wire.Response, error) {
	start := time.Now()
	header := http.Header{}
	answer, err := c.post(ctx, c.path(stream, ""), header, c.addressed(c.fitted(body), stream, header))
	if err != nil {
		return wire.Response{}, err
	}
	response, err := Capture(answer, start, io.Discard)
	if err != nil {
		return wire.Response{}, err
	}
	redactor := c.Secrets.Redactor(nil)
	response.Body = redactor.Body(response.Body)
	response.ContentType = redactor.Text(response.ContentType)
	return response, c.judgeRedacted(body, response, answer.Header)
}

// Open makes one try for an agent, with the client's own key. Of the original's header, only what belongs to a
// protocol is passed on. The response is for Capture, and is not redacted.
func (c *Client) Open(ctx context.Context, original *http.Request, stream bool, body string) (*http.Response, error) {
	header := original.Header.Clone()
	sent := c.addressed(body, stream, header)
	answer, err := c.post(ctx, c.path(stream, original.URL.EscapedPath()), header, sent)
	return c.unlessRedirect(answer, err, body)
}

// Capture reads and closes the response to a request that began then, and passes its body on as it comes.
func Capture(answer *http.Response, began time.Time, relay io.Writer) (wire.Response, error) {
	defer answer.Body.Close()
	var body strings.Builder
	_, err := io.Copy(io.MultiWriter(&body, relay), io.LimitReader(answer.Body, limits.ResponseBytes+1))
	if body.Len() > limits.ResponseBytes {
		err = fmt.Errorf("the response is larger than the limit of %d MiB", limits.ResponseBytes>>20)
	}
	return wire.Response{
		Status:      answer.StatusCode,
		ContentType: answer.Header.Get("Content-Type"),
		Body:        body.String(),
		Elapsed:     time.Since(began),
	}, err
}
