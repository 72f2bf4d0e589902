package conversation

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
)

// lostAnswer finds the words for a request that may have arrived, while its answer did not.
var lostAnswer = dfa.New(`(?i)` + strings.Join([]string{
	`timed?[ _-]?out`,
	`deadline[ _]?exceeded`,
	`econnreset|econnaborted|epipe\b|broken ?pipe|socket hang up|unexpected eof|bad[ _]gateway`,
	`connection[ _]?(was |is )?(reset|closed|lost|aborted|error|dropped|interrupted|broken)`,
	`lost (the )?connection|disconnected|network[ _]?error|remoteprotocolerror|readerror|fetch failed`,
	`(^|(http|http/[\d.]+|status|code|error|returned|with)\W{1,4})(408|502|504)\b`,
}, "|"))

// LeavesDoubt reports whether a failure does not show that the call had no effect: it timed out, lost its
// connection, or got 408, 502 or 504.
func (r *Result) LeavesDoubt() bool {
	if r.Succeeded() {
		return false
	}
	return lostAnswer.MatchString(r.Error) || lostAnswer.MatchString(r.Status) || tellsOfLoss(r.Data())
}

func tellsOfLoss(v *value.Value) bool {
	switch {
	case v == nil:
		return false
	case v.Kind == value.Number:
		key := strings.ToLower(v.Key)
		isCode := strings.Contains(key, "code") || strings.Contains(key, "status")
		return isCode && lostAnswer.MatchString(v.Text)
	case v.True():
		return lostAnswer.MatchString(v.Key)
	case v.Kind == value.String:
		// A traceback names its exception at its end.
		const edge = 500
		start, end := v.Text[:min(edge, len(v.Text))], v.Text[max(0, len(v.Text)-edge):]
		return lostAnswer.MatchString(start) || len(v.Text) > edge && lostAnswer.MatchString(end)
	}
	return slices.ContainsFunc(v.Kids, func(kid value.Value) bool { return tellsOfLoss(&kid) })
}
