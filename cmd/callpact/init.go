package main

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
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/scaffold"
)

var initVerb = verb{
	name: "init", summary: "Start a workspace, from an example or from your own tools or agent.",
	example: "callpact init --agent 'python3 agent.py' --prompt 'Will it rain in Oslo?'",
	define: func(in *invocation) action {
		var own scaffold.Own
		tools := in.String("tools", "", "start from this OpenAI, Anthropic, Gemini or MCP tool list (a `file`)")
		server := in.String("mcp", "", "start from the tools of the MCP server that this `command` runs, or at this URL")
		headers := in.StringArray("header", nil, "send this `'Name: $VARIABLE'` to that URL (repeatable)")
		agent := in.String("agent", "", "start from the agent that this `command` runs")
		tests := in.String("tests", "", "start from the pytest or vitest tests that this `command` runs")
		in.StringVar(&own.Name, "suite", "", "the new suite's `name` (default: tools, mcp, agent or tests)")
		in.StringArrayVar(&own.Prompts, "prompt", nil, "a first case's `text` (repeatable)")
		return func(ctx context.Context, args []string) (_ outcome.Status, err error) {
			var sources []string
			for _, name := range []string{"tools", "mcp", "agent", "tests"} {
				if in.Changed(name) {
					sources = append(sources, name)
				}
			}
			switch {
			case len(args) > 0:
				return outcome.Failed, errors.New("init takes no arguments; put a command in quotes, and name a folder with --dir")
			case len(*headers) > 0 && *server == "":
				return outcome.Failed, errors.New("--header goes with a server's URL; add --mcp URL")
			case len(sources) > 1:
				return outcome.Failed, errors.New("--" + strings.Join(sources, " and --") + " each start a suite; give one at a time")
			case len(sources) == 0 && (own.Name != "" || len(own.Prompts) > 0):
				return outcome.Failed, errors.New("the example comes with its name and prompts; add --tools, --mcp or --agent to start your own suite")
			}
			own.Name = cmp.Or(own.Name, strings.Join(sources, ""), scaffold.ExampleName)
			// Always here, never in a workspace above: whoever types init means this folder.
			own.Workspace.Root, err = filepath.Abs(in.dir)
			if err = errors.Join(err, workspace.CheckSuiteName(own.Name), os.MkdirAll(own.Workspace.Root, 0o755)); err != nil {
				return outcome.Failed, err
			}
			var files scaffold.Files
			switch strings.Join(sources, "") {
			case "tools":
				files, err = own.FromTools(*tools)
			case "mcp":
				files, err = own.FromServer(ctx, *server, *headers, func(warning string) { in.log.Line("%s", warning) })
			case "agent":
				files, err = own.FromAgent(*agent)
			case "tests":
				files, err = own.FromTests(*tests)
			default:
				files, err = scaffold.Example()
			}
			if err != nil {
				return outcome.Failed, err
			}
			return finishInit(in, own, files, len(sources) == 0)
		}
	},
}

func finishInit(in *invocation, own scaffold.Own, files scaffold.Files, isExample bool) (outcome.Status, error) {
	written, err := files.Write(own.Workspace)
	if err != nil {
		return outcome.Failed, err
	}
	next := []string{"callpact replay"}
	if !isExample {
		next = []string{"callpact record --model PROVIDER/NAME " + own.Name, "callpact accept " + own.Name, "callpact replay"}
	}
	if in.Changed("agent") || in.Changed("tests") {
		next[0] = "callpact record " + own.Name
	}
	if in.dir != "" {
		next = append([]string{"cd " + terminal.Argument(in.dir)}, next...)
	}
	if in.wantsJSON() {
		return in.finishJSON(outcome.Clean, value.NewObject("suite", own.Name, "files", written, "next", next))
	}
	suiteFile := path.Join(workspace.Cases, own.Name, suite.FileName)
	in.out.Line("Wrote %s and %s.", suiteFile, terminal.Count(len(written)-1, "other file"))
	if isExample {
		in.out.Line("It comes with a real model's recordings. Next:")
	} else if in.Changed("tests") {
		in.out.Line("Put your contracts in it. Next:")
	} else {
		in.out.Line("Put your own prompts and contracts in it. Next (add --base-url for a server of your own):")
	}
	in.out.Block("  ", strings.Join(next, "\n"))
	return outcome.Clean, nil
}
