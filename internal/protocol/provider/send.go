package provider

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Response is what a server answered to one try.
type Response struct {
	Status            int
	ContentType, Body string
	Elapsed           time.Duration
}

// Send asks the model, and retries what is transient. The error is nil only for what belongs in a
// transcript: an answer, a report of the model's own bad call, or a refusal that would repeat. A
// *FatalError stops the run, and any other fails one case. The body's secrets are redacted.
func (c *Client) Send(ctx context.Context, body string, stream bool) (Response, error) {
	waits := newSchedule(c.firstWait)
	tries := 0
	response, err := backoff.Retry(ctx,
		func() (Response, error) {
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

func (c *Client) try(ctx context.Context, body string, stream bool) (Response, error) {
	start := time.Now()
	answer, err := c.post(ctx, c.codec.Path(c.model.Name, stream), nil, body)
	if err != nil {
		return Response{}, err
	}
	defer answer.Body.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, answer.Body); err != nil {
		return Response{}, err
	}
	response := Response{answer.StatusCode, answer.Header.Get("Content-Type"), text.String(), time.Since(start)}
	redactor := c.vault.redactor()
	response.Body, response.ContentType = redactor.Body(response.Body), redactor.Text(response.ContentType)
	return response, c.judgeRedacted(body, response, answer.Header)
}

// Open makes one try for an agent, with the client's own key. Of the header, only what belongs to a
// protocol is passed on. The path is as Codec.Path gives it. The caller reads and closes the body,
// which is bounded in time and size but not redacted.
func (c *Client) Open(ctx context.Context, path string, header http.Header, body string) (*http.Response, error) {
	answer, err := c.post(ctx, path, header, body)
	if err == nil && isRedirect(answer.StatusCode) { // the agent would follow it
		answer.Body.Close()
		return nil, c.Judge(body, Response{Status: answer.StatusCode}, answer.Header)
	}
	return answer, err
}
