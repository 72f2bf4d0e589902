// Package heap sets the pace of the garbage collector.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace lets the heap grow by a fixed room between collections, or double once that is more. By
// doubling alone, a small heap that streams records is collected so often that it costs a quarter of the time.
func Pace() {
	const room, maxPercent = 36 << 20, 900 // the runtime's first goal is 4 MiB times the percentage
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*room/(live[0].Value.Uint64()+1), 100), maxPercent)))
	// This garbage is found by the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) { Pace() }, struct{}{})
}
