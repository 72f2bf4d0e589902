package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/record"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/run/playback"
)

var recordVerb = verb{
	name: "record", arguments: "--model MODEL [SUITE...]", summary: "Ask a model for the cases that are missing or stale.",
	example: "callpact record --model openai/qwen3 --base-url http://localhost:8000/v1 robot-ops",
	define: func(in *invocation) action {
		o := record.Options{Jobs: 4, Samples: 1}
		o.Provider.Retries = 4
		in.StringVar(&o.Model, "model", "", "`PROVIDER/NAME`, script, or the name of a run (a bare name is Ollama's)")
		in.StringVar(&o.As, "as", "", "keep the recordings under this `name`, to record one model in two ways")
		in.caseFlag(&o.Cases)
		in.BoolVar(&o.Force, "force", false, "ask again for the cases that are current, too")
		dryRun := in.Bool("dry-run", false, "list what would be asked for, and contact no model")
		in.StringVar(&o.Provider.BaseURL, "base-url", "", "the server's `URL`, in place of the provider's own")
		in.StringArrayVar(&o.Provider.Headers, "header", nil, "send this `'Name: value'` with each request (repeatable)")
		params := in.StringArray("param", nil, "set a request parameter, as `KEY=VALUE`; KEY=null removes it (repeatable, remembered)")
		in.Var(newChoice(&o.Mode, suite.Modes...), "mode", "native, prompted or constrained, in place of the suite's (remembered)")
		in.BoolVar(&o.Forget, "forget", false, "drop the remembered --param and --mode")
		in.BoolVar(&o.Stream, "stream", false, "ask for streamed responses")
		in.Var(&atLeast{&o.Samples, 1}, "samples", "how many recordings of each case to have")
		in.Var(&atLeast{&o.Jobs, 1}, "jobs", "how many cases to ask for at once")
		in.DurationVar(&o.Provider.Timeout, "timeout", 10*time.Minute, "the time limit for each request")
		in.Var(&atLeast{&o.Provider.Retries, 0}, "retries", "how often to repeat a request that failed in transport")
		return func(ctx context.Context, args []string) (gate.Status, error) {
			for _, text := range *params {
				if err := addParam(&o, text); err != nil {
					return gate.Failed, fmt.Errorf("--param: %w", err)
				}
			}
			meter := newProgress(in.stderr)
			o.Provider.OnRetry = meter.retrying
			sessions, err := planRecording(ctx, in, o, args)
			if err != nil {
				return gate.Failed, err
			}
			if !*dryRun {
				if err = connect(sessions); err != nil {
					return gate.Failed, err
				}
				err = recordAll(ctx, sessions, meter)
			}
			return summarise(in, sessions, *dryRun, err)
		}
	},
}

func addParam(o *record.Options, text string) error {
	key, typed, found := strings.Cut(text, "=")
	if !found || key == "" {
		return errors.New("write it as KEY=VALUE, or KEY=null to remove the parameter")
	}
	if name := strings.ToLower(key); slices.ContainsFunc([]string{"api_key", "apikey", "api-key", "secret", "password", "authorization", "access_token"},
		func(word string) bool { return strings.Contains(name, word) }) {
		return errors.New("parameters are stored with the recordings, so they cannot carry a credential; use the provider's key variable, or --header")
	}
	setting, err := value.Parse(typed)
	if typed == "" {
		setting = value.NewNull()
	} else if err != nil {
		setting = value.NewString(typed)
	}
	o.Params = o.Params.With(key, setting)
	return nil
}

func planRecording(ctx context.Context, in *invocation, o record.Options, args []string) (sessions []*record.Session, err error) {
	if o.Model == "" {
		return nil, errors.New("no model is named; give one, as in: callpact record --model ollama/qwen2.5:7b-instruct")
	}
	w, err := in.workspace()
	if err != nil {
		return nil, err
	}
	suites, err := gate.SelectSuites(w, args, o.Cases)
	if err != nil {
		return nil, err
	}
	for _, s := range suites {
		session, err := record.Plan(ctx, playback.Open(w, s), o)
		if err != nil {
			return nil, err
		}
		// A suite that only a Go test can record is passed over, unless it is named.
		if inProcess := s.Agent != nil && len(s.Agent) == 0; len(session.Tasks)+session.Current > 0 && (!inProcess || len(args) > 0 || len(suites) == 1) {
			sessions = append(sessions, session)
		}
	}
	if len(sessions) == 0 && o.Model == suite.ScriptModel {
		return nil, errors.New("no selected case has a `script`; add one to a case, or record a model")
	} else if len(sessions) == 0 {
		return nil, fmt.Errorf("no selected case is among those that `models` gives %s; widen its `cases`, or --case", o.Model)
	}
	return sessions, nil
}

// connect finds a missing key or an impossible mode in any suite before the first request is paid for.
func connect(sessions []*record.Session) error {
	for _, session := range sessions {
		if len(session.Tasks) > 0 {
			if err := session.Connect(); err != nil {
				return err
			}
		}
	}
	return nil
}

func recordAll(ctx context.Context, sessions []*record.Session, meter *progress) error {
	for _, session := range sessions {
		meter.begin(session)
		err := session.Record(ctx, meter.done)
		if meter.end(); err != nil {
			return err
		}
	}
	return nil
}

func summarise(in *invocation, sessions []*record.Session, dryRun bool, stopped error) (gate.Status, error) {
	var failures []string
	kept := false
	for _, session := range sessions {
		counts := map[string]int{}
		for _, task := range session.Tasks {
			if counts[task.Outcome]++; task.Err != nil {
				failures = append(failures, fmt.Sprintf("%s  %s: %s", session.Suite.Name, task.Key(), strings.ReplaceAll(task.Err.Error(), "\n", "\n    ")))
			}
		}
		kept = kept || counts[record.Recorded] > 0
		if !in.wantsJSON() {
			printSession(in.out, session, counts, dryRun)
		}
	}
	if len(failures) > 0 {
		failures = append(failures, "Nothing was stored for those cases. The same command asks for them again, and for no others.")
		stopped = errors.Join(errors.New(strings.Join(failures, "\n")), stopped)
	} else if stopped != nil && kept {
		stopped = fmt.Errorf("%w\nWhat was recorded is kept, and the same command goes on from there", stopped)
	}
	if in.wantsJSON() {
		_, err := in.finishJSON(gate.Clean, value.NewObject("runs", value.Map(sessions, sessionValue)))
		return gate.Clean, errors.Join(stopped, err)
	}
	if kept && stopped == nil {
		in.out.Line("See the verdicts with: callpact replay")
	}
	return gate.Clean, stopped
}

func printSession(s *terminal.Screen, session *record.Session, counts map[string]int, dryRun bool) {
	words := map[string]string{record.Unchanged: "answered the same", "": "not asked", "imported": "imported, and so skipped"}
	if counts["current"], counts["imported"] = session.Current-session.Imported, session.Imported; dryRun {
		words[""] = "to ask for"
	}
	var parts []string
	for _, outcome := range []string{record.Recorded, record.Unchanged, record.Failed, "", "current", "imported"} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], cmp.Or(words[outcome], outcome)))
		}
	}
	s.Line("%s  %s", terminal.Bold.Sprintf("%s  %s", session.Suite.Name, session.Label()), strings.Join(parts, ", "))
	for _, task := range session.Tasks {
		if dryRun {
			s.Line("  %-7s  %s", task.Reason, task.Key())
		}
	}
}

func sessionValue(session *record.Session) *value.Value {
	return value.NewObject("suite", session.Suite.Name, "model", session.Name, "current", session.Current, "tasks", value.Map(session.Tasks, func(task record.Task) *value.Value {
		var failure *value.Value
		if task.Err != nil {
			failure = value.NewString(task.Err.Error())
		}
		return value.NewObject(
			"case", task.Case.ID, "sample", task.Sample, "reason", task.Reason,
			"outcome", value.UnlessZero(task.Outcome), "bucket", value.UnlessZero(task.Bucket), "error", failure,
		)
	}))
}
