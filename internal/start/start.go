// Package start is `callpact init`: it writes a first suite, and says what to do next.
package start

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/report/console"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/scaffold"
)

// The sources of a first suite, which are also its default name. With none, it is the example.
const (
	Tools  = "tools"
	Server = "mcp"
	Agent  = "agent"
	Tests  = "tests"
)

// Command is `callpact init`, with its flags.
type Command struct {
	Dir string
	// Source is the kind of what the suite starts from, and From its file, command or URL.
	Source, From string
	// Headers go to a server's URL.
	Headers []string
	scaffold.Own
}

// Run writes the suite.
func (c Command) Run(ctx context.Context, con *console.Console) (err error) {
	c.Name = cmp.Or(c.Name, c.Source, scaffold.ExampleName)
	// Always here, never in a workspace above: whoever types init means this folder.
	c.Workspace.Root, err = filepath.Abs(c.Dir)
	err = errors.Join(err, workspace.CheckSuiteName(c.Name), os.MkdirAll(c.Workspace.Root, 0o755))
	if err != nil {
		return err
	}
	files, err := c.files(ctx, con)
	if err != nil {
		return err
	}
	written, err := files.Write(c.Workspace)
	if err != nil {
		return err
	}
	if con.JSON {
		return con.WriteJSON(value.NewObject("suite", c.Name, "files", written, "next", c.nextCommands()))
	}
	suiteFile := path.Join(workspace.Cases, c.Name, suite.FileName)
	con.Out.Line("Wrote %s and %s.", suiteFile, terminal.Count(len(written)-1, "other file"))
	con.Out.Line("%s", c.advice())
	con.Out.Block("  ", strings.Join(c.nextCommands(), "\n"))
	if c.Source == Tests {
		con.Out.Line("%s", replayByDefault(c.From))
	}
	return nil
}

func (c Command) files(ctx context.Context, con *console.Console) (scaffold.Files, error) {
	switch c.Source {
	case Tools:
		return c.FromTools(c.From)
	case Server:
		return c.FromServer(ctx, c.From, c.Headers, func(warning string) { con.Log.Line("%s", warning) })
	case Agent:
		return c.FromAgent(c.From)
	case Tests:
		return c.FromTests(c.From)
	}
	return scaffold.Example()
}

func (c Command) advice() string {
	switch c.Source {
	case "":
		return "It comes with a real model's recordings. Next:"
	case Tests:
		return "Put your contracts in it. Next:"
	}
	return "Put your own prompts and contracts in it. Next (add --base-url for a server of your own):"
}

func (c Command) nextCommands() (next []string) {
	if c.Dir != "" {
		next = append(next, "cd "+terminal.Argument(c.Dir))
	}
	switch c.Source {
	case Agent, Tests:
		next = append(next, "callpact record "+c.Name, "callpact accept "+c.Name)
	case Tools, Server:
		next = append(next, "callpact record --model PROVIDER/NAME "+c.Name, "callpact accept "+c.Name)
	}
	return append(next, "callpact replay")
}

// replayByDefault says how a plain run of the tests can replay.
func replayByDefault(command string) string {
	if strings.Contains(command, "vitest") || strings.Contains(command, "npm") {
		return `To make a plain vitest replay, put env: { CALLPACT: process.env.CALLPACT ?? "replay" } under test in its configuration.`
	}
	return `To make a plain pytest replay, put addopts = "--callpact" under [tool.pytest.ini_options] in pyproject.toml.`
}
