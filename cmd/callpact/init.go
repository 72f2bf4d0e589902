package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/start"
)

var initVerb = verb{
	name:    "init",
	summary: "Start a workspace, from an example or from your own tools or agent.",
	example: "callpact init --agent 'python3 agent.py' --prompt 'Will it rain in Oslo?'",
	define:  defineInit,
}

func defineInit(in *invocation) action {
	var c start.Command
	in.StringVar(&c.From, start.Tools, "", "start from this OpenAI, Anthropic, Gemini or MCP tool list (a `file`)")
	in.StringVar(&c.From, start.Server, "",
		"start from the tools of the MCP server that this `command` runs, or at this URL")
	in.StringArrayVar(&c.Headers, "header", nil, "send this `'Name: $VARIABLE'` to that URL (repeatable)")
	in.StringVar(&c.From, start.Agent, "", "start from the agent that this `command` runs")
	in.StringVar(&c.From, start.Tests, "", "start from the pytest or vitest tests that this `command` runs")
	in.StringVar(&c.Name, "suite", "", "the new suite's `name` (default: tools, mcp, agent or tests)")
	in.StringArrayVar(&c.Prompts, "prompt", nil, "a first case's `text` (repeatable)")
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		sources := []string{start.Tools, start.Server, start.Agent, start.Tests}
		sources = slices.DeleteFunc(sources, func(flag string) bool { return !in.Changed(flag) })
		if err := checkInitFlags(c, sources, args); err != nil {
			return outcome.Failed, err
		}
		c.Dir = in.dir
		c.Source = strings.Join(sources, "")
		return outcome.Clean, c.Run(ctx, in.console)
	}
}

func checkInitFlags(c start.Command, sources, args []string) error {
	switch {
	case len(args) > 0:
		return errors.New("init takes no arguments; put a command in quotes, and name a folder with --dir")
	case len(c.Headers) > 0 && !slices.Contains(sources, start.Server):
		return errors.New("--header goes with a server's URL; add --mcp URL")
	case len(sources) > 1:
		return errors.New("--" + strings.Join(sources, " and --") + " each start a suite; give one at a time")
	case len(sources) == 0 && (c.Name != "" || len(c.Prompts) > 0):
		return errors.New("the example comes with its name and prompts; " +
			"add --tools, --mcp or --agent to start your own suite")
	}
	return nil
}
