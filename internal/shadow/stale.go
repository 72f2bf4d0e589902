package shadow

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/transcript"
)

// Manner is the part of a context's Suite that says how a model is asked, whatever it is shown.
func Manner(meaning *value.Value) *value.Value {
	return value.NewObject(
		"mode", meaning.Get("mode"), "settings", meaning.Get("settings"), "params", meaning.Get("params"),
	)
}

// Gap says why a shadow's transcript does not answer each step of the recording. It is "" if it does.
func (o *Original) Gap(t *transcript.Transcript) string {
	switch {
	case t.Shadow.Recording != o.Fingerprint:
		return "the recording of " + o.Transcript.Model + ", which it shadows, changed"
	case t.Shadow.Total != len(o.Steps):
		return "other results of " + o.Transcript.Model + " count as failed today"
	case len(t.Turns) < t.Shadow.Total:
		return "`record` was stopped before the last step"
	}
	return ""
}
