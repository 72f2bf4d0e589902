package toolserver

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/traffic/program"
)

// process is the link to a server on standard input and output.
type process struct {
	*program.Program
	stdin, stdout *os.File
	printed       program.Tail
}

func startProcess(root string, argv []string) (*process, error) {
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, stdin.Close())
	}
	started, err := program.Start(root, argv, nil, childIn, childOut)
	childOut.Close() // or the server's exit would never end the stream
	if err != nil {
		return nil, errors.Join(err, stdin.Close(), stdout.Close())
	}
	return &process{Program: started, stdin: stdin, stdout: stdout}, nil
}

func (p *process) transport() mcp.Transport {
	return &mcp.IOTransport{
		Reader:        io.NopCloser(io.TeeReader(p.stdout, &p.printed)),
		Writer:        p.stdin,
		MaxLineLength: limits.ResponseBytes,
	}
}

// prepare bounds a write to a server that has stopped reading, which does not heed the context.
func (p *process) prepare(deadline time.Time, _ string) { _ = p.stdin.SetWriteDeadline(deadline) }

func (p *process) failure(format string, args ...any) error { return p.Failure(format, args...) }

func (p *process) explain(err error) error {
	for line := range strings.Lines(p.printed.String()) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasSuffix(line, "}") {
			return p.Failure(
				"printed %s, which is not MCP; a server must keep standard output for the protocol, and log to standard error",
				value.NewString(line).Brief(),
			)
		}
	}
	if p.ExitsWithin(time.Second) {
		return p.Failure("stopped without an answer (%s)", p.State())
	}
	return p.Failure("broke the MCP protocol: %v", err)
}

// close asks the server to end by closing its input, and then ends whatever is left of it.
func (p *process) close() {
	p.stdin.Close()
	p.ExitsWithin(500 * time.Millisecond)
	p.Stop()
	p.stdout.Close()
}
