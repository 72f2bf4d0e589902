package parallel

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestSpansCoverEachIndexOnce(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		visits := make([]atomic.Int32, rapid.IntRange(0, 500).Draw(t, "count"))
		longest := rapid.IntRange(1, 40).Draw(t, "longest")
		var isTooLong atomic.Bool
		err := Spans(context.Background(), rapid.IntRange(0, 9).Draw(t, "jobs"), len(visits), longest, func(start, end int) {
			if end-start > longest {
				isTooLong.Store(true)
			}
			for i := start; i < end; i++ {
				visits[i].Add(1)
			}
		})
		if err != nil || isTooLong.Load() {
			t.Fatalf("the error is %v, and a span was too long: %v", err, isTooLong.Load())
		}
		for i := range visits {
			if visits[i].Load() != 1 {
				t.Fatalf("%d was visited %d times", i, visits[i].Load())
			}
		}
	})
}

func TestNoWorkStartsOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	started := 0
	err := Each(ctx, 1, 10, func(int) {
		started++
		cancel(cause)
	})
	if started != 1 || !errors.Is(err, cause) {
		t.Errorf("%d started, and the error is %v", started, err)
	}
}
