package transcript

import (
	"errors"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// MergeError says that a merge of branches has spoilt a transcript, which recording it again mends.
type MergeError struct {
	// Fault says where, and Cause what, in words that many transcripts share.
	Fault *source.Error
	Cause string
	// Remains has the model, the origin and the task, and no turns. Context is nil if none of its own is left.
	Remains *Transcript
	Context *Context
}

func (e *MergeError) Error() string { return e.Fault.Error() }
func (e *MergeError) Unwrap() error { return e.Fault }

// Spoilt returns the MergeError in an error, or nil.
func Spoilt(err error) *MergeError {
	spoilt, _ := errors.AsType[*MergeError](err)
	return spoilt
}

// Remains returns what Load gave or, of a transcript that a merge has spoilt, what is left.
func Remains(t *Transcript, err error) (*Transcript, error) {
	if spoilt := Spoilt(err); spoilt != nil {
		return spoilt.Remains, nil
	}
	return t, err
}

// afterMerge returns the fault as a MergeError, unless no recording could replace the file.
// It goes by lines, since a file with conflict marks is no JSON.
func afterMerge(file *source.File, fault *source.Error, cause string, contexts func(string) (*Context, error)) error {
	first := func(start string) *value.Value {
		_, rest, _ := strings.Cut(file.Text, "\n"+start)
		line, _, _ := strings.Cut(rest, "\n")
		v, _ := value.ParseLenient(strings.TrimSuffix(line, ","))
		return v
	}
	remains := &Transcript{
		Model:     first(`  "model": `).Str(),
		Origin:    first(`  "origin": `).Str(),
		OwnModels: first(`  "own_models": `).True(),
		Task:      first(`  "task": `),
	}
	if remains.Model == "" || remains.Task == nil || remains.Origin == Imported {
		return fault
	}
	context, _ := contexts(first(`      "context": `).Str()) // it only supplies the remembered flags
	fault.Message = cause + "; record it again with: callpact record"
	return &MergeError{Fault: fault, Cause: cause, Remains: remains, Context: context}
}
