package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/protocol/provider"
)

var rewrite = flag.Bool("rewrite", false, "rewrite the outputs that scripts and docs expect")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"callpact": main, "test-agent": agentMain, "test-requests": requestsMain, "test-runner": runnerMain, "test-server": serverMain,
		"tampered-callpact": func() {
			schema.Tamper = func(v *value.Value, valid bool) bool { return valid != (v.Get("waypoint").Str() == "lab") }
			main()
		},
	})
}

// TestScripts runs testdata/script. Every provider's base URL points at a mock on loopback ($URL),
// which answers from the script's answers.yaml. $ROOT is the repository, and these commands are added:
//
//	exits N PROGRAM ARGS...   run a program, and check its exit code
//	example                   copy testdata/base into the script's folder, without overwriting
//	requests N                check the count of the mock's requests since the last check, and write them to requests.txt
//	replace FILE OLD NEW      replace text that must be there; \n is a line break, and FILE may be a glob
//	cut FILE                  drop the second half of a file
//	crlf DIR                  give every file below CRLF line ends
//	snapshot, unchanged       note the workspace's files, and check that they are the same
//	copydir FROM TO           copy a folder
//	gone PIDFILE              check that the processes listed in a file have ended
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: setUp, Cmds: commands, UpdateScripts: *rewrite})
}

func setUp(env *testscript.Env) error {
	model := &mock.Model{Answers: func() (*value.Value, error) {
		file, err := source.Read(filepath.Join(env.WorkDir, "answers.yaml"), "answers.yaml")
		if err != nil {
			return nil, err
		}
		return file.YAML()
	}}
	server := httptest.NewServer(withShop(model, filepath.Join(env.WorkDir, "shop.txt")))
	env.Defer(server.Close)
	env.Values["model"], env.Values["files"] = model, map[string]string{}
	env.Setenv("URL", server.URL)
	env.Setenv("ROOT", testkit.Root())
	for name, setting := range testkit.MadeUpClouds {
		env.Setenv(name, setting)
	}
	for _, p := range provider.All() {
		for _, name := range p.URLVars {
			env.Setenv(name, server.URL)
		}
	}
	// Scripts that build the example server share the usual caches.
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		setting, _ := exec.Command("go", "env", name).Output()
		env.Setenv(name, strings.TrimSpace(string(setting)))
	}
	env.Setenv("GOPROXY", "off")
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	return nil
}

var commands = map[string]func(*testscript.TestScript, bool, []string){
	"exits": func(ts *testscript.TestScript, _ bool, args []string) {
		code := 0
		err := ts.Exec(args[1], args[2:]...)
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			code = exit.ExitCode()
		} else {
			ts.Check(err)
		}
		if strconv.Itoa(code) != args[0] {
			ts.Fatalf("exit code %d, want %s", code, args[0])
		}
	},
	"example": func(ts *testscript.TestScript, _ bool, _ []string) {
		copyMissing(ts, filepath.Join(testkit.Root(), "cmd", "callpact", "testdata", "base"), ts.MkAbs("."))
	},
	"copydir": func(ts *testscript.TestScript, _ bool, args []string) {
		copyMissing(ts, ts.MkAbs(args[0]), ts.MkAbs(args[1]))
	},
	"requests": func(ts *testscript.TestScript, _ bool, args []string) {
		requests := ts.Value("model").(*mock.Model).TakeRequests()
		ts.Check(os.WriteFile(ts.MkAbs("requests.txt"), []byte(strings.Join(requests, "\n")+"\n"), 0o644))
		if strconv.Itoa(len(requests)) != args[0] {
			ts.Fatalf("%d requests, want %s", len(requests), args[0])
		}
	},
	"replace": func(ts *testscript.TestScript, _ bool, args []string) {
		paths, _ := filepath.Glob(ts.MkAbs(args[0]))
		old := strings.ReplaceAll(args[1], `\n`, "\n")
		replacement := strings.ReplaceAll(args[2], `\n`, "\n")
		if len(paths) == 0 || !strings.Contains(ts.ReadFile(paths[0]), old) {
			ts.Fatalf("%s does not hold %q", args[0], old)
		}
		ts.Check(os.WriteFile(paths[0], []byte(strings.ReplaceAll(ts.ReadFile(paths[0]), old, replacement)), 0o644))
	},
	"cut": func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(len(ts.ReadFile(args[0]))/2)))
	},
	"crlf": func(ts *testscript.TestScript, _ bool, args []string) {
		for path, text := range filesBelow(ts.MkAbs(args[0])) {
			ts.Check(os.WriteFile(path, []byte(strings.ReplaceAll(text, "\n", "\r\n")), 0o644))
		}
	},
	"snapshot": func(ts *testscript.TestScript, _ bool, _ []string) {
		noted := ts.Value("files").(map[string]string)
		clear(noted)
		maps.Copy(noted, workspaceFiles(ts.MkAbs(".")))
	},
	"unchanged": func(ts *testscript.TestScript, negated bool, _ []string) {
		if maps.Equal(ts.Value("files").(map[string]string), workspaceFiles(ts.MkAbs("."))) == negated {
			ts.Fatalf("the workspace's files changed: %v", !negated)
		}
	},
	"gone": func(ts *testscript.TestScript, _ bool, args []string) {
		for _, pid := range strings.Fields(ts.ReadFile(args[0])) {
			// A zombie has ended, and only waits for init to collect it.
			state, _ := exec.Command("ps", "-o", "stat=", "-p", pid).Output()
			if state := strings.TrimSpace(string(state)); state != "" && state[0] != 'Z' {
				ts.Fatalf("process %s is still there (%s)", pid, state)
			}
		}
	},
}

func filesBelow(root string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if text, unreadable := os.ReadFile(path); err == nil && unreadable == nil {
			files[path] = string(text)
		}
		return nil
	})
	return files
}

func workspaceFiles(root string) map[string]string {
	files := map[string]string{}
	for _, folder := range []string{"cases", "transcripts", "golden"} {
		maps.Copy(files, filesBelow(filepath.Join(root, folder)))
	}
	return files
}

func copyMissing(ts *testscript.TestScript, from, to string) {
	files := filesBelow(from)
	if len(files) == 0 {
		ts.Check(fmt.Errorf("%s holds no files", from))
	}
	for path, text := range files {
		target := to + strings.TrimPrefix(path, filepath.Clean(from))
		if _, err := os.Stat(target); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(target), 0o755))
			ts.Check(os.WriteFile(target, []byte(text), 0o644))
		}
	}
}
