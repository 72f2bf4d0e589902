package replay_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/replay"
)

func TestManyGoroutinesShareAValidator(t *testing.T) {
	validator := validatorFor("../cases/robot-ops")
	var group sync.WaitGroup
	for end := range 40 {
		group.Go(func() {
			call := replay.Call{Tool: "schedule_delivery", Arguments: fmt.Sprintf(`{"waypoint": "packing", "start_minute": 10, "end_minute": %d}`, end)}
			if got := validator.Validate(t.Context(), call); got.Valid() != (end >= 25) {
				t.Errorf("a window to minute %d is %v", end, got)
			}
		})
	}
	group.Wait()
}

func TestALookUpThatFailsBreaksTheRule(t *testing.T) {
	down := func(context.Context, string) (bool, error) { return true, errors.New("the database is down") }
	got := validatorFor("../cases/robot-ops", replay.WithCatalog("waypoints", down)).Validate(t.Context(), replay.Call{Tool: "drive_to", Arguments: `{"waypoint": "packing"}`})
	if got.Valid() || !strings.Contains(got.Findings[0].Message, "the database is down") {
		t.Errorf("got %v", got)
	}
	suite, _ := cases.Load("../cases/robot-ops")
	if _, err := replay.NewValidator(suite, replay.WithCatalog("waypoint", down)); err == nil || !strings.Contains(err.Error(), `did you mean "waypoints"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnAgentsSuiteTakesItsSchemasFromItsRecordings(t *testing.T) {
	suite, _ := cases.Load("../docs/agents/cases/library")
	got := validatorFor("../docs/agents/cases/library").Validate(t.Context(), replay.Call{Tool: suite.Tools()[0].Name, Arguments: `{}`})
	if got.Bucket != "schema_violation" {
		t.Errorf("a call without its required arguments is %v", got)
	}
	suite, _ = cases.Load(testkit.Workspace(t, "suite.yaml", "{callpact: 1, agent: [agent], tools: [{name: unrecorded}]}"))
	if _, err := replay.NewValidator(suite); err == nil || !strings.Contains(err.Error(), "record the agent") {
		t.Errorf("got %v", err)
	}
}
