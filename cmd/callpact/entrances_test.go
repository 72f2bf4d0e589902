package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/replay"
)

const entrancesSuite = `callpact: 1
cases_from: cases.jsonl
tools:
  - name: lookup
    parameters: {type: object, properties: {user: {type: string}}, required: [user]}
    rules: [{name: told, grounded: user}]
  - name: refund
    parameters:
      type: object
      properties: {user: {type: string}, cents: {type: integer}, memo: {type: string}}
      required: [user, cents]
      additionalProperties: false
    rules:
      - {name: looked, after: lookup, same: user}
      - {name: once, unique: [user, cents]}
      - {name: capped, total: {cents: 100}}
      - {name: theirs, from: {user: lookup.user}}
      - {name: asked, confirmed: true, when: {cents: 80}}
`

// A scene is a conversation with one call to a reply, which every entrance can take.
type scene struct {
	dir   string
	steps []replay.Step
}

func drawScene(r *rapid.T) (settings string, steps []replay.Step) {
	pick := func(label string, options ...string) string { return rapid.SampledFrom(options).Draw(r, label) }
	settings = pick("mode", "", "mode: constrained\n") + pick("redact", "", `redact: ['U-\d+']`, `redact: [cents]`)
	steps = []replay.Step{{Role: "user", Text: "I am U-101. Refund me."}}
	for range rapid.IntRange(1, 6).Draw(r, "calls") {
		if rapid.Bool().Draw(r, "asks") {
			question := replay.Step{Role: "assistant", Text: "Shall I go ahead?"}
			steps = append(steps, question, replay.Step{Role: "user", Text: pick("answer", "Yes.", "No.", "I am U-202.")})
		}
		user := pick("user", "U-101", "U-101", "U-202")
		step := replay.Step{Tool: pick("tool", "lookup", "lookup", "refund", "refund", "refund", "ping")}
		step.Arguments = fmt.Sprintf(`{"user":%q}`, user)
		if step.Tool == "refund" {
			rest := pick("rest", `30}`, `80}`, `30,"memo":null}`, `"x"}`, `30,"centss":1}`, ``)
			step.Arguments = fmt.Sprintf(`{"user":%q,"cents":%s`, user, rest)
		}
		found := fmt.Sprintf(`{"user":%q,"tier":"gold"}`, user)
		result := pick("result", found, found, found, `{"error":"not_found"}`, "Refused by policy", "Error: no", "fine")
		step.Result.Payload = []byte(result)
		steps = append(steps, step)
	}
	return settings, steps
}

func (s scene) messages() (messages []*value.Value) {
	for i, step := range s.steps {
		if step.Role != "" {
			messages = append(messages, value.NewObject("role", step.Role, "content", step.Text))
			continue
		}
		id := fmt.Sprint("call", i)
		messages = append(messages, asks(id, step.Tool, step.Arguments), tells(id, string(step.Result.Payload)))
	}
	return messages
}

func (s scene) log(t *testing.T) string {
	file := filepath.Join(s.dir, "log.jsonl")
	writeFile(t, file, value.NewObject("id", "talk", "messages", s.messages()).JSON())
	return file
}

var concealedName = regexp.MustCompile(`\[redacted(-\d+)?\]`)

// brief gives a verdict in words that do not depend on redaction. The one name that is redacted is cents.
func brief(bucket string, clauses []string) string {
	for i, clause := range clauses {
		clauses[i] = concealedName.ReplaceAllString(clause, "cents")
	}
	slices.Sort(clauses)
	return strings.Join(append([]string{bucket}, clauses...), " ")
}

func briefs(calls []value.Value) (verdicts []string) {
	for _, call := range calls {
		var clauses []string
		for _, finding := range call.Get("findings").Items() {
			clauses = append(clauses, finding.Get("clause").Text)
		}
		verdicts = append(verdicts, brief(call.Get("bucket").Text, clauses))
	}
	return verdicts
}

func throughCheck(t *testing.T, s scene) []string {
	_, out := callpact(t, "check", "--dir", s.dir, "--suite", "shop", "--format", "json", s.log(t))
	return briefs(parseLines(t, out)[0].Get("calls").Items())
}

// throughReplay gives nil where import refuses the case, since redaction would change a verdict.
func throughReplay(t *testing.T, s scene) (verdicts []string) {
	status, out := callpact(t, "import", "--dir", s.dir, "--suite", "shop", s.log(t))
	if status != outcome.Clean {
		if !strings.Contains(out, "redact") {
			t.Fatalf("import: %s", out)
		}
		return nil
	}
	shown := mustExit(t, outcome.Clean, "show", "--dir", s.dir, "--format", "json", "shop", "talk")
	for _, turn := range value.MustParse(shown).Get("cases").At(0).Get("turns").Items() {
		verdicts = append(verdicts, briefs(turn.Get("calls").Items())...)
	}
	return verdicts
}

func guardReplies(t *testing.T, dir string, lines []*value.Value) (replies []*value.Value) {
	var in, out bytes.Buffer
	for _, line := range lines {
		fmt.Fprintln(&in, line.With("conversation", value.NewInt(1)).JSON())
	}
	run(t.Context(), []string{"guard", "--dir", dir, "--suite", "shop"}, &in, &out, &out)
	return parseLines(t, out.String())
}

func guardVerdicts(t *testing.T, s scene, lines []*value.Value) (verdicts []string) {
	for _, reply := range guardReplies(t, s.dir, lines) {
		if reply.Get("error") != nil {
			t.Fatalf("guard: %s", reply.JSON())
		}
		verdicts = append(verdicts, briefs(reply.Get("verdicts").Items())...)
	}
	return verdicts
}

func throughGuardWhole(t *testing.T, s scene) []string {
	var lines []*value.Value
	messages := s.messages()
	for i, message := range messages {
		if message.Get("tool_calls") != nil {
			lines = append(lines, value.NewObject("open", value.MustParse(`{"once":true}`), "messages", messages[:i+1]))
		}
	}
	return guardVerdicts(t, s, lines)
}

func throughGuardStepwise(t *testing.T, s scene) []string {
	var lines []*value.Value
	for _, message := range s.messages() {
		lines = append(lines, value.NewObject("messages", value.NewArray(message)))
	}
	lines[0] = lines[0].With("open", value.NewObject())
	return guardVerdicts(t, s, lines)
}

func throughValidator(t *testing.T, s scene) (verdicts []string) {
	suite, err := cases.Load(filepath.Join(s.dir, "cases", "shop"))
	if err != nil {
		t.Fatal(err)
	}
	validator, err := replay.NewValidator(suite)
	if err != nil {
		t.Fatal(err)
	}
	for i, step := range s.steps {
		if step.Role != "" {
			continue
		}
		call := replay.Call{Tool: step.Tool, Arguments: step.Arguments, History: s.steps[:i]}
		verdict := validator.Validate(t.Context(), call)
		var clauses []string
		for _, finding := range verdict.Findings {
			clauses = append(clauses, finding.Clause)
		}
		verdicts = append(verdicts, brief(verdict.Bucket, clauses))
	}
	return verdicts
}

var entrances = map[string]func(*testing.T, scene) []string{
	"check":                   throughCheck,
	"import and replay":       throughReplay,
	"the guard, whole":        throughGuardWhole,
	"the guard, step by step": throughGuardStepwise,
	"the guard, in a hook":    throughHook,
	"the gateway":             throughGateway,
	"the gateway's /check":    throughGatewayCheck,
	"the Validator":           throughValidator,
}

func newScene(t *testing.T, settings string, steps []replay.Step) scene {
	dir := testkit.Workspace(t,
		"cases/shop/suite.yaml", entrancesSuite+settings,
		"cases/shop/cases.jsonl", unusedCase,
	)
	return scene{dir, steps}
}

func TestAllEntrancesAgree(t *testing.T) {
	seen := map[string]int{}
	testkit.Property(t, func(r *rapid.T) {
		settings, steps := drawScene(r)
		s := newScene(t, settings, steps)
		defer os.RemoveAll(s.dir)
		unredacted, patterns, _ := strings.Cut(settings, "redact")
		want := throughCheck(t, newScene(t, unredacted, steps))
		for name, through := range entrances {
			got := through(t, s)
			// Without an argument's name, a stored call could not keep its verdict.
			mayRefuse := name == "import and replay" && strings.Contains(patterns, "cents")
			if !slices.Equal(got, want) && (got != nil || !mayRefuse) {
				r.Fatalf("%s gives %q, and check without redact %q", name, got, want)
			}
		}
		for _, word := range strings.Fields(strings.Join(want, " ")) {
			seen[word]++
		}
	})
	for _, word := range strings.Fields("valid parse_failure unknown_tool schema_violation told looked once theirs asked") {
		if seen[word] == 0 {
			t.Errorf("no conversation gave %s", word)
		}
	}
}

func TestEntrancesGiveTheRightVerdict(t *testing.T) {
	user := replay.Step{Role: "user", Text: "I am U-101."}
	call := func(tool, arguments, result string) replay.Step {
		return replay.Step{Tool: tool, Arguments: arguments, Result: replay.Result{Payload: []byte(result)}}
	}
	refund := call("refund", `{"user":"U-101","cents":5}`, "done")
	const found = `{"user":"U-101","tier":"gold"}`
	for name, row := range map[string]struct {
		settings string
		steps    []replay.Step
		want     string
	}{
		"a look-up that finds nothing": {
			steps: []replay.Step{user, call("lookup", `{"user":"U-101"}`, `{"error":"not_found"}`), refund},
			want:  "semantic_violation looked theirs",
		},
		"a look-up that was refused": {
			steps: []replay.Step{{Role: "user", Text: "Hi."}, call("lookup", `{"user":"U-101"}`, "Refused by policy"), refund},
			want:  "semantic_violation looked theirs",
		},
		"a null under constrained decoding": {
			settings: "mode: constrained\n",
			steps: []replay.Step{
				user,
				call("lookup", `{"user":"U-101"}`, found),
				call("refund", `{"user":"U-101","cents":5,"memo":null}`, "done"),
			},
			want: "valid",
		},
		"an invented id that is redacted": {
			settings: `redact: ['U-\d+']`,
			steps:    []replay.Step{user, call("lookup", `{"user":"U-999"}`, "fine")},
			want:     "semantic_violation told",
		},
	} {
		for entrance, through := range entrances {
			got := through(t, newScene(t, row.settings, row.steps))
			if len(got) == 0 || got[len(got)-1] != row.want {
				t.Errorf("%s: %s gives %q, want %q last", name, entrance, got, row.want)
			}
		}
	}
}
