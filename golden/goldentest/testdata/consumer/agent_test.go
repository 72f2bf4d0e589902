package consumer

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/callpact/callpact/golden/goldentest"
)

func agent(ctx context.Context, client *http.Client, prompt string) error {
	body := fmt.Sprintf(`{"model": "m", "tools": [{"type": "function", "function": {"name": "get_weather"}}],
		"messages": [{"role": "system", "content": %q}, {"role": "user", "content": %q}]}`, os.Getenv("SYSTEM"), prompt)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("URL")+"/v1/chat/completions", strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer sk-very-secret-key")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func TestGate(t *testing.T) { goldentest.GateAgent(t, ".", "weather", agent) }
