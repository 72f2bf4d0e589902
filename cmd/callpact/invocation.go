package main

import (
	"io"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/spf13/pflag"
)

// invocation is one run of a verb: its flags and its streams.
type invocation struct {
	*pflag.FlagSet
	dir     string
	console *console.Console

	// These are the console's.
	stdin  io.Reader
	stderr io.Writer
	out    *terminal.Screen
}

func newInvocation(con *console.Console) *invocation {
	return &invocation{console: con, stdin: con.Stdin, stderr: con.Stderr(), out: con.Out}
}

func (in *invocation) wantsJSON() bool { return in.console.JSON }

// finishJSON writes a verb's document.
func (in *invocation) finishJSON(status outcome.Status, document *value.Value) (outcome.Status, error) {
	return status, in.console.WriteJSON(document)
}

// coverSuites has the console conceal what the verb's suites redact, before anything is printed.
// A verb with the flag --suite has that one. Any other has those among its arguments, or else the whole workspace.
func (in *invocation) coverSuites(v verb) {
	switch flag := in.Lookup("suite"); {
	case flag != nil && flag.Value.String() != "":
		in.console.CoverSuites(in.dir, []string{flag.Value.String()})
	case flag != nil || v.arguments == "":
	case !in.console.CoverSuites(in.dir, in.Args()):
		in.console.CoverWorkspace(in.dir)
	}
}
