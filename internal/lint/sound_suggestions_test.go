package lint

import "testing"

func TestNoSuggestionBreaksASoundCall(t *testing.T) {
	for _, properties := range []string{
		`author: {type: string, description: "The author (human or bot) of the note."}`,
		`author: {type: string, description: "Can be human or bot."}`,
		`a: {type: string, description: "The key returned by 'open_cart' or 'copy_cart'."}`,
		`a: {type: string, description: "A note. Needed for 'approve' or 'deny'."}`,
		`a: {type: string, description: "A tag. Cannot be sent with 'sku' or 'ean'."}`,
		`a: {type: string, description: "A tag. Give either sku or ean."}, sku: {type: integer}`,
		`a: {type: string, description: "A note ('approve' or 'deny')."}, how: {enum: [approve, deny]}`,
		`a: {type: string, description: "'me' or 'all', or a login."}`,
		`a: {type: string, description: "'asc' or 'desc'. Pass 'none' to keep the order."}`,
		`a: {type: string, description: "Comma-separated. Valid values are red, green and blue."}`,
		`a: {type: string, default: auto, description: "One of: low, high."}`,
		`a: {type: string, description: "An ISO 8601 day or span of days."}`,
		`a: {type: string, description: "In ISO 8601."}`,
		`a: {type: string, description: "As YYYY-MM-DDTHH:MM:SSZ or YYYY-MM-DD."}`,
		`a: {type: string, description: "Local time, as YYYY-MM-DDTHH:MM:SS."}`,
		`a: {type: string, description: "An ISO 8601 time, e.g. 2030-01-02T10:00."}`,
		`a: {type: string, description: "The value. For dates, YYYY-MM-DD."}`,
		`a: {type: string, description: "A two-letter language, such as 'de' and 'pt-BR'."}`,
		`a: {type: string, description: "Must be a number or 'latest'."}`,
		`a: {type: integer, description: "At least 1. Use -1 for no limit."}`,
		`a: {type: integer, default: 0, description: "Between 1 and 9."}`,
	} {
		expect(t, properties, lintList(t, withArguments(properties)), "constrained-fields", "")
	}
	expectOfArguments(t, "constrained-fields", map[string]string{
		`a: {type: string, description: "As YYYY-MM-DDTHH:MM:SSZ, e.g. 2030-01-02T10:00:00Z."}`: "date-time",
		`a: {type: string, default: low, description: "One of: low, high."}`:                    "enum",
	})
	expectOfTools(t, "verb-name", map[string]string{
		"name: rollback_service, description: Roll back a service.":                      "",
		"name: handover_shift, description: Hands over the shift.":                       "",
		"name: convert.inch_to_cm":                                                       "",
		"name: team_record, description: Fetch the wins of a team.":                      "fetch_team_record",
		"name: logs, description: Searches for and deletes logs.":                        "VERB_logs",
		"name: dismiss_notice":                                                           "",
		"name: pool, description: Get or set the size.":                                  "VERB_pool",
		"name: pool, description: Gets a size., annotations: {destructiveHint: true}":    "VERB_pool",
		"name: pool, description: Returns the size., annotations: {readOnlyHint: false}": "VERB_pool",
	})
}

func TestAVerbMayFollowAPrefixThatAllToolsHave(t *testing.T) {
	const shared = "{name: wiki_move_page}, {name: wiki_query_pages}, {name: wiki_get_page}"
	expect(t, shared, lintList(t, "["+shared+"]"), "verb-name", "")
	expect(t, shared, lintList(t, "["+shared+", {name: get_user}]"), "verb-name", "wiki_move_page")
}

func TestNonstandardSchema(t *testing.T) {
	expectOfArguments(t, "nonstandard-schema", map[string]string{
		`a: {type: int}`: "get_thing.a has `type`: \"int\", which callpact understands, but a validator or a provider may refuse / write \"integer\"",
		`a: []`:          "write {}",
		`a: {items: {$ref: "#/$defs/T"}, $defs: {T: {type: string}}}`: "get_thing.a has `$ref`",
		`a: {type: STRING, nullable: true}`:                           "",
	})
	expectOfArguments(t, "deprecated-keyword", map[string]string{`a: {type: string, required: false}`: "enclosing object"})
}
