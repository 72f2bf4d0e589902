package provider

import (
	"net/http"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestEchoedSecretsReachNeitherBodyNorError(t *testing.T) {
	secrets := []string{testKey, "header-token", "sent-cookie", "url-password", "query/value", "set-cookie-value"}
	echo := value.Quote(strings.Join(secrets, " ") + " \x1b[2J\u009b\u202e 2024-10-21 public-title")
	for _, status := range []int{200, 400, 401, 404, 500} {
		body := `{"error":{"message":` + echo + `}}`
		if status == 200 {
			body = strings.Replace(chatAnswer, `"hello"`, echo, 1)
		}
		url, _ := serve(t, answer(status, body, "Set-Cookie: id=set-cookie-value; Path=/"))
		c := connect(t, "openai/m", Options{
			BaseURL: strings.Replace(url, "//", "//me:url-password@", 1) + "?sig=query%2Fvalue&api-version=2024-10-21",
			Headers: []string{"X-Gateway-Auth: Bearer header-token", "Cookie: a=b; c=sent-cookie", "X-Title: public-title"},
		})
		got, err := c.Send(t.Context(), "{}", false)
		if (err == nil) != (status == 200) || !strings.Contains(got.Body, "2024-10-21 public-title") {
			t.Fatalf("%d: got %s and %v", status, got.Body, err)
		}
		shown := got.Body
		if err != nil {
			shown += err.Error()
			if strings.ContainsAny(err.Error(), "\x1b\u009b\u202e@?") {
				t.Errorf("%d: an escape or a part of the URL is in %q", status, err)
			}
		}
		for _, secret := range secrets {
			if strings.Contains(shown, secret) || c.Secrets.Redactor(nil).Text(secret) == secret {
				t.Errorf("%d: %s is not kept secret in %s", status, secret, shown)
			}
		}
	}
}

func TestAMessageThatIsCutKeepsNoPartOfAKey(t *testing.T) {
	c := connect(t, "openai/m", Options{})
	for padding := range 2 * messageLength {
		err := c.Judge("{}", wire.Response{Status: 400, Body: strings.Repeat("x", padding) + testKey}, nil)
		if strings.Contains(err.Error(), testKey[:4]) {
			t.Fatal(err)
		}
	}
}

func TestNetworkErrorsShowNoCredentials(t *testing.T) {
	url, _ := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_, err := connect(t, "openai/m", Options{BaseURL: strings.Replace(url, "//", "//me:pw@", 1) + "/v1?k=v"}).Send(t.Context(), "{}", false)
	wantError(t, err, false, "openai/m at "+url+"/v1: ")
	if strings.ContainsAny(err.Error(), "@?") {
		t.Errorf("got %v", err)
	}
}
