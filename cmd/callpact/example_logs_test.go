//go:build unix

package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

const remake = "go test ./cmd/callpact -run TestTheManual -rewrite"

// mustBeCurrent compares a generated file below docs with what it should hold.
func mustBeCurrent(t *testing.T, name, want string) {
	t.Helper()
	path := filepath.Join(testkit.Root(), "docs", name)
	if *rewrite {
		writeFile(t, path, want)
	}
	if readPage(t, path) != want {
		t.Errorf("docs/%s is out of date; make it again with: %s", name, remake)
	}
}

// Each line of a log is one Reservo recording: the tools and messages of its last request, and the reply to that.
func TestTheManualsLogsAreTheBundledRecordings(t *testing.T) {
	folder := filepath.Join(testkit.Root(), "transcripts", "reservo")
	for name, run := range map[string]string{"granite": "ollama+granite4@350m-q8", "smollm2": "ollama+smollm2@1.7b-q8"} {
		paths, _ := filepath.Glob(filepath.Join(folder, run, "*.json"))
		log := ""
		for _, path := range paths {
			recording := value.MustParse(readFile(t, path))
			var sent []value.Value
			var last value.Value
			for _, last = range recording.Get("turns").Items() {
				sent = append(sent[:last.Get("keep").IntOr(0)], last.Get("add").Items()...)
			}
			request := value.MustParse(readFile(t, filepath.Join(folder, "_context", last.Get("context").Str()+".json"))).Get("request")
			messages := slices.Concat(request.Get("messages").Items(), sent, []value.Value{*last.Get("body").Get("message")})
			log += value.NewObject("id", value.NewString(strings.TrimSuffix(filepath.Base(path), ".json")), "model", recording.Get("model"),
				"tools", request.Get("tools"), "messages", value.Map(messages, func(m value.Value) *value.Value { return &m })).JSON() + "\n"
		}
		mustBeCurrent(t, "examples/logs/"+name+".jsonl", log)
	}
}
