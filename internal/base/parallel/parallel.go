// Package parallel spreads numbered work over a few goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1 on that many goroutines (0: one for each core).
// Once the context ends it starts no more, and returns its cause.
func Each(ctx context.Context, jobs, count int, work func(index int)) error {
	return Spans(ctx, jobs, count, 1, func(index, _ int) { work(index) })
}

// Spans is Each for brief work, which it hands out in spans of neighbours, up to the longest. They get shorter
// towards the end, so that all goroutines finish together.
func Spans(ctx context.Context, jobs, count, longest int, work func(start, end int)) error {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	var taken atomic.Int64
	var group sync.WaitGroup
	for range min(jobs, count) {
		group.Go(func() {
			for ctx.Err() == nil {
				fairShare := (count - int(taken.Load())) / (2 * jobs)
				length := max(1, min(fairShare, longest))
				start := int(taken.Add(int64(length))) - length
				if start >= count {
					return
				}
				work(start, min(start+length, count))
			}
		})
	}
	group.Wait()
	return context.Cause(ctx)
}
