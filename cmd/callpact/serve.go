package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/gateway"
	"github.com/callpact/callpact/internal/guard/journal"
)

var serveVerb = verb{
	name:    "serve",
	summary: "Stand between any program and its model, and refuse the calls that break the contract.",
	example: "callpact serve --suite shop --listen 127.0.0.1:8787",
	define:  defineServe,
}

func defineServe(in *invocation) action {
	o := gateway.Options{Retries: 2, Getenv: os.Getenv}
	suitePath := in.String("suite", ".", "the contract: a `path`, or a name in the workspace")
	address := in.String("listen", "127.0.0.1:8787", "the `address` to listen on; one without a host is on loopback")
	in.Var(&atLeast{&o.Retries, 0}, "retries", "how often a model whose call is refused may try again")
	in.BoolVar(&o.Observe, "observe", false, "change nothing, and only count and log")
	logPath := in.logFlag()
	in.DurationVar(&o.Timeout, "timeout", 10*time.Minute, "how long a provider may be silent")
	return func(ctx context.Context, args []string) (status outcome.Status, err error) {
		if len(args) > 0 || o.Timeout <= 0 {
			return outcome.Failed, errors.New("serve takes its suite in --suite, and a --timeout above 0")
		}
		o.Notice = in.console.Notice
		o.Load = func() (*suite.Suite, error) { return in.console.ReloadSuite(in.dir, *suitePath) }
		if o.Journal, err = journal.Open(*logPath); err != nil {
			return outcome.Failed, err
		}
		defer o.Journal.Close()
		return outcome.Clean, serve(ctx, o, *address)
	}
}

func serve(ctx context.Context, o gateway.Options, address string) error {
	g, err := gateway.New(o)
	if err != nil {
		return err
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; give --listen a free HOST:PORT", err)
	}
	finishesItself.Store(true)
	o.Notice("listening on http://" + listener.Addr().String())
	for _, route := range g.Routes() {
		o.Notice(fmt.Sprintf("  %-11s leads to %s", route[0], route[1]))
	}
	return g.Serve(ctx, listener)
}
