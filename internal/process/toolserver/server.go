package toolserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/version"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/process/program"
)

// Server is a running MCP server. It serves one call at a time.
type Server struct {
	process *program.Program
	stdin   *os.File
	stdout  *os.File
	printed program.Tail
	session *mcp.ClientSession
	tap     resultTap
}

// errTimeout marks a call that the server did not answer in time.
var errTimeout = errors.New("gave no answer in time")

// StartServer starts a server and shakes hands with it, within a time limit.
func StartServer(ctx context.Context, root string, argv []string, limit time.Duration) (*Server, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	s := &Server{stdin: stdin, stdout: stdout}
	s.process, err = program.Start(root, argv, nil, childIn, childOut)
	childOut.Close() // or the server's exit would never end the stream
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	s.tap.inner = &mcp.IOTransport{Reader: io.NopCloser(io.TeeReader(stdout, &s.printed)), Writer: stdin, MaxLineLength: limits.ResponseBytes}
	client := mcp.NewClient(&mcp.Implementation{Name: "callpact", Version: version.String()}, nil)
	err = s.within(ctx, limit, "start", func(ctx context.Context) (err error) {
		// Later versions open with a request that a small server may never answer.
		s.session, err = client.Connect(ctx, &s.tap, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		return err
	})
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// within runs one step of the protocol under the time limit of that name, and explains its failure.
func (s *Server) within(ctx context.Context, limit time.Duration, name string, step func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// A write to a server that has stopped reading does not heed the context.
	_ = s.stdin.SetWriteDeadline(time.Now().Add(limit))
	err := step(bounded)
	_, refused := errors.AsType[*jsonrpc.Error](s.tap.lastError())
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case bounded.Err() != nil || errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("%w%w", errTimeout, s.process.Failure(" (%s); mend it, or raise `timeouts: {%s: ...}`", limit, name))
	case refused:
		return s.tap.lastError()
	}
	if rubbish := s.rubbish(); rubbish != "" {
		return s.process.Failure("printed %s, which is not MCP; a server must keep standard output for the protocol, and log to standard error", rubbish)
	}
	if s.process.ExitsWithin(time.Second) {
		return s.process.Failure("stopped without an answer (%s)", s.process.State())
	}
	return s.process.Failure("broke the MCP protocol: %v", err)
}

func (s *Server) rubbish() string {
	for line := range strings.Lines(s.printed.String()) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasSuffix(line, "}") {
			return value.NewString(line).Brief()
		}
	}
	return ""
}

// List returns the server's tools, as it wrote them.
func (s *Server) List(ctx context.Context, limit time.Duration) (*value.Value, error) {
	tools := value.NewArray()
	err := s.within(ctx, limit, "start", func(ctx context.Context) error {
		for cursor := ""; ; {
			page, err := s.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			if err != nil {
				return err
			}
			tools.Kids = append(tools.Kids, s.tap.lastResult().Get("tools").Items()...)
			if cursor = page.NextCursor; cursor == "" {
				return nil
			}
		}
	})
	return tools, err
}

// Call runs a tool. A refusal within the protocol is the tool's error, and no failure of the server.
func (s *Server) Call(ctx context.Context, tool string, arguments *value.Value, limit time.Duration) (*conversation.Result, error) {
	err := s.within(ctx, limit, "call", func(ctx context.Context) error {
		_, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments.JSON())})
		return err
	})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		if said := strings.ToLower(refusal.Message); strings.Contains(said, "unknown tool") || refusal.Code == jsonrpc.CodeMethodNotFound {
			return nil, fmt.Errorf("does not have that tool (%s); add it there, or give the tool `fixtures`", value.Shorten(refusal.Message, 200))
		}
		return &conversation.Result{Status: "error", Payload: value.NewString(refusal.Message), Attempt: 1}, nil
	} else if err != nil {
		return nil, err
	}
	answer := s.tap.lastResult()
	var texts []string
	for _, part := range answer.Get("content").Items() {
		if part.Get("type").Str() == "text" {
			texts = append(texts, part.Get("text").Str())
		}
	}
	// Python's SDK sends a list as one block for each element.
	if list := "[" + strings.Join(texts, ",") + "]"; len(texts) > 1 && json.Valid([]byte(list)) {
		texts = []string{list}
	}
	if structured := answer.Get("structuredContent"); structured.Given() {
		texts = []string{structured.JSON()}
	}
	return conversation.ResultOfText(strings.Join(texts, "\n"), answer.Get("isError").True()), nil
}

// Close asks the server to end by closing its input, and then ends whatever is left of it.
func (s *Server) Close() {
	s.stdin.Close()
	s.process.ExitsWithin(500 * time.Millisecond)
	s.process.Stop()
	s.stdout.Close()
	if s.session != nil {
		s.session.Close()
	}
}

// resultTap keeps the last response as the server wrote it. The SDK would round its big numbers
// and shuffle its keys.
type resultTap struct {
	mcp.Connection
	inner   mcp.Transport
	awaited atomic.Pointer[jsonrpc.ID]
	last    atomic.Pointer[jsonrpc.Response]
}

func (t *resultTap) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	t.Connection, err = t.inner.Connect(ctx)
	return t, err
}

func (t *resultTap) Write(ctx context.Context, message jsonrpc.Message) error {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		t.awaited.Store(&request.ID)
		t.last.Store(nil)
	}
	return t.Connection.Write(ctx, message)
}

func (t *resultTap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok && t.awaited.Load() != nil && response.ID == *t.awaited.Load() {
		t.last.Store(response)
	}
	return message, err
}

func (t *resultTap) lastResult() *value.Value {
	if response := t.last.Load(); response != nil {
		result, _ := value.ParseLenient(string(response.Result)) // the SDK has parsed it already
		return result
	}
	return nil
}

func (t *resultTap) lastError() error {
	if response := t.last.Load(); response != nil {
		return response.Error
	}
	return nil
}
