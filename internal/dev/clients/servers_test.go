//go:build clients

package clients

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// contents has, for each tool of the test servers, a part of its result while the note is "first".
var contents = map[string]string{
	"get_text":     `"payload":"first"`,
	"get_data":     `"payload":{"letters":5`,
	"get_image":    fmt.Sprintf(`"bytes":5000,"sha256":"%x"`, sha256.Sum256([]byte(strings.Repeat("first", 1000)))),
	"get_audio":    `"data":"Zmlyc3Q="`,
	"get_resource": `"text":"first"`,
	"get_blob":     `"blob":"firstfirstfirstfirst"`,
	"get_link":     `"uri":"note://first"`,
	"get_error":    `first is locked`,
}

func TestServers(t *testing.T) {
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range []struct{ name, runner, file string }{{"python", "python3", "mcp_server.py"}, {"typescript", "tsx", "mcp_server.ts"}} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(language.name+"/"+transport, func(t *testing.T) {
				t.Parallel()
				w := workspace{t, t.TempDir()}
				program := filepath.Join(here, language.name, language.file)
				server := language.runner + ` "` + program + `"`
				if transport == "http" {
					server = w.serve(language.runner, program, "http")
				}
				w.callpact(0, nil, "init", "--mcp", server)
				callEachTool(w)
			})
		}
	}
}

// serve runs a server until the test ends, and returns the URL that it prints.
func (w workspace) serve(argv ...string) string {
	command := exec.CommandContext(w.Context(), argv[0], argv[1:]...)
	command.Dir, command.Stderr = w.root, os.Stderr
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) } // tsx passes it on
	printed, err := command.StdoutPipe()
	w.must(err)
	w.must(command.Start())
	w.Cleanup(func() { _ = command.Wait() })
	url, err := bufio.NewReader(printed).ReadString('\n')
	w.must(err)
	return strings.TrimSpace(url)
}

func callEachTool(w workspace) {
	head, _, _ := strings.Cut(w.read("cases/mcp/suite.yaml"), "\ncases:")
	var steps []string
	for tool := range contents {
		steps = append(steps, "{tool: "+tool+"}")
	}
	w.write("cases/mcp/suite.yaml", head+"\ncases: [{id: all, script: [["+strings.Join(steps, ", ")+"]]}]\n")
	w.write("note.txt", "first")
	w.callpact(0, nil, "record", "--model", "script")
	w.callpact(0, nil, "accept", "--no-exec")
	if golden := w.read("golden/mcp/*.golden"); strings.Contains(golden, "reject") || !strings.Contains(golden, "result accept") {
		w.Errorf("the results do not keep the server's own output schemas:\n%s", golden)
	}
	w.callpact(0, nil, "replay")

	w.write("note.txt", "second")
	transcript := w.read("transcripts/mcp/script/*")
	report := w.callpact(3, nil, "replay")
	for tool, part := range contents {
		w.wantContains("the transcript", transcript, part)
		w.wantContains("the report", report, "the result of "+tool+" changed")
	}

	w.write("cases/mcp/suite.yaml", head+"\ntools: [{name: get_absent, description: Only the suite has it.}]\ncases: [{id: absent, script: [{tool: get_absent}]}]\n")
	w.wantContains("the error", w.callpact(2, nil, "record", "--model", "script"), "get_absent: the server", "does not have that tool")
}
