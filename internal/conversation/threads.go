package conversation

import (
	"iter"
	"slices"
)

// Threads finds the conversation that a request belongs to, among those that are open. T is how the caller keeps one.
// The zero value is empty.
type Threads[T comparable] struct {
	byMark map[threadKey][]T
}

// A threadKey's scope keeps conversations apart whatever they say, as the id of a line does.
type threadKey struct {
	scope string
	mark  Mark
}

// Open lets a thread be found by those marks.
func (t *Threads[T]) Open(thread T, scope string, marks ...Mark) {
	if t.byMark == nil {
		t.byMark = map[threadKey][]T{}
	}
	for _, mark := range marks {
		key := threadKey{scope, mark}
		t.byMark[key] = append(t.byMark[key], thread)
	}
}

// Close undoes Open.
func (t *Threads[T]) Close(thread T, scope string, marks ...Mark) {
	for _, mark := range marks {
		key := threadKey{scope, mark}
		if rest := without(t.byMark[key], thread); len(rest) > 0 {
			t.byMark[key] = rest
		} else {
			delete(t.byMark, key)
		}
	}
}

// without takes a thread out once. It is nearly always at one end, where that costs nothing.
func without[T comparable](threads []T, thread T) []T {
	at := len(threads) - 1
	if at >= 0 && threads[at] != thread {
		at = slices.Index(threads, thread)
	}
	switch {
	case at < 0:
		return threads
	case at == 0:
		clear(threads[:1])
		return threads[1:]
	}
	return slices.Delete(threads, at, at+1)
}

// Oldest returns the thread that has waited longest at the first of the marks that has any.
func (t *Threads[T]) Oldest(scope string, marks ...Mark) (thread T, found bool) {
	for _, mark := range marks {
		if threads := t.byMark[threadKey{scope, mark}]; len(threads) > 0 {
			return threads[0], true
		}
	}
	return thread, false
}

// Only returns the thread at the first of the marks that has exactly one.
func (t *Threads[T]) Only(scope string, marks ...Mark) (thread T, found bool) {
	for _, mark := range marks {
		if threads := t.byMark[threadKey{scope, mark}]; len(threads) == 1 {
			return threads[0], true
		}
	}
	return thread, false
}

// Latest gives the threads at each of the marks in turn, with that mark, the latest first.
func (t *Threads[T]) Latest(scope string, marks ...Mark) iter.Seq2[T, Mark] {
	return func(yield func(T, Mark) bool) {
		for _, mark := range marks {
			for _, thread := range slices.Backward(t.byMark[threadKey{scope, mark}]) {
				if !yield(thread, mark) {
					return
				}
			}
		}
	}
}
