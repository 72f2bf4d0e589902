package replay_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/replay"
)

func recordAll(t testing.TB, dir string, options recorder.Options) {
	t.Helper()
	runs, err := recorder.Plan(t.Context(), dir, options)
	if err == nil {
		err = runs[0].Record(t.Context(), func(task *recorder.Task) {
			if task.Err != nil {
				t.Error(task.Err)
			}
		})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// play returns the bucket of the case c, and why it is stale.
func play(t testing.TB, dir, model string, options replay.Options) string {
	t.Helper()
	suites, err := cases.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	run, err := replay.Open(suites[0], model)
	if err != nil {
		t.Fatal(err)
	}
	played, err := run.Play(t.Context(), "c", 1, options)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(played.Bucket(), ": ", played.Err())
}

func TestAResultThatMovedMakesARecordingStale(t *testing.T) {
	const text = "callpact: 1\ntools: [{name: quote, fixtures: [{payload: {cents: 5}}]}]\ncases: [{id: c, script: [{tool: quote}]}]"
	dir := testkit.Workspace(t, "cases/s/suite.yaml", text)
	if got := play(t, dir, "script", replay.Options{}); !strings.Contains(got, "has no recording of c") {
		t.Errorf("got %s", got)
	}
	recordAll(t, dir, recorder.Options{Model: "script"})
	if got := play(t, dir, "script", replay.Options{}); got != "valid: <nil>" {
		t.Errorf("got %s", got)
	}
	testkit.Write(t, dir, "cases/s/suite.yaml", strings.Replace(text, "5", "6", 1))
	if got := play(t, dir, "script", replay.Options{}); got != "valid: the recording is stale: a fixture of quote changed\ncents 5 → 6" {
		t.Errorf("got %s", got)
	}
}

// looping is an agent that answers every call with that result.
func looping(url, result string) replay.Agent {
	return func(_ context.Context, client *http.Client, prompt string) error {
		messages := value.NewObject("role", "user", "content", prompt).JSON()
		for {
			response, err := client.Post(url+"/chat/completions", "", strings.NewReader(`{"model":"m","tools":[{"function":{"name":"look"}}],"messages":[`+messages+`]}`))
			if err != nil {
				return err
			}
			body, _ := io.ReadAll(response.Body)
			message := value.MustParse(string(body)).Get("choices").At(0).Get("message")
			if response.Body.Close(); message.Get("tool_calls").At(0) == nil {
				return nil
			}
			messages += "," + message.JSON() + "," + value.NewObject("role", "tool", "tool_call_id", message.Get("tool_calls").At(0).Get("id"), "content", result).JSON()
		}
	}
}

func recordLoop(t testing.TB, turns int, result string) string {
	server := httptest.NewServer(mock.New(`{"go": [` + strings.Repeat(`{"tool": "look"},`, turns) + `{"text": "Done."}]}`))
	defer server.Close()
	dir := testkit.Workspace(t, "cases/s/suite.yaml", "{callpact: 1, agent: in-process, max_turns: 9999, cases: [{id: c, prompt: go}]}")
	recordAll(t, dir, recorder.Options{Model: "openai/m", Agent: looping(server.URL, result)})
	return dir
}

func TestAnAgentIsAnsweredWhileItsRequestsMeanTheSame(t *testing.T) {
	dir := recordLoop(t, 3, `{"a": 1, "b": 2}`)
	for result, want := range map[string]string{
		`{"b":2,"a":1.0}`: "valid: <nil>",
		`{"a":1,"b":3}`:   "valid: the recording is stale: the agent's request differs from the nearest recorded one (turn 2)\nmessages[2].content.b 2 → 3",
	} {
		if got := play(t, dir, "openai/m", replay.Options{Agent: looping("http://model.test", result)}); got != want {
			t.Errorf("%s: got %s", result, got)
		}
	}
}
