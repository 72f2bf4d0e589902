package provider

import (
	"regexp"
	"strings"
	"sync"
)

// wording is the ways in which servers say one thing, as patterns over lower-case text.
type wording func() *regexp.Regexp

// anyOf compiles on first use: most runs never see an error, and start-up time matters.
func anyOf(patterns ...string) wording {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) })
}

func (c complaint) says(w wording) bool { return w().MatchString(c.words) }

var (
	// Gemini says "exceeded your current quota" of a limit for each minute too, so that is not here.
	quotaSpent = anyOf(
		`insufficient[_ ](quota|balance|credits?|funds)`, `credit[_ ]balance`, `spend(ing)?[_ ]limit`,
		`usage_limit_exceeded`, `specified (\w+ )?api usage limits`, `billing_(hard_limit|not_active)`,
		`perday`, `per[- ]day`, `used all available credits`, `have any credits`, `credits are depleted`,
	)
	rateLimited = anyOf(`rate[_ ]?limit`, `per min`)

	contextOverflow = anyOf(
		`context_(length|window)_exceeded`,
		`exceed_context_size`,
		`too_many_prompt_tokens`,
		`request_too_large`,
		`(exceed\w*|greater than|longer than|larger than) [^.\n]{0,40}(context (length|window|size|limit)|model length)`,
		`context (length|window|size) [^.\n]{0,20}exceed`,
		`maximum (context|prompt) length`,
		`context overflow`,
		`(prompt|input|messages) (is |are )?too long`,
		`input token count .*exceeds`,
		`reduce the length of the messages`,
		`exceeded model token limit`,
		`max_new_tokens. must be <=`,
	)
	contentFiltered = anyOf(
		`content_filter\b`,
		`content[_ ](management |filtering )?policy`,
		`responsibleaipolicyviolation`,
		`invalid_prompt`,
		`(input|prompt) was flagged`,
		`content exists risk`,
		`violates usage guidelines`,
		`data_inspection_failed`,
	)

	keyRefused = anyOf(
		`(invalid|incorrect|wrong|missing|no)[_ ](x-)?api[-_ ]?key`,
		`api[-_ ]?key[_ ](is )?(not valid|invalid|expired|not found)`,
	)
	modelUnknown = anyOf(
		`model_not_(found|available)`,
		`model_decommissioned`,
		`deploymentnotfound`,
		`unknown[_ ]model`,
		`invalid[_ ]model`,
		`\bmodel\b.{0,120}(not found|not exist|no longer (available|exists))`,
		`models/\S+ is (not found|no longer)`,
		`(?m:^model: )`,
		`not a valid model`,
		`model name format`,
		`supported (api )?model names`,
		`(not supported|unsupported|no such) model`,
		`no endpoints found for`,
		`no models loaded`,
		`access to model`,
	)
	// A gateway has the model, but no server for this one request.
	noRoute = anyOf(`no endpoints found (that|matching)`, `(item|response) with id`)

	responsesNeeded = anyOf(
		`(use|only (supported|available) (in|on|with|via|through)) (the )?\W{0,2}(v1/responses|responses\W? (api|endpoint))`,
	)

	toolsUnsupported = anyOf(
		`(not|n't|that) support (tools|tool[ _](use|call)|function[ _]call)`,
		`(tools?|tool[ _](use|calls|calling)|function[ _]calling)\W{0,2} (is |are )?(not (supported|enabled)|unsupported)`,
		`--jinja`,
		`--enable-auto-tool-choice`,
		`--tool-call-parser`,
	)
	formatUnsupported = anyOf(
		`not support (response[_ ]format|output[_ ]format|structured output|strict)`, `json mode is not enabled`,
		`(response_format|json_schema|text\.format)\W{0,2} (type )?is (not supported|unavailable)`,
	)
	schemaRefused = anyOf(
		`invalid[_ ](json[_ ])?schema`, `invalid_function_parameters`, `schema (is invalid|conversion|is too complex)`,
		`tools(\[\d|\.\d|\.function)`, `body\W+tools\b`, `input_schema`, `function_declarations`, `format\.schema`,
		`response_(json_)?schema`, `(parse|compile|compiled) grammar`,
	)
	parameterRefused = anyOf(
		`unsupported`,
		`(not|n't) (be )?(support|allow|permit|enabled|accept|available|compatible)`,
		`unknown`,
		`unrecognized`,
		`unexpected`,
		`deprecated`,
		`invalid[ _](value|type|param|option)`,
		`must `,
		`should be`,
		`cannot`,
		`may only`,
		`only (allowed|supported)`,
		`too (large|small|high|low)`,
		`out of range`,
		`maximum`,
		`minimum`,
		`range of`,
	)
)
