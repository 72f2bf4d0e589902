// Package heap sets the pace of the garbage collector.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace lets the heap grow by a fixed room between collections, or by a share of its size once that is more. By
// a share alone, a small heap that streams records is collected so often that it costs a quarter of the time.
func Pace() {
	const (
		room         = 32 << 20
		leastPercent = 75
		// The runtime's goal is at least this times the percentage.
		leastLive = 4 << 20
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100*room/max(live[0].Value.Uint64(), leastLive), leastPercent)))
	// This garbage is found by the next collection. A cleanup would wait for the end of the sweep, which on one core
	// comes too late.
	runtime.SetFinalizer(new(*int), func(**int) { Pace() })
}
