package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace"
)

// Header starts every suite that callpact writes.
const Header = "# yaml-language-server: $schema=../suite.schema.json\ncallpact: 1\n"

// Own starts a suite from the user's own tools or program.
type Own struct {
	Workspace workspace.Workspace
	Name      string
	Prompts   []string
}

func (o Own) file(name string) string { return workspace.Cases + "/" + o.Name + "/" + name }

// FromTools starts from a tool list. One that lives in the workspace is used where it is, so that it cannot drift.
func (o Own) FromTools(path string) (Files, error) {
	file, err := source.Read(path, filepath.ToSlash(path))
	if err != nil {
		return nil, err
	}
	list, err := suite.LoadToolList(file)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	files := Files{}
	from := "../../" + o.Workspace.Name(absolute)
	if !filepath.IsLocal(o.Workspace.Name(absolute)) {
		from = "tools" + filepath.Ext(path)
		files[o.file(from)] = file.Text
	}
	files[o.file(suite.FileName)] = Header + "tools_from: " + value.Quote(from) + "\n" + o.body(list.Tools[0])
	return files, nil
}

// FromServer starts from the tools that an MCP server lists. The server is a command, or a URL with its headers.
func (o Own) FromServer(ctx context.Context, server string, headers []string, warn func(string)) (Files, error) {
	entry, err := serverEntry(server, headers)
	if err != nil {
		return nil, err
	}
	draft := &source.File{Name: "--mcp", Text: "callpact: 1\ntools: []\nserver: " + entry}
	bare, err := suite.Parse(draft, o.Workspace.Root)
	if err != nil {
		return nil, err
	}
	listing, warnings, err := toolserver.ListTools(ctx, o.Workspace.Root, bare.Server, bare.Timeouts.Start)
	if err != nil {
		return nil, err
	}
	for _, warning := range warnings {
		warn(warning)
	}
	list, err := suite.LoadToolList(&source.File{Name: o.file("tools.json"), Text: listing})
	if err != nil {
		return nil, err
	}
	text := Header + "max_turns: 4\n" +
		"# Its tools really run, in record and in replay, so make this a test instance.\n" +
		"server: " + entry + "\n" +
		"# The model is offered this list. `callpact refresh --tools` takes it from the server again.\n" +
		"tools_from: tools.json\n" +
		o.body(list.Tools[0])
	return Files{o.file(suite.FileName): text, o.file("tools.json"): listing}, nil
}

// serverEntry returns a suite's `server`. It holds no secret, since the suite is committed.
func serverEntry(server string, headers []string) (string, error) {
	if !strings.HasPrefix(server, "http://") && !strings.HasPrefix(server, "https://") {
		if len(headers) > 0 {
			return "", errors.New("--header goes with a server's URL, and --mcp is a command; remove it")
		}
		argv, err := split(server)
		return flow(argv), err
	}
	var named *value.Value
	for _, header := range headers {
		name, text, _ := strings.Cut(header, ":")
		if !strings.Contains(text, "$") {
			return "", errors.New("a header's value would be written into the suite; " +
				"name a variable, in single quotes: --header 'Authorization: Bearer $TOKEN'")
		}
		named = cmp.Or(named, value.NewObject()).With(strings.TrimSpace(name), value.NewString(strings.TrimSpace(text)))
	}
	return value.NewObject("url", server, "headers", named).JSON(), nil
}

// FromAgent starts from the user's program.
func (o Own) FromAgent(command string) (Files, error) {
	argv, err := split(command)
	if err != nil {
		return nil, err
	}
	text := Header +
		"# It runs from the workspace root, with each prompt on standard input and in CALLPACT_PROMPT.\n" +
		"agent: " + flow(argv) + "\n" +
		o.body(nil)
	return Files{o.file(suite.FileName): text}, nil
}

// FromTests starts from the command that runs a project's tests.
func (o Own) FromTests(command string) (Files, error) {
	argv, err := split(command)
	if err != nil {
		return nil, err
	}
	const note = "# It runs from the workspace root, and each test that asks a model is a case.\n" +
		"# vitest needs `setupFiles: ['callpact/vitest']` in its configuration.\n"
	return Files{o.file(suite.FileName): Header + note + "tests: " + flow(argv) + "\n" + ContractHint(nil)}, nil
}

// body is a commented contract to start from, and the first cases. The tool may be nil.
func (o Own) body(tool *contract.Tool) string {
	prompts := o.Prompts
	if len(prompts) == 0 {
		prompts = []string{"Use one of your tools on a typical example, and tell me the result."}
	}
	text := ContractHint(tool) + "\ncases:\n"
	for i, prompt := range prompts {
		text += fmt.Sprintf("  - id: case-%d\n    prompt: %s\n", i+1, value.Quote(prompt))
	}
	return text
}

// ContractHint returns a commented contract for a tool, which may be nil.
func ContractHint(tool *contract.Tool) string {
	name, field := "your_tool", "its_argument"
	if tool != nil {
		name = tool.Name
		if keys := tool.Parameters.Get("properties").Keys(); len(keys) > 0 {
			field = keys[0]
		}
	}
	return fmt.Sprintf(contractHint, value.Quote(name), value.Quote(field))
}

const contractHint = `
# Add contracts to the tools by name:
# catalogs:
#   known: [first, second]
# tools:
#   - name: %s
#     rules:
#       - catalog: {%s: known}
`

func flow(argv []string) string {
	quoted := make([]string, len(argv))
	for i, argument := range argv {
		quoted[i] = value.Quote(argument)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// split cuts a command at spaces outside quotes. A backslash is itself, as in Windows paths.
func split(command string) (argv []string, err error) {
	var quote rune
	inWord := false
	for _, r := range command {
		if quote == 0 && unicode.IsSpace(r) {
			inWord = false
			continue
		}
		if !inWord {
			argv = append(argv, "")
			inWord = true
		}
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		default:
			argv[len(argv)-1] += string(r)
		}
	}
	if quote != 0 || len(argv) == 0 {
		return nil, errors.New("the command is empty or has an open quote; " +
			"give the program and its arguments, as in 'python3 agent.py'")
	}
	return argv, nil
}
