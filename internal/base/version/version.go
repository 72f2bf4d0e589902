// Package version names the build.
package version

import "runtime/debug"

// release is set by the linker in `make dist`.
var release string

// String returns the release, or else the version that Go derived from the source's revision.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
