package slab

import (
	"slices"
	"testing"
)

func TestItemsAreZeroAndApartEvenWhenTheBufferIsUsedAgain(t *testing.T) {
	var s Slab[int]
	for range 3 {
		var taken [][]int
		for _, count := range []int{1, 0, 2, 1, 100, 3, 40, 40} {
			items := s.Take(count)
			if len(items) != count || cap(items) != count || slices.ContainsFunc(items, func(n int) bool { return n != 0 }) {
				t.Fatalf("asked for %d and got %v, with room for %d", count, items, cap(items))
			}
			taken = append(taken, items)
			for i := range items {
				items[i] = len(taken)
			}
		}
		for i, items := range taken {
			if slices.ContainsFunc(items, func(n int) bool { return n != i+1 }) {
				t.Fatalf("piece %d was overwritten: %v", i+1, items)
			}
		}
		s = s.Emptied()
	}
}
