package conversation

import "testing"

func TestAnAgentsToolFailsByReturningAnError(t *testing.T) {
	for text, want := range map[string]string{
		`{"error": null, "n": 1}`: "ok ", `{"error": false}`: "ok ", `error`: "ok ", `Error: not found`: "error ",
		`{"error": "not_found"}`: "error not_found", `{"error": "No such book."}`: "error ", `{"error": "No.", "code": "gone"}`: "error gone",
	} {
		if result := ResultOfAgent(text, false); result.Status+" "+result.Error != want {
			t.Errorf("%s gives %+v", text, result)
		}
	}
}
