package guard

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

func verdictValue(call judge.Call) *value.Value {
	finding := func(f contract.Finding) *value.Value {
		return value.NewObject("clause", f.Clause, "path", f.Path, "message", f.Message)
	}
	return value.NewObject(
		"id", call.ID, "tool", call.Tool, "bucket", call.Bucket, "valid", value.NewBool(call.Bucket == judge.Valid),
		"findings", value.Map(call.Findings, finding), "refusal", refusal(call),
	)
}

var nextSteps = map[string]string{
	judge.ParseFailure:    "Call it again, with its arguments as one JSON object.",
	judge.UnknownTool:     "Call one of the tools that you were given.",
	judge.SchemaViolation: "Correct the arguments, and call it again.",
}

// refusal words a verdict for the model. It opens as errors do, so that `check` and `replay` also take the call as failed.
func refusal(call judge.Call) string {
	if call.Bucket == judge.Valid {
		return ""
	}
	lines := []string{"Error: " + cmp.Or(call.Tool, "the call") + " was not run."}
	for _, finding := range call.Findings {
		lines = append(lines, "- "+finding.Clause+": "+finding.Message)
	}
	next := cmp.Or(nextSteps[call.Bucket], "Put that right before you call it again. If you cannot, tell the user why.")
	return strings.Join(append(lines, next), "\n")
}

var refusalOpening = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\W*(?i:(the |this )?(tool )?(call )?(was )?(refused|rejected|denied|blocked|not allowed))\b`)
})

// isRefusal reports whether the result of a call that is not valid says that it did not run. A program that
// only observes gives the real result.
func isRefusal(result string, findings []contract.Finding) bool {
	texts := []string{result}
	var gather func(*value.Value)
	gather = func(v *value.Value) {
		if texts = append(texts, v.Str()); v != nil {
			for i := range v.Kids {
				gather(&v.Kids[i])
			}
		}
	}
	gather(conversation.ResultOfText(result, false).Data())
	return refusalOpening().MatchString(result) || slices.ContainsFunc(findings, func(f contract.Finding) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, f.Message) })
	})
}
