package lint

import "testing"

func TestConstrainedFields(t *testing.T) {
	expectOfArguments(t, "constrained-fields", map[string]string{
		`a: {type: string, description: "One of: damaged, late, other."}`:                               `"enum": ["damaged", "late", "other"]`,
		`a: {type: string, description: "Why. Must be damaged or late"}`:                                `["damaged", "late"]`,
		`a: {type: string, description: "The unit (celsius or fahrenheit)"}`:                            `["celsius", "fahrenheit"]`,
		`a: {type: string, description: "Sort by 'price' or 'date' first"}`:                             `["price", "date"]`,
		`a: {type: string, description: "Priority: low | medium | high"}`:                               `["low", "medium", "high"]`,
		`a: {type: array, items: {type: string}, description: "Valid values are red, green and blue."}`: `["red", "green", "blue"]`,
		`a: {type: integer, description: "Between 1 and 100."}`:                                         `"minimum": 1, "maximum": 100`,
		`a: {type: integer, minimum: 1, description: "Stars (1-5)"}`:                                    `schema: "maximum": 5`,
		`a: {type: integer, description: "Results, at most 1,000."}`:                                    `"maximum": 1000`,
		`a: {type: integer, description: "Must be positive."}`:                                          `"exclusiveMinimum": 0`,
		`a: {type: string, description: "Up to 280 characters."}`:                                       `"maxLength": 280`,
		`a: {type: array, items: {type: string}, description: "At most 5 tags."}`:                       `"maxItems": 5`,
		`a: {type: string, description: "The day, as YYYY-MM-DD."}`:                                     `"format": "date"`,
		`a: {type: string, description: "An ISO 8601 time."}`:                                           `"format": "date-time"`,
		`a: {type: string, description: "The time, as HH:MM."}`:                                         `"^[0-9][0-9]:[0-9][0-9]$"`,
		`a: {type: string, description: "A two-letter country code."}`:                                  `{2}`,
		`a: {type: string, description: "Pass true or false."}`:                                         `"type": "boolean"`,
		`a: {type: number, description: "A whole number of seats."}`:                                    `"type": "integer"`,
		`a: {type: object}`: "accepts any object",

		`a: {type: string, enum: [x, y], description: "One of x, y."}`:                         "",
		`a: {anyOf: [{type: integer, maximum: 5}, {type: "null"}], description: "At most 5."}`: "",
		`a: {type: string, format: date, description: "As YYYY-MM-DD."}`:                       "",
		`a: {type: string, description: "A city, e.g. 'Paris' or 'Rome'."}`:                    "",
		`a: {type: string, description: "The genre (rock, pop, jazz, etc.)"}`:                  "",
		`a: {type: string, description: "The user: name or id."}`:                              "",
		`a: {type: string, description: "The place (city, country)."}`:                         "",
		`a: {type: string, description: "In the format 'City, State' or 'City, Country'."}`:    "",
		`a: {type: number, description: "Positive is clockwise."}`:                             "",
		`a: {type: integer, description: "Must not exceed the order's total."}`:                "",
		`a: {type: object, additionalProperties: {type: string}}`:                              "",
	})
	expectOfTools(t, "constrained-fields", map[string]string{
		`name: a, description: "Sorts. order must be asc or desc.", parameters: {properties: {order: {type: string}}}`: `["asc", "desc"]`,
		`name: a, description: "Args:\n  order (str): asc or desc", parameters: {properties: {order: {type: string}}}`: `["asc", "desc"]`,
	})
	const room = `name: get_room, parameters: {properties: {room: {type: string, description: "One of a, b."}}}`
	expect(t, room, lintSuite(t, room), "constrained-fields", "enum")
	expect(t, room, lintSuite(t, room+", rules: [{catalog: {room: rooms}}]"), "constrained-fields", "")
}

func TestUnits(t *testing.T) {
	expectOfArguments(t, "units", map[string]string{
		`timeout: {type: integer}`:                                   "timeout_seconds",
		`amount: {type: integer}, currency: {type: string}`:          "amount_cents",
		`min_price: {type: number}`:                                  "min_price_cents",
		`economy: {type: number, description: In miles per gallon.}`: "economy_miles_per_gallon",
		`maxDistance: {type: number}`:                                "maxDistanceMeters",
		`width: {type: integer, description: The width in pixels.}`:  "width_pixels",
		`target: {type: number, description: In degrees Celsius.}`:   "target_celsius",

		`timeout_ms: {type: integer}, amountCents: {type: integer}`:                       "",
		`hours: {type: integer, description: The length in hours.}`:                       "",
		`distance: {type: number}, unit: {type: string}`:                                  "",
		`amount: {type: number}, currency: {type: string}`:                                "",
		`temperature: {type: number, description: For sampling.}`:                         "",
		`latitude: {type: number, description: In degrees.}`:                              "",
		`page_size: {type: integer}, price_id: {type: integer}, duration: {type: string}`: "",
	})
}

func TestFlatArguments(t *testing.T) {
	expectOfArguments(t, "flat-arguments", map[string]string{
		`a: {type: object}`:                                  "free-form",
		`a: {type: array, items: {type: object}}`:            "free-form",
		`a: {type: object, properties: {city: {}, zip: {}}}`: "arguments of their own: city, zip",
		`a: {anyOf: [{$ref: "#/properties/b/items"}, {type: "null"}]}, b: {type: array, items: {properties: {x: {}}}}`: "get_thing.a is a nested object",
		`a: {type: array, items: {properties: {at: {properties: {x: {}}}}}}`:                                           "get_thing.a.at nests",
		`a: {type: string, description: A JSON string of options.}`:                                                    "JSON inside a string",
		`a: {$ref: "#"}`: "nested object",

		`a: {type: string}, b: {type: array, items: {type: string}}`:                 "",
		`a: {type: array, items: {type: object, properties: {sku: {type: string}}}}`: "",
	})
	expectOfTools(t, "flat-arguments", map[string]string{
		"name: a, parameters: {type: object, additionalProperties: true}": "any arguments at all",
		"name: a, parameters: {type: object}":                             "",
	})
}

func TestArgumentDescription(t *testing.T) {
	expectOfArguments(t, "argument-description", map[string]string{
		`a: {type: string}`:                   "get_thing.a has no description",
		`a: {type: string, description: " "}`: "has no description",
		`a: {properties: {b: {}}}`:            "get_thing.a.b has no description",
		`a: {const: 1}, b: {description: It.}, c: {$ref: "#/properties/b"}, d: false`: "",
	})
	expectOfTools(t, "argument-description", map[string]string{
		`name: a, description: "Args:\n  city: Where.", parameters: {properties: {city: {}}}`:    "",
		`name: a, description: "Args:\n  city_id: Where.", parameters: {properties: {city: {}}}`: "a.city has no",
	})
}

func TestArgumentType(t *testing.T) {
	expectOfArguments(t, "argument-type", map[string]string{
		`a: {description: It.}`: "has no type",
		`a: true`:               "has no type",
		`a: {type: array}`:      "no type for its elements",
		`a: {properties: {city: {type: string}}, required: [citty]}`:                            "write city",
		`a: {enum: [1]}, b: {anyOf: [{type: string}]}, c: {type: ARRAY, items: {type: STRING}}`: "",
	})
}

func TestUnknownKeyword(t *testing.T) {
	expectOfArguments(t, "unknown-keyword", map[string]string{
		`a: {type: integer, maximun: 3}`:          "write `maximum`",
		`a: {type: string, max_length: 3}`:        "write `maxLength`",
		`a: {type: array, min: 1}`:                "write `minItems`",
		`a: {choices: [x]}`:                       "write `enum`",
		`a: {type: object, city: {type: string}}`: "move it under `properties`",
		`a: {zzz: 1}`:                             "remove it",
		`maximun: {type: STRING, max_length: 3, nullable: true, x-mine: 1, default: {zzz: 1}}`: "",
	})
}

func TestDeprecatedKeyword(t *testing.T) {
	expectOfArguments(t, "deprecated-keyword", map[string]string{
		`a: {type: string, nullable: true}`:                                         `["string", "null"]`,
		`a: {type: string, required: true}`:                                         "enclosing object",
		`a: {minimum: 0, exclusiveMinimum: true}`:                                   "the bound itself",
		`a: {items: [{}]}`:                                                          "prefixItems",
		`definitions: {type: string}, id: {type: string}, a: {exclusiveMinimum: 0}`: "",
	})
	expectOfTools(t, "deprecated-keyword", map[string]string{
		`name: a, parameters: {definitions: {}}`:                                                     "$defs",
		`name: a, parameters: {$schema: "http://json-schema.org/draft-07/schema#", definitions: {}}`: "",
		`name: a, parameters: {type: OBJECT, properties: {b: {type: STRING, nullable: true}}}`:       "",
	})
}
