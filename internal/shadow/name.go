// Package shadow tries one model on another run's conversations. It cuts a recording into the steps at which the run
// answered, asks the model at each of them, and says what that costs and when the answers are out of date.
package shadow

import "strings"

// separator keeps to the characters that a folder's name can show.
const separator = ":shadowing:"

// Name returns the name of the run in which one model shadows another run.
func Name(model, of string) string { return model + separator + of }

// sweepSuffix ends the name of a run in which a model shadows itself, with faults in the place of its results.
const sweepSuffix = ":faults"

// SweepName returns the name of a run's sweep.
func SweepName(run string) string { return run + sweepSuffix }

// IsSweep reports whether a run is a sweep.
func IsSweep(run string) bool { return strings.HasSuffix(run, sweepSuffix) }

// Split is the reverse of Name. A sweep gives its run twice. For any other run, of is "".
func Split(run string) (model, of string) {
	if swept, isSweep := strings.CutSuffix(run, sweepSuffix); isSweep {
		return swept, swept
	}
	model, of, _ = strings.Cut(run, separator)
	return model, of
}

// Followed returns the run that a shadow follows, and "" for any other run.
func Followed(run string) string {
	_, of := Split(run)
	return of
}

// Is reports whether a run is a shadow.
func Is(run string) bool { return Followed(run) != "" }
