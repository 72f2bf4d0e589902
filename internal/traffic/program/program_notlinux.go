//go:build unix && !linux

package program

import "syscall"

// Only Linux can tie a child to a parent that is killed outright.
func dieWithParent(*syscall.SysProcAttr) {}
