package main

import (
	"context"
	"runtime"

	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/pin"
	"github.com/callpact/callpact/internal/suite"
	"github.com/callpact/callpact/internal/transcript"
	"github.com/callpact/callpact/internal/value"
	"github.com/callpact/callpact/internal/version"
)

var versionVerb = verb{
	name: "version", summary: "Print the version, and the newest formats that it reads.", example: "callpact version --format json",
	define: func(in *invocation) action {
		return func(context.Context, []string) (gate.Status, error) {
			if in.wantsJSON() {
				formats := value.NewObject("suite", suite.Version, "transcript", transcript.Version, "golden", pin.Version)
				return in.finishJSON(gate.Clean, value.NewObject("version", version.String(), "formats", formats))
			}
			in.out.Line("callpact %s %s/%s", version.String(), runtime.GOOS, runtime.GOARCH)
			in.out.Line("formats: suite %d, transcript %d, golden %d", suite.Version, transcript.Version, pin.Version)
			return gate.Clean, nil
		}
	},
}
