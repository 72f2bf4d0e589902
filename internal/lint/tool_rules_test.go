package lint

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestVerbName(t *testing.T) {
	for _, name := range strings.Fields(`issue_refund getWeather list-files book_room refund_order slack_send_message web_search
		github.create_issue orders.create mcp__shop__order_item get_user_v2 tokenize_text unarchive_thread GetHTTPStatus process_payment
		employee.fetch_data network.scan is_open`) {
		expect(t, name, lintList(t, "[{name: "+name+"}]"), "verb-name", "")
	}
	expectOfTools(t, "verb-name", map[string]string{
		"name: water_plants, description: Waters the plants.":   "",
		"name: report_status, description: Report your status.": "",
		"name: ordersV2Refund":                                  "refund_orders",
		"name: weather, description: Returns the weather.":      "get_weather",
		"name: array_sort, description: Sorts a list.":          "",
		"name: Media_3_PlayMovie":                               "",
		"name: ordersV2Refund, description: Refunds orders.":    "does not start with a verb",
		"name: order_status":                                    "does not start with a verb",
		"name: customer_order_history":                          "does not start with a verb",
		"name: refundHandler":                                   "does not start with a verb",
		"name: exchange_rate":                                   "does not start with a verb",
		"name: handle_refund":                                   "could mean any action",
		"name: get_data":                                        "get_OBJECT",
		"name: search":                                          "search_OBJECT",
		"name: '...'":                                           "VERB_OBJECT",
	})
}

func TestNegativeGuidance(t *testing.T) {
	const silent = "does not say when not to use it"
	for description, want := range map[string]string{
		"Refund an order. Do NOT use for exchanges.":          "",
		"Refund an order. Don’t call it twice.":               "",
		"Refund an order. Not for exchanges.":                 "",
		"Refund an order (not exchanges).":                    "",
		"Refund an order, not a subscription.":                "",
		"Refund an order. Use this tool only after delivery.": "",
		"Refund an order. For exchanges, use swap.":           "",
		"Refund an order. Does not\ncancel it.":               "",
		"Refunds delivered orders only.":                      "",
		"Refund an order. Never for gift cards.":              "",
		"Handles refunds.":                                    silent,
		"Get a note. Fails if the note does not exist.":       silent,
		"Get a note, or null if not found.":                   silent,
		"":                                                    "has no description",
	} {
		expect(t, description, lintList(t, "[{name: issue_refund, description: "+value.Quote(description)+"}]"), "negative-guidance", want)
	}
}

func TestIdempotentWrites(t *testing.T) {
	const guessed = "seems to write"
	expectOfTools(t, "idempotent-writes", map[string]string{
		"name: create_order":                     guessed,
		"name: issue_refund":                     guessed,
		"name: slack_post_message":               guessed,
		"name: process_payment":                  guessed,
		"name: ordersV2Refund":                   guessed,
		"name: get_order":                        "",
		"name: get_post":                         "",
		"name: track_order":                      "",
		"name: order_status":                     "",
		"name: add":                              "",
		"name: note, description: Saves a note.": "seems to write",
		"name: refund_policy, description: Returns the policy.":                                                 "",
		"name: touch_file, annotations: {readOnlyHint: false}":                                                  "touch_file writes",
		"name: create_report, annotations: {readOnlyHint: true}":                                                "",
		"name: set_colour, annotations: {idempotentHint: true}":                                                 "",
		"name: create_order, parameters: {properties: {idempotencyKey: {}}}":                                    "",
		"name: create_order, parameters: {properties: {client_request_id: {}}}":                                 "",
		"name: close_pull, annotations: {readOnlyHint: false}, parameters: {properties: {pull_request_id: {}}}": "writes",
	})
	for tool, want := range map[string]string{"name: get_ticket, writes: true": "get_ticket writes", "name: send_ping, writes: false": ""} {
		expect(t, tool, lintSuite(t, tool), "idempotent-writes", want)
	}
}

func TestSmallResults(t *testing.T) {
	var many []string
	for i := range manyResultFields + 1 {
		many = append(many, strings.Repeat("f", i+1)+": {}")
	}
	for tool, want := range map[string]string{
		"result: {schema: {type: array}}":                                                         "result of list_rows is a list of any length",
		"result: {schema: {properties: {rows: {type: array}}}}":                                   "result.rows of list_rows",
		"result: {schema: {type: array, maxItems: 20}}":                                           "",
		"result: {schema: {type: array}}, parameters: {properties: {limit: {type: integer}}}":     "",
		"result: {schema: {type: array}}, parameters: {properties: {max_price: {type: integer}}}": "any length",
		"result: {schema: {properties: {" + strings.Join(many, ", ") + "}}}":                      "has 31 fields",
		"fixtures: [{payload: " + strings.Repeat("x", largeResultBytes) + "}]":                    "",
		"fixtures: [{payload: " + strings.Repeat("x", largeResultBytes+1) + "}]":                  "returned 8193 bytes in a fixture",
	} {
		expect(t, value.Shorten(tool, 100), lintSuite(t, "name: list_rows, "+tool), "small-results", want)
	}
}

func TestTeachableErrors(t *testing.T) {
	for fixture, want := range map[string]string{
		`{error: E42}`:                  "is not a sentence",
		`{status: error}`:               "is not a sentence",
		`{payload: {error: not_found}}`: "is not a sentence",
		`{error: failed, payload: "Something went wrong. Please try again later."}`:   "does not say what to change",
		`{error: failed, payload: "Error 500: internal server error"}`:                "does not say what to change",
		`{payload: "Traceback (most recent call last): use x"}`:                       "is a stack trace",
		`{error: taken, payload: {message: "Focus is booked. Choose another room."}}`: "",
		`{error: bad, payload: "hours must be from 1 to 8"}`:                          "",
		`{error: bad, payload: {message: No such room, valid_rooms: [a, b]}}`:         "",
		`{error: "There is no such room; call list_rooms first."}`:                    "",
		`{error: busy}`:                      "",
		`{payload: {ok: true, error: null}}`: "",
	} {
		tool := "name: get_room, result: {failures: {busy: {max_attempts: 2}}}, fixtures: [" + fixture + "]"
		expect(t, fixture, lintSuite(t, tool), "teachable-errors", want)
	}
}
