// Package shadow tries one model on another run's conversations. It cuts a recording into the steps at which the run
// answered, asks the model at each of them, and says what that costs and when the answers are out of date.
package shadow

import "strings"

// separator keeps to the characters that a folder's name can show.
const separator = ":shadowing:"

// Name returns the name of the run in which one model shadows another run.
func Name(model, of string) string { return model + separator + of }

// Split is the reverse of Name. For any other run, of is "".
func Split(run string) (model, of string) {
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
