package reporttest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/recorder"
)

// The models of the depot.
const (
	Large = "openai/large"
	Small = "openai/small"
)

// The rule known-depot is on line 20.
const depotTools = `callpact: 1
max_turns: 2
catalogs:
  depots: [north, south, east]
tools:
  - name: route
    description: Plan a route.
    parameters:
      type: object
      required: [stops]
      properties:
        stops:
          type: array
          items:
            type: object
            required: [depot]
            properties: {depot: {type: string}, minutes: {type: integer}}
    rules:
      - {name: short-route, assert: size(args.stops) < 9}
      - {name: known-depot, catalog: {stops.depot: depots}}
    result:
      schema: {type: object, required: [route_id], properties: {route_id: {type: integer}}}
    fixtures:
      - {when: {stops: [{depot: south}]}, payload: {route_id: lost}}
      - {payload: {route_id: 7}}
cases:
`

const depotCases = `  - {id: a-north, prompt: Go north., expect: {tools: [route]}}
  - {id: b-east, prompt: Go north and then east.}
  - {id: c-south, prompt: Go south., expect: {tools: [route]}}
  - {id: d-west, prompt: Go west.}
`

// Route is a call with those stops.
func Route(depots ...string) Answer {
	stops := value.Map(depots, func(depot string) *value.Value { return value.NewObject("depot", depot) })
	return Answer{Tool: "route", Arguments: value.NewObject("stops", stops).JSON()}
}

// Depot is an accepted workspace of four cases and two models, which between them show four buckets.
func Depot(t testing.TB) *Workspace {
	w := New(t, depotTools+depotCases)
	w.Record(recorder.Options{Model: Large}, func(prompt string) Answer {
		return map[string]Answer{
			"Go north.": Route("north"), "Go north and then east.": Route("north", "east"), "Go south.": Route("south"), "Go west.": Route("west"),
		}[prompt]
	})
	w.Record(recorder.Options{Model: Small}, func(prompt string) Answer {
		return map[string]Answer{
			"Go north.":               Route("north"),
			"Go north and then east.": {Tool: "route", Arguments: `{"stops":[{"depot":"north"},{"minutes":5}]}`},
			"Go south.":               {Text: "I would rather stay."},
			"Go west.":                Route("west"),
		}[prompt]
	})
	w.Accept()
	return w
}

// ChangedDepot is Depot after an edit to its catalog: Large's b-east regresses, and both models' d-west are fixed.
func ChangedDepot(t testing.TB) *Workspace {
	w := Depot(t)
	w.Edit(SuiteFile, "[north, south, east]", "[north, south, west]")
	return w
}

// Crowd is a report in which that many cases, from case-00000 on, have all regressed for one model.
// It replays one transcript and copies the outcome, which is much faster than recording each.
func Crowd(t testing.TB, size int) *outcome.Report {
	w := New(t, depotTools+"  - {id: case-00000, prompt: Go east.}\n")
	w.Record(recorder.Options{Model: Large}, func(string) Answer { return Route("north", "east") })
	w.Accept()
	w.Edit(SuiteFile, "[north, south, east]", "[north, south]")
	r := w.Replay()
	run := r.Runs[0]
	first, changes := run.Cases[0], run.Changes
	before := first.Entry
	before.Calls = []goldenfile.Call{{Bucket: judge.Valid, Disposition: contract.Accept}}
	for i := 1; i < size; i++ {
		c := first
		c.Case = fmt.Sprintf("case-%05d", i)
		run.Cases = append(run.Cases, c)
		run.Tally.Add(&c.Entry)
		run.Before.Add(&before)
		for _, change := range changes {
			change.Key = c.Key
			run.Changes = append(run.Changes, change)
		}
	}
	return r
}

// Hostile would act in each format if it were not escaped. Each part can be searched for.
const Hostile = "</script><script>window.pwned=1</script><img src=x onerror=window.pwned=1> | a\\|b `tick` ``` @octocat #123 GH-7 " +
	"[link](https://evil.example/x) www.evil.example ]]> %0A \"' &amp; ##[error]old\n::error::forged\r\n\x1b[31m\x07\u202e\u2028\ufffe end"

// HostileReport has Hostile in a case's id and prompt, in a rule's name and message, in a model's name,
// text, tool name and arguments, in a result, and in every kind of problem.
func HostileReport(t testing.TB) *outcome.Report {
	quoted := strings.NewReplacer("\u2028", `\u2028`, "\ufffe", `\ufffe`).Replace(value.Quote(Hostile))
	w := New(t, strings.Replace(depotTools, "{route_id: 7}", "{route_id: "+quoted+"}", 1)+
		"  - {id: "+quoted+", prompt: "+quoted+"}\n  - {id: tool, prompt: tool}\n  - {id: raw, prompt: raw}\n")
	w.Record(recorder.Options{Model: Large}, func(prompt string) Answer {
		if answer, found := map[string]Answer{"tool": {Tool: Hostile, Arguments: "{}"}, "raw": {Tool: "route", Arguments: Hostile}}[prompt]; found {
			return answer
		}
		return Answer{
			Text:      Hostile,
			Tool:      "route",
			Arguments: `{"stops":[{"depot":"north"}],` + quoted + ":" + quoted + "}",
		}
	})
	w.Accept()
	w.Edit(
		SuiteFile,
		"{name: short-route, assert: size(args.stops) < 9}",
		"{name: "+quoted+", message: "+quoted+", assert: size(args.stops) > 9}",
	)
	w.Edit(SuiteFile, "Plan a route.", quoted)
	w.Edit(SuiteFile, "cases:\n", "cases:\n  - {id: later, prompt: later, pending: "+quoted+"}\n")
	r := w.Replay()
	run := r.Runs[0]
	problem := outcome.Problem{Key: run.Changes[0].Key, Message: Hostile}
	run.Model, run.Suite.Name, run.Failures, run.Unacceptable = Hostile, Hostile, []outcome.Problem{
		problem,
	}, []outcome.Problem{
		problem,
	}
	r.Base, r.Orphans, r.Retired = Hostile, []string{Hostile}, []string{Hostile}
	return r
}
