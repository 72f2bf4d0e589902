package golden_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/golden/goldentest"
)

func TestCommittedGoldens(t *testing.T) { goldentest.Gate(t, "..") }

func ExampleCompare() {
	result, err := golden.Compare(context.Background(), "..", "robot-ops")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.ExitCode)
	// Output: 0
}
