package main

import (
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/transcripts"
)

func TestATranscriptGrowsInLineAndRebuildsEachRequest(t *testing.T) {
	model := mock.New(`{"Count": [` + strings.Repeat(`{"tool": "tick", "arguments": {"by": 1.50}},`, 49) + `{"tool": "tick"}]}`)
	server := httptest.NewServer(model)
	defer server.Close()
	for _, provider := range []string{"openai", "openai-responses", "anthropic", "gemini", "ollama"} {
		sizes := map[int]int{}
		for _, turns := range []int{5, 50} {
			dir := t.TempDir()
			writeFile(t, filepath.Join(dir, "cases", "s", "suite.yaml"), fmt.Sprintf(
				"callpact: 1\nsystem: Be brief.\nmax_turns: %d\ntools: [{name: tick, fixtures: [{payload: {ok: true}}]}]\ncases: [{id: c, prompt: Count <é>.}]", turns))
			mustExit(t, outcome.Clean, "record", "--dir", dir, "--model", provider+"/m", "--base-url", server.URL)
			path := filepath.Join(dir, "transcripts", "s", provider+"+m", "c.json")
			exchanges, err := transcripts.Read(path)
			sent := model.TakeRequests()
			sizes[turns] = len(readFile(t, path))
			if err != nil || len(exchanges) != turns || len(sent) != turns {
				t.Fatalf("%s: %d exchanges for %d requests: %v", provider, len(exchanges), len(sent), err)
			}
			for i := range sent {
				if exchanges[i].Request != sent[i] {
					t.Fatalf("%s: turn %d is rebuilt as\n%s\nand was\n%s", provider, i+1, exchanges[i].Request, sent[i])
				}
			}
		}
		if t.Logf("%s: %.1f times the size", provider, float64(sizes[50])/float64(sizes[5])); sizes[50] > 12*sizes[5] {
			t.Errorf("%s: 50 turns take %d bytes, and 5 take %d", provider, sizes[50], sizes[5])
		}
	}
}
