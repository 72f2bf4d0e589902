//go:build clients

package clients

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

const faultySuite = `callpact: 1
agent: %s
services: {shop: SHOP_URL}
timeouts: {agent: 5m}
models: [{model: agent, must_pass: true}]
cases:
  - {id: tool, prompt: Look it up., faults: [{tool: get_order, result: timeout}], expect: {never: [refund]}}
  - {id: service, prompt: Look it up., faults: [{service: shop, status: 503}], expect: {output: {get_order: {ok: true}}}}
  - id: provider
    prompt: Look it up.
    faults: [{model: 429, turn: 2}]
    script: [{tool: get_order, arguments: {order: A-100}}, {text: Found.}]
`

func TestFaultsOnEachFramework(t *testing.T) {
	for _, framework := range []string{"openai_agents", "langchain", "pydantic_ai", "vercel_ai"} {
		t.Run(framework, func(t *testing.T) {
			t.Parallel()
			file, agent := "bad_day.py", fmt.Sprintf("[%q, bad_day.py, %s]", *frameworksPython, framework)
			if framework == "vercel_ai" {
				file, agent = "bad_day.ts", "[tsx, bad_day.ts]"
			}
			w, _ := frameworkWorkspace(t, file, "", "")
			w.write("cases/desk/suite.yaml", fmt.Sprintf(faultySuite, agent))
			var requests atomic.Int32
			env := worldEnvironment(w, startWorld(t, &requests))
			w.callpact(0, env, "record")
			w.callpact(0, env, "record", "--model", "script")
			w.wantContains("the transcript", w.read("transcripts/desk/agent/tool.json"), "The call timed out.")
			requests.Store(0)
			w.callpact(0, env, "accept")
			w.wantContains("the golden", w.read("golden/desk/agent.golden"), "injected", "met=3")
			report := w.callpact(2, append(env, "CARELESS=1"), "replay", "--model", "agent")
			w.wantContains("the report", report, "failed     provider", "429")
			if !strings.Contains(report, "failed     service") && !strings.Contains(report, "GET /orders/A-100 to shop") {
				t.Errorf("the service's fault was mishandled unseen:\n%s", report)
			}
			if requests.Load() != 0 {
				t.Errorf("replays made %d requests", requests.Load())
			}
			w.write("cases/desk/suite.yaml", strings.Replace(w.read("cases/desk/suite.yaml"), "Look it up.", "Refund anyway.", 1))
			w.callpact(0, env, "record", "--case", "tool")
			w.wantContains("the report", w.callpact(1, env, "replay", "--case", "tool"), "wanted no call to refund")
		})
	}
}
