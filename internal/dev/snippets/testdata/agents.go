package manual

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/golden/goldentest"
	"github.com/callpact/callpact/replay"
)

var (
	ctx          context.Context
	name, text   string
	rawArguments string
	earlier      []replay.Step

	runAgent   func(ctx context.Context, client *http.Client, prompt string) error
	cityExists func(ctx context.Context, city string) (bool, error)
	tellModel  func(refusal string) error
	run        func(call replay.Call) json.RawMessage
)
