package goldentest_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/callpact/callpact/golden/goldentest"
)

// A gate needs a *testing.T, so this is the body of a test of your own.
func ExampleGateAgent() {
	var t *testing.T
	var runMyAgent func(ctx context.Context, sdkClient *http.Client, prompt string) error

	goldentest.GateAgent(t, ".", "weather", runMyAgent)
}
