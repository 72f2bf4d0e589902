package toolserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/version"
	"github.com/callpact/callpact/internal/format/suite"
)

// link is the way to a server: a process's pipes, or HTTP.
type link interface {
	transport() mcp.Transport
	// prepare comes before each step. The protocol's version is empty until it is agreed.
	prepare(deadline time.Time, protocol string)
	// failure words what went wrong, with whatever else the server said.
	failure(format string, args ...any) error
	// explain words the error of a step that got no answer.
	explain(err error) error
	close()
}

// server is a session with an MCP server. It serves one call at a time.
type server struct {
	link     link
	session  *mcp.ClientSession
	protocol string
	tap      resultTap
	secrets  redact.Vault
}

// errTimeout marks a call that the server did not answer in time.
var errTimeout = errors.New("gave no answer in time")

// The revisions of MCP. The older comes first, since the newer opens with a request that a small server may never answer.
const (
	olderRevision = "2025-11-25"
	newerRevision = "2026-07-28"
)

// connect starts or reaches a server, and shakes hands with it within a time limit.
func connect(ctx context.Context, root string, declared *suite.Server, limit time.Duration) (*server, error) {
	s, err := connectBy(ctx, olderRevision, root, declared, limit)
	_, isRefused := errors.AsType[*jsonrpc.Error](err)
	if !isRefused && (err == nil || !strings.HasPrefix(err.Error(), "answered 400")) {
		return s, err
	}
	if s, newerErr := connectBy(ctx, newerRevision, root, declared, limit); newerErr == nil {
		return s, nil
	}
	return nil, err
}

func connectBy(ctx context.Context, revision, root string, declared *suite.Server, limit time.Duration) (_ *server, err error) {
	s := new(server)
	if declared.Command != nil {
		s.link, err = startProcess(root, declared.Command)
	} else {
		s.link, err = newRemote(declared, &s.secrets)
	}
	if err != nil {
		return nil, err
	}
	s.tap.inner = s.link.transport()
	client := mcp.NewClient(&mcp.Implementation{Name: "callpact", Version: version.String()}, nil)
	err = s.within(ctx, limit, "start", func(ctx context.Context) (err error) {
		s.session, err = client.Connect(ctx, &s.tap, &mcp.ClientSessionOptions{ProtocolVersion: revision})
		return err
	})
	if err != nil {
		s.close()
		return nil, err
	}
	s.protocol = s.session.InitializeResult().ProtocolVersion
	return s, nil
}

// within runs one step of the protocol under the time limit of that name, and explains its failure.
func (s *server) within(ctx context.Context, limit time.Duration, name string, step func(context.Context) error) error {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s.link.prepare(time.Now().Add(limit), s.protocol)
	err := step(bounded)
	refusal, refused := errors.AsType[*jsonrpc.Error](s.tap.lastError())
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case bounded.Err() != nil || errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf(
			"%w%w",
			errTimeout,
			s.link.failure(" (%s); mend it, or raise `timeouts: {%s: ...}`", limit, name),
		)
	case refused:
		return &jsonrpc.Error{Code: refusal.Code, Message: s.secrets.Redactor(nil).Text(refusal.Message)}
	}
	return s.link.explain(err)
}

// ask is within for a request whose result callpact reads itself. It returns that without secrets.
func (s *server) ask(
	ctx context.Context,
	limit time.Duration,
	name string,
	request func(context.Context) error,
) (*value.Value, error) {
	if err := s.within(ctx, limit, name, request); err != nil {
		return nil, err
	}
	result, err := value.ParseLenient(string(s.tap.last.Load().Result))
	if err != nil {
		return nil, s.link.failure("gave an answer that cannot be read: %v", err)
	}
	return s.secrets.Redactor(nil).Value(result), nil
}

// call runs a tool. A refusal within the protocol is the tool's error, and no failure of the server.
func (s *server) call(ctx context.Context, tool string, arguments *value.Value, limit time.Duration) (answer, error) {
	result, err := s.ask(ctx, limit, "call", func(ctx context.Context) error {
		_, err := s.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments.JSON())})
		return err
	})
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	if err != nil && !refused {
		return answer{}, err
	}
	if result.Get("resultType").Str() == "input_required" {
		return answer{}, errors.New("asks the client for more input, which a recording cannot give; give the tool `fixtures`")
	}
	given := readAnswer(result)
	if refused {
		given = answer{texts: []string{refusal.Message}, failed: true, refusal: refusal}
	}
	if given.lacks(tool) {
		return answer{}, fmt.Errorf(
			"does not have that tool (%s); add it there, or give the tool `fixtures`",
			value.Shorten(given.text(), 200),
		)
	}
	return given, nil
}

func (s *server) close() {
	s.link.close()
	if s.session != nil {
		s.session.Close()
	}
}
