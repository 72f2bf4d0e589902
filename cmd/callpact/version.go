package main

import (
	"context"
	"runtime"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/version"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var versionVerb = verb{
	name:    "version",
	summary: "Print the version, and the newest formats that it reads.",
	example: "callpact version --format json",
	define:  defineVersion,
}

func defineVersion(in *invocation) action {
	return func(context.Context, []string) (outcome.Status, error) {
		if in.wantsJSON() {
			formats := value.NewObject(
				"suite", suite.Version,
				"transcript", transcript.Version,
				"golden", goldenfile.Version,
			)
			return in.finishJSON(outcome.Clean, value.NewObject("version", version.String(), "formats", formats))
		}
		in.out.Line("callpact %s %s/%s", version.String(), runtime.GOOS, runtime.GOARCH)
		in.out.Line(
			"formats: suite %d, transcript %d, golden %d",
			suite.Version, transcript.Version, goldenfile.Version,
		)
		return outcome.Clean, nil
	}
}
