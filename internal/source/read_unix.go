//go:build unix

package source

import "syscall"

// readSmall reads a file of a transcript's usual size in four system calls. os.Open makes twice
// as many to offer the file to the poller, which is a large share of a replay.
func readSmall(path string) (string, bool) {
	var buffer [8 << 10]byte
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer syscall.Close(fd)
	for size := 0; size < len(buffer); {
		n, err := syscall.Pread(fd, buffer[size:], int64(size))
		if err != nil {
			break
		}
		if n == 0 {
			return string(buffer[:size]), true
		}
		size += n
	}
	return "", false
}
