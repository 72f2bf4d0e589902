//go:build clients

package clients

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

const guardedCities = `callpact: 1
catalogs: {cities: [Tromsø]}
tools: [{name: get_weather, rules: [{catalog: {city: cities}}]}]
`

// stubborn is a model that calls for Atlantis until it has been refused that often, and then for Tromsø.
// It notes the results that it is shown.
func stubborn(refusals int, results chan<- string) http.HandlerFunc {
	var serial atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		x, text, _ := new(proxy.Requests).Read(r)
		answer := wire.Answer{Model: "m", Text: "Let me look.", Number: int(serial.Add(1)), InputTokens: 9, OutputTokens: 4, Signature: "c2ln"}
		city := "Atlantis"
		if strings.Count(text, "was not run") >= refusals {
			city = "Tromsø"
		}
		answer.Calls = []conversation.Call{{ID: answer.ID("call"), Tool: "get_weather", Raw: `{"city":"` + city + `"}`}}
		if events := wire.Messages(x.Codec, x.Request); strings.Contains(text, "celsius") {
			results <- events[len(events)-1].Text
			answer.Text, answer.Calls = finalAnswer, nil
		}
		contentType, body := x.Codec.Render(answer).Body(x.Stream)
		w.Header().Set("Content-Type", contentType)
		io.WriteString(w, body)
	}
}

// startGateway returns the address of a gateway, for which that server is every provider.
func startGateway(w workspace, provider string) string {
	var env []string
	for _, p := range protocols {
		env = append(env, p.urlVariable+"="+provider+p.basePath)
	}
	return startGatewayIn(w, env)
}

func startGatewayIn(w workspace, env []string) string {
	w.write("guard.yaml", guardedCities)
	command := exec.CommandContext(w.Context(), *binary, "serve", "--suite", "./guard.yaml", "--listen", ":0", "--log", "gateway.jsonl")
	command.Dir, command.Env = w.root, env
	said, err := command.StderrPipe()
	w.must(err)
	w.must(command.Start())
	w.Cleanup(func() { command.Wait() })
	line, err := bufio.NewReader(said).ReadString('\n')
	w.must(err)
	return strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
}

func TestGateway(t *testing.T) {
	eachClient(t, func(t *testing.T, p protocol, command []string) {
		for name, refusals := range map[string]int{"sound": 0, "corrected": 2, "never giving in": 99} {
			w, results := newWorkspace(t), make(chan string, 9)
			provider := httptest.NewServer(stubborn(refusals, results))
			defer provider.Close()
			door := strings.TrimSuffix(p.provider, "-responses")
			env := []string{p.keyVariable + "=made-up", p.urlVariable + "=" + startGateway(w, provider.URL) + "/" + door + p.basePath}
			if output, err := w.runClient(command, env); err != nil {
				t.Fatalf("%s: %v\n%s", name, err, output)
			}
			if refusals < 99 {
				w.wantStatuses("200", "200")
				w.wantContains(name+": the answer", w.read("answer.txt"), finalAnswer)
				w.wantContains(name+": the result", <-results, "Troms")
			} else if w.wantContains(name+": the answer", w.read("answer.txt"), "I could not do that."); len(results) > 0 {
				t.Errorf("a refused call ran: %s", <-results)
			}
		}
	})
}
