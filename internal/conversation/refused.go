package conversation

import "strings"

// NotRun ends the first line of what callpact tells a model in the place of a result.
const NotRun = " was not run."

// IsOwnRefusal reports whether callpact wrote a result.
func IsOwnRefusal(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	return strings.HasSuffix(first, NotRun)
}

// GivenUp returns what the gateway tells a client whose model would only make calls that are refused.
func GivenUp(prose string) string {
	return strings.TrimPrefix(prose+"\n\nI could not do that.", "\n\n")
}

// beforeRefusals returns messages without the attempts at their end that callpact refused. The gateway's client never
// sees those, so its next request goes on from here.
func beforeRefusals(messages []Event) []Event {
	kept := len(messages)
	for i := kept - 1; i >= 0; i-- {
		e := &messages[i]
		switch {
		case (e.Kind == ToolResult || e.Kind == User) && IsOwnRefusal(e.Text): // a call in the text is answered as a user
		case e.Kind == Assistant && i+1 < kept && (len(e.Calls) > 0 || messages[i+1].Kind == User):
			kept = i
		default:
			return messages[:kept]
		}
	}
	return messages[:kept]
}
