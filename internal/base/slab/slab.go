// Package slab hands out small pieces of memory from a buffer that can be used again.
package slab

// Slab holds items that all end their use at once. Its zero value is ready.
type Slab[T any] struct{ items []T }

// mostItems bounds a buffer, since one item that stays in use keeps all the others in memory.
const mostItems = 64

// Take returns that many zero items.
func (s *Slab[T]) Take(count int) []T {
	if len(s.items)+count > cap(s.items) {
		s.items = make([]T, 0, max(count, min(2*cap(s.items), mostItems)))
	}
	start := len(s.items)
	s.items = s.items[:start+count]
	return s.items[start:len(s.items):len(s.items)]
}

// New returns an item with that value.
func (s *Slab[T]) New(value T) *T {
	item := &s.Take(1)[0]
	*item = value
	return item
}

// Emptied returns a slab with the same buffer. None of the items that were taken may be used after this.
func (s Slab[T]) Emptied() Slab[T] { return Slab[T]{Emptied(s.items)} }

// Emptied returns a slice's room, with nothing in it that would keep other memory in use.
func Emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}
