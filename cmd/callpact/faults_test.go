//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/transcripts"
)

const faultCases = 24

// site is a workspace and a model whose faults a test switches on.
type site struct {
	*testing.T
	dir, url string
	// fault answers a request, counted from 1, in the model's place if it returns true.
	fault    atomic.Pointer[func(n int, w http.ResponseWriter, r *http.Request) bool]
	requests atomic.Int64
}

func newSite(t *testing.T) *site {
	t.Parallel()
	s := &site{T: t, dir: t.TempDir()}
	suite := "callpact: 1\ntools: [{name: go}]\ncases:\n"
	for i := range faultCases {
		suite += fmt.Sprintf("  - {id: c%02d, prompt: Task %d.}\n", i, i)
	}
	writeFile(t, filepath.Join(s.dir, "cases", "s", "suite.yaml"), suite)
	model := mock.New(`{"Task": [{"tool": "go", "arguments": {"note": "` + strings.Repeat("long ", 1000) + `"}}]}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n, fault := s.requests.Add(1), s.fault.Load(); fault == nil || !(*fault)(int(n), w, r) {
			model.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *site) setFault(fault func(n int, w http.ResponseWriter, r *http.Request) bool) {
	s.fault.Store(&fault)
}

func (s *site) recorder(extra ...string) *exec.Cmd {
	command := exec.Command("callpact", append([]string{"record", "--dir", s.dir, "--model", "openai/m", "--base-url", s.url}, extra...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}
	return command
}

func (s *site) expect(command *exec.Cmd, code int, words string) {
	s.Helper()
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code || !strings.Contains(string(out), words) {
		s.Fatalf("want exit %d and %q, got %v:\n%s", code, words, command.ProcessState, out)
	}
}

// whole returns the count of transcripts, after reading each.
func (s *site) whole() int {
	s.Helper()
	paths, _ := filepath.Glob(filepath.Join(s.dir, "transcripts", "s", "openai+m", "*.json"))
	for _, path := range paths {
		if exchanges, err := transcripts.Read(path); err != nil || exchanges[0].Status != http.StatusOK {
			s.Fatalf("%s is not a whole answer: %v", path, err)
		}
	}
	return len(paths)
}

// finishes checks that the next record asks for exactly what is missing, and that the gate then passes.
func (s *site) finishes() {
	s.Helper()
	missing := faultCases - s.whole()
	s.fault.Store(nil)
	want := fmt.Sprintf("%d recorded", missing)
	if missing == 0 {
		want = fmt.Sprintf("%d current", faultCases)
	}
	s.expect(s.recorder(), 0, want)
	mustExit(s.T, outcome.Clean, "accept", "--dir", s.dir)
	if out := mustExit(s.T, outcome.Clean, "replay", "--dir", s.dir); !strings.Contains(out, fmt.Sprintf("valid %d", faultCases)) {
		s.Fatal(out)
	}
}

func stall(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func status(code int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(code)
		io.WriteString(w, body)
	}
}

func TestAFaultInTransportIsNeverStored(t *testing.T) {
	for name, c := range map[string]struct {
		fault http.HandlerFunc
		words string
		flags []string
	}{
		"429":       {status(429, "application/json", `{"error":{"message":"Slow down."}}`), "429", nil},
		"5xx":       {status(503, "application/json", `{"error":{"message":"Busy."}}`), "503", nil},
		"HTML page": {status(200, "text/html", "<html><title>Sign in</title></html>"), "HTML", nil},
		"stall":     {stall, "--timeout", []string{"--timeout", "2s"}},
		"reset mid-stream": {func(w http.ResponseWriter, _ *http.Request) {
			io.WriteString(w, `data: {"choices":[{"delta":{"content":"Hal"}}]}`+"\n\n")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		}, "Nothing was stored", []string{"--stream"}},
		"endless body": {func(w http.ResponseWriter, _ *http.Request) {
			for block := []byte(strings.Repeat(" ", 1<<20)); ; {
				if _, err := w.Write(block); err != nil {
					return
				}
			}
		}, "32 MiB", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			failThird := func(n int, w http.ResponseWriter, r *http.Request) bool {
				if n == 3 {
					c.fault(w, r)
				}
				return n == 3
			}
			s.setFault(failThird)
			s.expect(s.recorder(append(c.flags, "--retries", "0")...), 2, c.words)
			if s.whole() >= faultCases || s.whole() == 0 {
				t.Fatalf("%d transcripts are stored", s.whole())
			}
			s.finishes()

			// Nor does it replace a good transcript.
			before := workspaceFiles(s.dir)
			s.requests.Store(2)
			s.setFault(failThird)
			s.expect(s.recorder(append(c.flags, "--retries", "0", "--force", "--case", "c00")...), 2, c.words)
			if fmt.Sprint(workspaceFiles(s.dir)) != fmt.Sprint(before) {
				t.Error("a failure changed the workspace")
			}
		})
	}
}

func TestTransientFaultsAreRetried(t *testing.T) {
	s := newSite(t)
	s.setFault(func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n <= 4 {
			status([]int{429, 500, 503, 529}[n-1], "application/json", `{"error":{"message":"Later."}}`)(w, r)
		}
		return n <= 4
	})
	s.expect(s.recorder(), 0, "trying again")
	s.finishes()
}

func TestWhatWouldFailEveryCaseStopsAtOnce(t *testing.T) {
	for words, fault := range map[string]http.HandlerFunc{
		"quota":          status(429, "application/json", `{"error":{"type":"insufficient_quota","message":"You exceeded your current quota."}}`),
		"OPENAI_API_KEY": status(401, "application/json", `{"error":{"message":"Incorrect API key provided."}}`),
		"check the name": status(404, "application/json", `{"error":{"code":"model_not_found","message":"The model m does not exist."}}`),
		"--param top_k=null": status(400, "application/json",
			`{"error":{"param":"top_k","code":"unsupported_parameter","message":"Unsupported parameter: 'top_k' is not supported with this model."}}`),
	} {
		t.Run(words, func(t *testing.T) {
			s := newSite(t)
			s.setFault(func(_ int, w http.ResponseWriter, r *http.Request) bool { fault(w, r); return true })
			if s.expect(s.recorder("--jobs", "1", "--param", "top_k=1"), 2, words); s.requests.Load() != 1 {
				t.Errorf("%d requests were made", s.requests.Load())
			}
			s.finishes()
		})
	}
}

func TestAFullDiskLeavesNoHalfFile(t *testing.T) {
	s := newSite(t)
	// The limit lets a context through and cuts a transcript short, as a disk that fills up would.
	limited := s.recorder()
	limited.Path = "/bin/sh"
	limited.Args = append([]string{"sh", "-c", `ulimit -f 4; exec "$@"`, "sh"}, limited.Args...)
	s.expect(limited, 2, "cannot be written")
	if left := filesBelow(filepath.Join(s.dir, "transcripts", "s", "openai+m")); len(left) > 0 {
		t.Errorf("%d files were left", len(left))
	}
	s.finishes()
}

func TestAnInterruptKeepsWhatHasArrived(t *testing.T) {
	s := newSite(t)
	command := s.recorder("--jobs", "1")
	started := make(chan *os.Process, 1)
	s.setFault(func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n == 6 {
			(<-started).Signal(os.Interrupt)
			stall(w, r)
		}
		return n == 6
	})
	var out strings.Builder
	command.Stderr = &out
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	started <- command.Process
	if command.Wait(); command.ProcessState.ExitCode() != 2 || s.whole() != 5 || !strings.Contains(out.String(), "interrupted") {
		t.Fatalf("%v with %d transcripts:\n%s", command.ProcessState, s.whole(), &out)
	}
	s.finishes()
}

func TestAKillAtRandomMomentsLeavesEveryTranscriptWhole(t *testing.T) {
	s := newSite(t)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 12 {
		reached := make(chan struct{})
		target := int(s.requests.Load()) + 1 + random.IntN(faultCases)
		signal := sync.OnceFunc(func() { close(reached) })
		s.setFault(func(n int, _ http.ResponseWriter, _ *http.Request) bool {
			if n >= target {
				signal()
			}
			return false
		})
		// Switching between plain and streamed makes each round replace the files of the last.
		command := s.recorder("--force", fmt.Sprintf("--stream=%v", round%2 == 0))
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		select {
		case <-reached:
		case <-time.After(time.Minute):
			t.Error("the recorder stopped asking")
		}
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		command.Process.Kill()
		command.Wait()
		s.whole()
	}
	s.finishes()
}

func TestTwoRecordersAtOnce(t *testing.T) {
	s := newSite(t)
	other := s.recorder("--stream")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	s.expect(s.recorder(), 0, "")
	if err := other.Wait(); err != nil || s.whole() != faultCases {
		t.Fatalf("%v, with %d transcripts", err, s.whole())
	}
	s.finishes()
}
