package gateway

import (
	"io"
	"net/http"

	"github.com/callpact/callpact/internal/protocol/wire"
)

// observe passes a request and its response on as they are, and then judges them. Where the request could not be read,
// a is nil, and unread says why.
func (x *exchange) observe(a *asking, raw string, unread error) error {
	response, err := x.send(raw, true)
	if err != nil {
		return err
	}
	x.client.begin(response.StatusCode, response.Header)
	if a == nil {
		defer response.Body.Close()
		x.Notice("a request passed unjudged: " + x.policy.exit.Text(unread.Error()))
		_, err = io.Copy(x.client, response.Body)
	} else {
		err = a.watch(response)
	}
	if err != nil {
		x.outcome = failed
		panic(http.ErrAbortHandler) // as the provider's own connection ended
	}
	return nil
}

func (a *asking) watch(response *http.Response) error {
	t := &attempt{Exchange: a.Exchange, number: 1}
	err := a.receive(t, response, func(piece []byte, _ []wire.Frame) error { return a.client.send(string(piece)) })
	if err != nil {
		return err
	}
	err = a.judge(t)
	a.note(t, err)
	a.history.keep(t, "")
	switch {
	case err != nil:
		a.Notice("a reply passed unjudged: " + a.policy.exit.Text(err.Error()))
	case t.isRefused():
		a.outcome = observed
	default:
		a.outcome = outcomeOf(t)
	}
	return nil
}
