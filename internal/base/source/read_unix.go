//go:build unix

package source

import "syscall"

// readSmall reads a file of a transcript's usual size in three system calls. os.Open makes several
// more to offer the file to the poller, which is a large share of a replay.
func readSmall(path string) (string, bool) {
	var buffer [8 << 10]byte
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer syscall.Close(fd)
	// A regular file gives less than is asked for only at its end.
	n, err := syscall.Read(fd, buffer[:])
	if err != nil || n == len(buffer) {
		return "", false
	}
	return string(buffer[:n]), true
}
