//go:build clients

package clients

import (
	"bufio"
	"bytes"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// cloudClient is an agent on one of the clouds' SDKs.
type cloudClient struct {
	file, argument, provider, model string
}

const profile = "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.amazon.nova-pro-v1:0"

var cloudClients = []cloudClient{
	{"python/bedrock_converse.py", "", "bedrock", profile},
	{"typescript/bedrock_converse.ts", "", "bedrock", profile},
	{"python/anthropic_messages.py", "bedrock", "bedrock", "eu.anthropic.claude-made-up-v1:0"},
	{"python/anthropic_messages.py", "vertex", "vertex", "claude-made-up@20260101"},
	{"python/gemini_content.py", "", "vertex", "gemini-made-up"},
	{"typescript/gemini_content.ts", "", "vertex", "gemini-made-up"},
}

// noMetadata keeps every library from a metadata address.
var noMetadata = []string{"AWS_EC2_METADATA_DISABLED=true", "NO_GCE_CHECK=true", "METADATA_SERVER_DETECTION=none"}

func eachCloudClient(t *testing.T, test func(w workspace, c cloudClient, command []string)) {
	for _, c := range cloudClients {
		for _, delivery := range []string{"plain", "streamed"} {
			t.Run(c.file+"/"+c.provider+"/"+delivery, func(t *testing.T) {
				t.Parallel()
				file, _ := filepath.Abs(c.file)
				runner := map[string]string{".py": "python3", ".ts": "tsx"}[filepath.Ext(file)]
				command := []string{runner, file, delivery, c.argument}
				test(newWorkspace(t, command...), c, command)
			})
		}
	}
}

// startCloud returns the address of a server whose model first calls for that city.
func startCloud(w workspace, city string) string {
	command := exec.CommandContext(w.Context(), "python3", "python/cloud_server.py", city)
	command.Stderr = os.Stderr
	said, err := command.StdoutPipe()
	w.must(err)
	w.must(command.Start())
	w.Cleanup(func() { command.Wait() })
	line, err := bufio.NewReader(said).ReadString('\n')
	w.must(err)
	// Python's server lacks HTTP/2, which AWS's client for JavaScript needs.
	front := frontFor(w, strings.TrimSpace(line))
	front.Config.Protocols = new(http.Protocols)
	front.Config.Protocols.SetHTTP1(true)
	front.Config.Protocols.SetUnencryptedHTTP2(true)
	front.Start()
	return front.URL
}

// frontFor returns a server, not yet started, that passes requests on as they are.
func frontFor(w workspace, address string) *httptest.Server {
	behind, err := url.Parse(address)
	w.must(err)
	front := httptest.NewUnstartedServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		body, _ := io.ReadAll(r.In.Body)
		r.Out.Body, r.Out.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		r.Out.URL.Scheme, r.Out.URL.Host = behind.Scheme, behind.Host
	}})
	w.Cleanup(front.Close)
	return front
}

// behindTLS returns the variables that lead boto3 to a gateway, since it sends a key only over TLS.
func behindTLS(w workspace, gateway string) []string {
	front := frontFor(w, gateway)
	front.StartTLS()
	w.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	return []string{"AWS_CA_BUNDLE=ca.pem", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME=" + front.URL + "/bedrock"}
}

// account is a user's environment, with made-up credentials that the server grants.
func (c cloudClient) account(w workspace, server string) []string {
	file := filepath.Join(w.TempDir(), "google.json")
	w.must(os.WriteFile(file, []byte(cloud.GoogleStandIn(server+"/token")), 0o600))
	return append(c.without(),
		"AWS_REGION=eu-west-1", "AWS_DEFAULT_REGION=eu-west-1",
		"AWS_ACCESS_KEY_ID=made-up-id", "AWS_SECRET_ACCESS_KEY=made-up-secret", "AWS_SESSION_TOKEN=made-up-session",
		"GOOGLE_APPLICATION_CREDENTIALS="+file, "GOOGLE_GENAI_USE_VERTEXAI=true",
		"GOOGLE_CLOUD_PROJECT=made-up-project", "ANTHROPIC_VERTEX_PROJECT_ID=made-up-project",
		"GOOGLE_CLOUD_LOCATION=europe-west4", "CLOUD_ML_REGION=europe-west4",
	)
}

// without is the environment of a machine that has no account.
func (c cloudClient) without() []string {
	return append(slices.Clip(noMetadata), "AGENT_MODEL="+c.model)
}

func leadingTo(bedrock, vertex string) []string {
	return []string{
		"AWS_ENDPOINT_URL_BEDROCK_RUNTIME=" + bedrock, "ANTHROPIC_BEDROCK_BASE_URL=" + bedrock,
		"GOOGLE_VERTEX_BASE_URL=" + vertex + provider.GoogleMark, "GOOGLE_GEMINI_BASE_URL=" + vertex + provider.GoogleMark,
		"ANTHROPIC_VERTEX_BASE_URL=" + vertex + "/v1",
	}
}

func (w workspace) runClient(command, env []string) (string, error) {
	client := exec.Command(command[0], command[1:]...)
	client.Dir, client.Stdin = w.root, strings.NewReader("Weather in Tromsø?")
	client.Env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+w.root, "PYTHONUTF8=1")
	output, err := client.CombinedOutput()
	return string(output), err
}

func (w workspace) wantAnswerFrom(what string, command, env []string) {
	w.Helper()
	if output, err := w.runClient(command, env); err != nil {
		w.Fatalf("%s: %v\n%s", what, err, output)
	}
	w.wantContains(what, w.read("answer.txt"), finalAnswer)
}

func TestClouds(t *testing.T) {
	eachCloudClient(t, func(w workspace, c cloudClient, command []string) {
		server := startCloud(w, "Tromsø")
		user := append(c.account(w, server), leadingTo(server, server)...)
		w.wantAnswerFrom("the server by itself", command, user)
		for _, chosen := range [][]string{nil, {"--model", c.provider + "/" + c.model}} {
			w.callpact(0, user, append([]string{"record"}, chosen...)...)
			w.wantContains("the answer", w.read("answer.txt"), finalAnswer)
		}
		w.callpact(0, c.without(), "accept", "--no-exec")
		w.callpact(0, c.without(), "replay")
		w.wantContains("the replayed answer", w.read("answer.txt"), finalAnswer)
		w.wantContains("the golden", w.read("golden/weather/"+c.provider+"*.golden"), `{"city":"Tromsø"}`, "met")
		w.write("environment.json", "")
		w.wantInNoFile("made-up-s")
		w.wantInNoFile("made-up-token")
	})
}

func TestCloudsAskedDirectly(t *testing.T) {
	for _, c := range slices.Concat(cloudClients[:1], cloudClients[3:5]) {
		for _, flag := range []string{"--stream=false", "--stream"} {
			w := newWorkspace(t)
			w.write("cases/weather/suite.yaml", `callpact: 1
max_turns: 2
tools: [{name: get_weather, parameters: {type: object}, fixtures: [{payload: {celsius: 11}}]}]
cases: [{id: tromso, prompt: Weather?, expect: {tools: [get_weather]}}]
`)
			server, model := startCloud(w, "Tromsø"), c.provider+"/"+c.model
			user := c.account(w, server)
			w.callpact(0, user, "record", flag, "--model", model, "--base-url", server)
			w.wantContains("the transcript", w.callpact(0, nil, "show", "weather", "tromso"), "Tromsø", finalAnswer)
			other := map[string]string{"bedrock": "vertex/claude-made-up", "vertex": "bedrock/" + profile}[c.provider]
			w.callpact(0, user, "record", flag, "--model", other, "--base-url", server, "--shadow", model)
			w.wantInNoFile("made-up-s")
			w.wantInNoFile("made-up-token")
		}
	}
}

func TestAnAgentIsRecordedWithOnlyABedrockKey(t *testing.T) {
	eachCloudClient(t, func(w workspace, c cloudClient, command []string) {
		if c.provider != "bedrock" || command[2] != "plain" {
			return
		}
		user := append(c.without(), "AWS_DEFAULT_REGION=eu-west-1", "AWS_REGION=eu-west-1", cloud.BedrockKey+"=made-up-key")
		w.callpact(0, append(user, "AWS_ENDPOINT_URL="+startCloud(w, "Tromsø")), "record")
		w.wantContains("the answer", w.read("answer.txt"), finalAnswer)
		w.wantInNoFile("made-up-key")
	})
}

func TestBedrockRefusesAWrongSecret(t *testing.T) {
	c, w := cloudClients[0], newWorkspace(t)
	w.write("cases/weather/suite.yaml", "{callpact: 1, tools: [{name: get_weather}], cases: [{id: a, prompt: Hi}]}")
	server := startCloud(w, "Tromsø")
	user := append(c.account(w, server), "AWS_SECRET_ACCESS_KEY=another-secret")
	said := w.callpact(2, user, "record", "--model", "bedrock/"+c.model, "--base-url", server)
	w.wantContains("the error", said, "the credentials are refused", "your AWS credentials")
}

func TestGatewayBeforeClouds(t *testing.T) {
	eachCloudClient(t, func(w workspace, c cloudClient, command []string) {
		server := startCloud(w, "Atlantis")
		gateway := startGatewayIn(w, append(leadingTo(server, server), noMetadata...))
		user := append(c.account(w, server), leadingTo(gateway+"/bedrock", gateway+"/vertex")...)
		if c.provider == "bedrock" {
			output, _ := w.runClient(command, user)
			w.wantContains("a signed request's error", output, "cannot pass through", cloud.BedrockKey)
		}
		if c.file == "python/bedrock_converse.py" {
			user = append(user, behindTLS(w, gateway)...)
		}
		w.wantAnswerFrom("the gateway", command, append(user, cloud.BedrockKey+"=made-up-key"))
		w.wantContains("the log", w.read("gateway.jsonl"), `"refused"`, `"passed"`)
	})
}
