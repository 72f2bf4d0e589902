package contract

import "github.com/callpact/callpact/internal/conversation"

// AllowsRetry reports whether `failures` lets a tool be called again after a failure, at that attempt.
// The tool may be nil.
func (t *Tool) AllowsRetry(result *conversation.Result, attempt int) bool {
	if t == nil || t.Result == nil {
		return false
	}
	return decide(t.Result, failure(result, t.Result), attempt, Escalate).Disposition == Retry
}

// lastInDoubt returns the latest call under a key whose outcome is unknown, or nil.
// keyFor gives "" for a call that the rule has no use for.
func (e *evaluation) lastInDoubt(keyFor func(*Earlier) string, key string) *Earlier {
	answered := ofResults(e.Past, indexKey{e.rule, "in doubt"}, func(call *Earlier, latest map[string]*Earlier) {
		if call.Doubtful {
			latest[keyFor(call)] = call
		}
	})
	open := ofCalls(e.Past, indexKey{e.rule, "open"}, func(call *Earlier, open map[string][]*Earlier) {
		if call.Result == nil && !call.Invalid {
			key := keyFor(call)
			open[key] = append(open[key], call)
		}
	})
	latest := answered[key]
	for calls := open[key]; len(calls) > 0; calls = open[key] {
		last := calls[len(calls)-1]
		if last.Result != nil {
			open[key] = calls[:len(calls)-1]
			continue
		}
		if latest == nil || latest.number < last.number {
			return last
		}
		break
	}
	return latest
}

// doubt words why a call's outcome is unknown.
func (e *Earlier) doubt() string {
	if e.Result == nil {
		return "it has no result"
	}
	return "its answer was lost"
}
