// Package opaque lets a public package hand out an internal value without exporting its fields.
package opaque

// Handle is what a public type is defined as.
type Handle[T any] struct{ inner *T }

// Of is any type that is defined as a Handle.
type Of[T any] interface{ ~struct{ inner *T } }

// Wrap returns a value as the public type H.
func Wrap[H Of[T], T any](v *T) *H { return &H{v} }

// Unwrap is the reverse of Wrap.
func Unwrap[H Of[T], T any](h *H) *T { return Handle[T](*h).inner }
