package proxy

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"net"
)

// A plugin speaks lines of JSON, since two HTTP requests for each test would cost more than its replay. Its first line
// is a greeting, and gets its lane's environment. Each later one is a message, and gets null or a reply once that
// has been acted on.
type greeting struct {
	Token    string
	Protocol int
}

const pluginProtocol = 1

// message says that tests were collected, that a file is broken, or that a test is to begin or has come to its end.
type message struct {
	Collection
	Do, ID, Outcome, Output string
	Shared                  bool
	Marker                  json.RawMessage
}

type reply struct {
	// Failure fails the test, and Error the whole run.
	Failure string          `json:"failure,omitempty"`
	Error   string          `json:"error,omitempty"`
	Calls   json.RawMessage `json:"calls,omitempty"`
}

func (r *runner) acceptPlugins(listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return // the run is over
		}
		go func() {
			if err := r.servePlugin(connection); err != nil {
				r.stop(err)
			} else {
				connection.Close()
			}
		}()
		context.AfterFunc(r.ctx, func() {
			// The plugin reads it as the reply to its next line.
			_ = json.NewEncoder(connection).Encode(reply{Error: r.hide.Text(context.Cause(r.ctx).Error())})
			if r.isAttached {
				_, _ = io.Copy(io.Discard, connection)
			}
			connection.Close()
		})
	}
}

// servePlugin ends without an error when the connection does: the test runner's own exit says how that went.
func (r *runner) servePlugin(connection net.Conn) error {
	const greetingBytes = 1 << 10
	var hello greeting
	if json.NewDecoder(io.LimitReader(connection, greetingBytes)).Decode(&hello) != nil ||
		subtle.ConstantTimeCompare([]byte(hello.Token), []byte(r.control.token)) != 1 {
		return nil
	} else if hello.Protocol != pluginProtocol {
		return errors.New("have a plugin of another version; install the callpact package that goes with this command")
	}
	l, err := r.openLane()
	if err != nil {
		return err
	}
	in, out := json.NewDecoder(connection), json.NewEncoder(connection)
	var answer any = l.proxy.Environment()
	for err == nil && out.Encode(answer) == nil {
		var m message
		if in.Decode(&m) != nil {
			break
		}
		answer, err = l.act(m)
	}
	return err
}

func (r *runner) openLane() (l *lane, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.ctx.Err() != nil {
		return nil, context.Cause(r.ctx)
	}
	l = &lane{runner: r}
	l.proxy, err = startFor(r.suite, r.manner, l, l.reached)
	if err == nil {
		l.proxy.parent, r.lanes = r.control, append(r.lanes, l)
	}
	return l, err
}

func (l *lane) act(m message) (answer any, err error) {
	r := l.runner
	wait := func() any { return nil }
	r.control.track(+1)
	defer r.control.track(-1)
	defer func() { answer = wait() }() // without the mutex
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.ctx.Err() != nil:
		err = context.Cause(r.ctx)
	case m.Do == "collected":
		r.collections = append(r.collections, m.Collection)
	case m.Do == "calls":
		wait = l.calls
	case m.Do == "broken" && !r.isAttached:
		err = errors.New("failed outside any test" + indented(m.Output))
	case m.Do == "begin":
		err = l.begin(m, &wait)
	case m.Do == "end":
		r.anyFailed = r.anyFailed || m.Outcome == failed || m.Outcome == blocked
		l.end(m, &wait)
	}
	return nil, err
}
