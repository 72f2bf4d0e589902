// Package toolserver runs the calls of a direct recording, from fixtures or on an MCP server.
package toolserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
)

// Tools runs one case's calls, from fixtures or on a server that it starts at the first need.
type Tools struct {
	Root  string
	Suite *suite.Suite
	// KeepWrapper leaves a string in the {"result": …} of Python's SDK, to compare it with a recording that has it so.
	KeepWrapper bool
	server      *server
}

// Fixture returns the result of the first of a tool's fixtures that matches, or nil. The tool may be nil.
func Fixture(tool *contract.Tool, arguments *value.Value, attempt int) *conversation.Result {
	if tool == nil {
		return nil
	}
	for _, fixture := range tool.Fixtures {
		if (fixture.Attempt == 0 || fixture.Attempt == attempt) && judge.Includes(arguments, fixture.When) {
			result := conversation.ResultOf(fixture.Result)
			result.Attempt = attempt
			return result
		}
	}
	return nil
}

// CanRun reports whether the suite gives a tool any way to run.
func (t *Tools) CanRun(tool *contract.Tool) bool {
	return t.Suite.Server != nil || len(tool.Fixtures) > 0
}

// Run makes one attempt at a call, and says where its result came from.
func (t *Tools) Run(
	ctx context.Context,
	tool *contract.Tool,
	arguments *value.Value,
	attempt int,
) (result *conversation.Result, source string, err error) {
	if result := Fixture(tool, arguments, attempt); result != nil {
		return result, transcript.FromFixture, nil
	}
	if t.Suite.Server == nil {
		return nil, "", tool.Entry.Errorf(
			"no fixture of %s matches %s; add one (without `when` it matches any call), or give the suite a `server`",
			tool.Name,
			value.Shorten(arguments.Sorted(), 200),
		)
	}
	result, err = t.callServer(ctx, tool, arguments)
	if err != nil {
		return nil, "", fmt.Errorf("%s: the server (%s) %w", tool.Name, t.Suite.Server, err)
	}
	result.Attempt = attempt
	return result, transcript.FromServer, nil
}

func (t *Tools) callServer(
	ctx context.Context,
	tool *contract.Tool,
	arguments *value.Value,
) (result *conversation.Result, err error) {
	if t.server == nil {
		t.server, err = connect(ctx, t.Root, t.Suite.Server, t.Suite.Timeouts.Start)
		if err != nil {
			return nil, err
		}
	}
	began := time.Now()
	given, err := t.server.call(ctx, tool.Name, arguments, t.Suite.Timeouts.Call)
	describesWrapper := tool.Result != nil && tool.Result.Schema != nil &&
		tool.Result.Document.Get("properties").Get("result") != nil
	result = given.result(t.KeepWrapper || describesWrapper)
	// Silence is a result only where the contract has a word for it.
	if errors.Is(err, errTimeout) && tool.Result != nil && tool.Result.Failures["timeout"].Action != "" {
		result = &conversation.Result{Status: "error", Error: "timeout"}
		err = nil
	}
	if err == nil {
		result.ElapsedMS = int(time.Since(began).Milliseconds())
	}
	return result, err
}

// Close ends the server, if one was started.
func (t *Tools) Close() {
	if t.server != nil {
		t.server.close()
	}
}
