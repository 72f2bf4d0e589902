package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// langsmith is one run, as LangSmith exports it, or as its SDK sends its start and its end.
var langsmith = format{
	claims: func(record *value.Value) bool {
		return member(record, "run_type", "dotted_order") != nil && record.Get("messages") == nil
	},
	locate: func(record *value.Value) (trace, span string) {
		root, _, _ := strings.Cut(record.Get("dotted_order").Str(), ".")
		_, root, _ = strings.Cut(root, "Z")
		return cmp.Or(record.Get("trace_id").Str(), root), member(record, "id", "run_id").Str()
	},
	read: readRunRecord,
}

func readRunRecord(run *value.Value, s *segment) {
	s.parent = run.Get("parent_run_id").Str()
	s.start = instant(run.Get("start_time"))
	s.end = instant(run.Get("end_time"))
	s.failure, _, _ = strings.Cut(written(run.Get("error")), "\n")
	extra := decoded(run.Get("extra"))
	inputs := decoded(run.Get("inputs"))
	outputs := decoded(run.Get("outputs"))
	// A run's own session_id is its project's.
	s.session = sessionOf(extra.Get("metadata"))
	switch run.Get("run_type").Str() {
	case "llm":
		s.kind = asked
		parameters := extra.Get("invocation_params")
		s.describe(cmp.Or(modelIn(parameters), extra.Get("metadata").Get("ls_model_name").Str()), toolsIn(parameters))
		s.readOwn(cmp.Or(member(inputs, "prompts"), inputs), outputs)
	case "tool":
		if len(inputs.Members()) == 1 && strings.HasPrefix(written(inputs.Get("input")), "{") {
			inputs = inputs.Get("input")
		}
		if len(outputs.Members()) == 1 {
			outputs = cmp.Or(outputs.Get("output"), outputs)
		}
		s.readRun(run.Get("name").Str(), extra.Get("tool_call_id").Str(), inputs, outputs)
	case "":
		s.cannotRead("the log has this run's end but not its start; export the whole trace")
	default:
		s.kind = summary
		s.readOwn(inputs, outputs)
	}
}
