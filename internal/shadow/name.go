// Package shadow cuts one run's recording into the steps at which another model can be asked in its place.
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
