package replay_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/replay"
	"github.com/callpact/callpact/transcripts"
)

func validatorFor(path string, options ...replay.Option) *replay.Validator {
	suite, err := cases.Load(path)
	if err != nil {
		log.Fatal(err)
	}
	validator, err := replay.NewValidator(suite, options...)
	if err != nil {
		log.Fatal(err)
	}
	return validator
}

func ExampleValidator_Validate() {
	validator := validatorFor("../cases/reservo")
	call := replay.Call{Tool: "cancel_booking", Arguments: `{"booking_id": 7}`}
	verdict := validator.Validate(context.Background(), call)
	fmt.Println(verdict.Bucket, verdict.Findings[0].Clause)

	call.History = []replay.Step{{Tool: "book_room", Result: replay.Result{Payload: []byte(`{"booking_id": 7}`)}}}
	fmt.Println(validator.Validate(context.Background(), call).Valid())
	// Output:
	// semantic_violation own-booking
	// true
}

func ExampleValidator_Judge() {
	call := replay.Call{Tool: "get_rate", Arguments: `{"sell": "EUR", "buy": "USD"}`, Intent: []byte(`{"sell": "EUR", "buy": "USD"}`)}
	result := replay.Result{Payload: []byte(`{"sell": "EUR", "buy": "USD", "rate": 1.09, "age_seconds": 900}`), ContractVersion: "1"}
	decision := validatorFor("../cases/fx").Judge(context.Background(), call, result)
	fmt.Println(decision.Disposition, decision.Clause, decision.Backoff)
	// Output: retry fresh 1s
}

func ExampleWithCatalog() {
	isOpen := func(_ context.Context, waypoint string) (bool, error) { return waypoint == "roof", nil }
	validator := validatorFor("../cases/robot-ops", replay.WithCatalog("waypoints", isOpen))
	for _, waypoint := range []string{"roof", "packing"} {
		fmt.Println(validator.Validate(context.Background(), replay.Call{Tool: "drive_to", Arguments: `{"waypoint": "` + waypoint + `"}`}).Bucket)
	}
	// Output:
	// valid
	// semantic_violation
}

func ExampleNewTransport() {
	transport, err := replay.NewTransport("..", "robot-ops", "ollama/smollm2:1.7b-q8", "go-slowly")
	if err != nil {
		log.Fatal(err)
	}
	// An agent would give this client to its SDK. Here the recorded request stands in for the agent's.
	client := &http.Client{Transport: transport}
	recorded, err := transcripts.Read("../transcripts/robot-ops/ollama+smollm2@1.7b-q8/go-slowly.json")
	if err != nil {
		log.Fatal(err)
	}
	response, err := client.Post("http://127.0.0.1/api/chat", "application/json", strings.NewReader(recorded[0].Request))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status, transport.Close())
	// Output: 200 OK <nil>
}
