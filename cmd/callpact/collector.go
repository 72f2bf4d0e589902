package main

import "runtime"

// withHeadroom runs work while the collector counts a block as live that is never touched, and so takes
// no real memory. The collector then stays idle through a small replay, and runs seldom in a large one.
func withHeadroom(work func()) {
	headroom := make([]byte, 12<<20)
	work()
	runtime.KeepAlive(headroom)
}
