package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// headroom is never touched, so it takes no real memory. The collector counts it as live,
// and so stays idle through a small replay and runs seldom in a large one.
var headroom []byte

func tuneCollector() {
	if os.Getenv("GOGC") == "" {
		headroom = make([]byte, 24<<20)
		runtime.KeepAlive(headroom)
		debug.SetGCPercent(100)
	}
}
