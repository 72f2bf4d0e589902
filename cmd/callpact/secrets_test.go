package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/recorder"
)

// secret is what the suite's pattern matches. A credential is known by its name alone.
const (
	secret     = "HUSH-4711"
	credential = "HUSH-credential"
)

const unusedCase = `{"id": "unused", "prompt": "p", "pending": true}`

const plantedSuite = `{"callpact": 1, "redact": ["HUSH-\\d+"], "cases_from": "cases.jsonl", "max_turns": 2,
	"system": "Be brief.",
	"tools": [{"name": "pay", "description": "Pays.", "fixtures": [{"payload": {"to": "Ann"}}],
		"parameters": {"type": "object", "properties": {"to": {"type": "string", "maxLength": 5}}},
		"rules": [{"grounded": "to"}]}],
	"cases": [{"id": "own", "prompt": "Pay Ann."}]}`

const (
	plantedUser  = `{"role": "user", "content": "Pay Ann."}`
	plantedReply = `{"role": "assistant", "content": "Paying.", "tool_calls": [
		{"id": "c1", "type": "function", "function": {"name": "pay", "arguments": "{\"to\": \"Bob\"}"}}]}`
	plantedResult   = `{"role": "tool", "tool_call_id": "c1", "content": "{\"paid\": \"Bob\"}"}`
	plantedResponse = `{"id": "r1", "model": "m", "choices": [{"message": ` + plantedReply + `}]}`
	plantedRequest  = `{"model": "m", "metadata": {"user": "ann"}, "messages": [` + plantedUser + `], "tools": [
		{"type": "function", "function": {"name": "pay", "description": "Pays.", "parameters": {"type": "object"}}}]}`
)

func quotedJSON(text string) string { return value.Quote(value.MustParse(text).JSON()) }

var plantedLogs = []string{
	`{"id": "talk", "metadata": {"app": {"name": "shop"}},
		"messages": [` + plantedUser + `,` + plantedReply + `,` + plantedResult + `]}`,
	`{"id": "call", "tool": "pay", "arguments": {"to": "Bob"}, "result": {"status": "ok", "payload": {"paid": "Bob"}}}`,
	`{"id": "pair", "protocol": "openai-chat", "request": ` + plantedRequest + `, "body": ` + plantedResponse + `}`,
	`{"log": {"entries": [{
		"request": {"method": "POST", "url": "http://model.test/v1/chat/completions",
			"headers": [{"name": "X-Trace", "value": "t"}], "postData": {"text": ` + quotedJSON(plantedRequest) + `}},
		"response": {"status": 200, "content": {"text": ` + quotedJSON(plantedResponse) + `}}}]}}`,
	`{"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "t1", "spanId": "s1", "name": "chat", "attributes": [
		{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
		{"key": "llm.invocation_parameters", "value": {"stringValue": "{\"temperature\": 0}"}},
		{"key": "gen_ai.input.messages", "value": {"stringValue": ` + quotedJSON("["+plantedUser+"]") + `}},
		{"key": "gen_ai.output.messages", "value": {"stringValue": ` + quotedJSON("["+plantedReply+"]") + `}}]}]}]}]}`,
}

// outsideConversation is false for the members in which a name such as api_key is the user's own.
func outsideConversation(key string) bool {
	return !slices.Contains([]string{"messages", "message", "tools", "arguments", "result", "attributes", "choices"}, key)
}

func anywhere(string) bool { return true }

// plantings returns a copy of a document for each place in it, with a secret there: in each text and key, also
// of JSON within a text, and as a credential in each object under the keys that credentials admits.
func plantings(v *value.Value, credentials func(key string) bool) (planted []*value.Value) {
	if v.Kind == value.String {
		if inner, err := value.Parse(v.Text); err == nil && inner.Kind >= value.Array {
			for _, variant := range plantings(inner, credentials) {
				planted = append(planted, value.NewString(variant.JSON()))
			}
		}
		return append(planted, value.NewString(v.Text+" "+secret))
	}
	if v.Kind == value.Object {
		planted = append(planted, v.With(secret, value.NewString("x")))
		if credentials != nil {
			planted = append(planted, v.With("api_key", value.NewString(credential)))
		}
	}
	for i, kid := range v.Kids {
		below := credentials
		if below != nil && !below(kid.Key) {
			below = nil
		}
		for _, variant := range plantings(&kid, below) {
			parent := value.Value{Kind: v.Kind, Kids: slices.Clone(v.Kids)}
			parent.Kids[i] = variant.Named(kid.Key)
			planted = append(planted, &parent)
		}
	}
	return planted
}

// search runs verbs in a workspace, and looks for a secret in all that they print and write.
type search struct {
	*testing.T
	dir     string
	written map[string]string
}

func newSearch(t *testing.T, suite string, namesAndTexts ...string) search {
	files := append(namesAndTexts, "cases/s/suite.yaml", suite, "cases/s/cases.jsonl", unusedCase)
	dir := testkit.Workspace(t, files...)
	return search{t, dir, filesBelow(dir)}
}

func (s search) look(where, text string) {
	s.Helper()
	if at := strings.Index(strings.ToUpper(text), "HUSH-"); at >= 0 && !strings.HasPrefix(text[at:], `HUSH-\`) {
		s.Fatalf("%s shows %q", where, text[max(0, at-200):min(len(text), at+30)])
	}
}

func (s search) run(args ...string) string {
	s.Helper()
	_, out := callpact(s.T, append(args, "--dir", s.dir)...)
	s.look(args[0], out)
	return out
}

func (s search) reports(formats string) (flags []string) {
	for _, format := range strings.Fields(formats) {
		flags = append(flags, "--format", format+"="+filepath.Join(s.dir, "out", format))
	}
	return flags
}

// finish runs the verbs that read recordings, and reports whether there were any.
func (s search) finish() (recorded bool) {
	s.run(append([]string{"replay"}, s.reports("text json html junit markdown github svg")...)...)
	s.run("accept")
	s.run("show", "s", "*", "--raw")
	s.run("learn", "--suite", "s")
	s.run("lint", "s")
	s.run("probe", "s")
	s.run("compare", "openai/m", "openai/n")
	s.run("prune")
	for path, text := range filesBelow(s.dir) {
		if s.written[path] != text {
			s.look(path, path+"\n"+text)
		}
		recorded = recorded || strings.Contains(path, "transcripts")
	}
	os.RemoveAll(s.dir)
	return recorded
}

func TestNoSecretOfALogIsShownOrStored(t *testing.T) {
	for _, log := range plantedLogs {
		variants := plantings(value.MustParse(log), outsideConversation)
		imported := 0
		for _, planted := range variants {
			s := newSearch(t, plantedSuite, "log.jsonl", planted.JSON())
			file := filepath.Join(s.dir, "log.jsonl")
			s.run(append([]string{"check", "--suite", "s", file}, s.reports("text json html junit markdown")...)...)
			s.run("learn", "--suite", "s", file)
			s.run("import", "--suite", "s", file)
			if s.finish() {
				imported++
			}
		}
		if imported < len(variants)/2 {
			t.Errorf("only %d of %d variants were imported, of %.40s", imported, len(variants), log)
		}
	}
}

func TestNoSecretOfAGuardsMessagesIsShown(t *testing.T) {
	dir := testkit.Workspace(t, "cases/shop/suite.yaml", plantedSuite, "cases/shop/cases.jsonl", unusedCase)
	s := search{T: t}
	for _, planted := range plantings(value.MustParse("["+plantedUser+","+plantedReply+"]"), nil) {
		line := value.NewObject("open", value.NewObject(), "messages", planted)
		reply := guardReplies(t, dir, []*value.Value{line})[1]
		// A call's id is only handed back to the program that sent it.
		s.look("guard", reply.Get("error").Str())
		for _, verdict := range reply.Get("verdicts").Items() {
			s.look("guard", verdict.Without("id").JSON())
		}
	}
}

func TestNoSecretOfASuiteOrAModelIsShownOrStored(t *testing.T) {
	suites := slices.DeleteFunc(plantings(value.MustParse(plantedSuite), nil), func(suite *value.Value) bool {
		// A case's own id names its files, and a broken pattern hides nothing.
		return suite.Get("cases").At(0).Get("id").Str() != "own" || suite.Get("redact").At(0).Str() != `HUSH-\d+`
	})
	responses := plantings(value.MustParse(plantedResponse), nil)
	var response string
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Write([]byte(response))
	}))
	defer model.Close()
	recorded := 0
	testkit.Property(t, func(r *rapid.T) {
		response = rapid.SampledFrom(responses).Draw(r, "response").JSON()
		s := newSearch(t, rapid.SampledFrom(suites).Draw(r, "suite").JSON())
		s.run("record", "--base-url", model.URL, "--model", "openai/m")
		s.run("record", "--base-url", model.URL, "--model", "openai/n")
		if s.finish() {
			recorded++
		}
	})
	if recorded < 10 {
		t.Errorf("only %d variants were recorded", recorded)
	}
}

func TestNoSecretOfAServiceIsStored(t *testing.T) {
	const body = `{"variables": {"input": {"name": "Ann"}}, "result": [{"args": {"note": "n"}}]}`
	const agentSuite = `{callpact: 1, redact: ['HUSH-\d+'], agent: in-process, cases: [{id: own, prompt: Pay Ann.}]}`
	bodies := []string{
		"scope=x&access_token=" + credential,
		"<login><user>ann</user><password>" + credential + "</password></login>",
	}
	for _, planted := range plantings(value.MustParse(body), anywhere) {
		bodies = append(bodies, planted.JSON())
	}
	for _, planted := range bodies {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/completions") {
				w.Write([]byte(plantedResponse))
				return
			}
			w.Header().Set("Location", "/next?access_token="+credential+"-2")
			w.Write([]byte(planted))
		}))
		s := newSearch(t, agentSuite)
		transport, err := recorder.NewTransport(s.dir, "s", "openai/m", "own", nil)
		if err != nil {
			t.Fatal(err)
		}
		client := http.Client{Transport: transport}
		for path, sent := range map[string]string{"/chat/completions": plantedRequest, "/shop?q=" + secret: planted} {
			answer, err := client.Post(server.URL+path, "", strings.NewReader(sent))
			if err != nil {
				t.Fatal(err)
			}
			answer.Body.Close()
		}
		server.Close()
		if err := transport.Close(); err != nil || !s.finish() {
			t.Fatalf("nothing was recorded of %s: %v", planted, err)
		}
	}
}
