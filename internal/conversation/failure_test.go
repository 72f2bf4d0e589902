package conversation

import "testing"

func TestAnAgentsFailuresAreSeen(t *testing.T) {
	for text, class := range map[string]string{
		`{"error": "not_found"}`:                                                        "not_found",
		`{"error": "no such order"}`:                                                    "",
		`{'error': {'code': 'gone'}, 'x': None}`:                                        "gone",
		`{"status": "ERROR", "order": 7}`:                                               "",
		`{'success': False, 'code': 'locked'}`:                                          "locked",
		`{"status": "failed", "message": "no"}`:                                         "",
		`{"ok": false}`:                                                                 "",
		`{"data": null, "errors": [{"m": 1}]}`:                                          "",
		`"Error: quoted as JSON"`:                                                       "",
		`Error executing tool get: {"code": "a"}`:                                       "a",
		`Error executing tool get: {'code': 404}`:                                       "404",
		`{"type": "text", "text": "Error executing tool get: {\"code\": \"a\"}"}`:       "a",
		`{"content": [{"type": "text", "text": "no"}], "isError": true}`:                "",
		"Error invoking tool 'get' with kwargs {'code': 'x'} with error:\n id: missing": "",
		"No such order\n\nFix the errors and try again.":                                "",
		"Traceback (most recent call last):\n  File \"a.py\"\nKeyError: 1":              "",
		"starting\nTraceback (most recent call last):\n  File \"a.py\"\nKeyError: 1\n":  "",
		"ValueError('no such order')":                                                   "",
		"Tool 'get' timed out after 5 seconds.":                                         "",
		"Tool execution was not approved.":                                              "",
	} {
		if r := ResultOfAgent(text, false); r.Succeeded() || r.Error != class {
			t.Errorf("%s: status %s, class %q, want a failure of class %q", text, r.Status, r.Error, class)
		}
	}
	for _, text := range []string{
		"", "7", "[]", `{"error": null}`, `{'error': None, 'success': True}`, `{"errors": []}`, `{"payment_id": 1, "status": "failed"}`,
		`[{"status": "error"}]`, "Error handling is described in chapter 3", "No error: all is well", "Errors: 0",
		"The log has:\nTraceback (most recent call last):\nKeyError: 1\nand then it recovered",
	} {
		if !ResultOfAgent(text, false).Succeeded() {
			t.Errorf("%s is taken for a failure", text)
		}
	}
}
