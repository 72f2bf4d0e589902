package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
)

const (
	unitWords wordList = `ns us ms s sec secs min mins h hr hrs nanos micros millis nanoseconds microseconds milliseconds second seconds
		minute minutes hour hours day days week weeks month months year years nights epoch unix
		cent cents pence pennies minor dollars euros pounds usd eur gbp jpy chf cad aud inr cny sats wei credits points bps
		mm cm m km mi ft in inches feet miles meters metres kilometers kilometres millimeters centimeters px pixels pt
		mg g kg lb lbs oz grams kilograms tons tonnes ml l liters litres mps kph kmh mph knots rpm hz watts kw kwh volts
		c f k celsius fahrenheit kelvin deg degrees rad radians percent percentage pct ratio factor
		bits bytes kb mb gb tb kib mib gib chars characters words tokens lines items count units frames`
	// Fields whose unit goes without saying, even where the description gives it.
	conventional wordList = "age lat latitude lng lon long longitude x y z"
)

// usualUnit returns a unit to suggest for a word that names a measured quantity, or "".
func usualUnit(word string) string {
	switch word {
	case "timeout", "duration", "delay", "interval", "ttl", "wait", "backoff", "expiry", "latency", "retention":
		return "seconds"
	case "amount", "price", "cost", "fee", "budget", "balance", "salary", "subtotal":
		return "cents"
	case "distance", "radius", "altitude", "elevation":
		return "meters"
	case "speed", "velocity":
		return "mps"
	case "weight", "mass":
		return "kg"
	case "temperature", "temp":
		return "celsius"
	case "angle", "heading", "bearing":
		return "degrees"
	}
	return ""
}

var (
	statedUnit = pattern(
		`(?:\bin |\bnumber of |\()((?:milli|micro|nano)?seconds|ms|minutes|hours|days|weeks|months|years|cents|dollars|euros|usd|eur|` +
			`(?:kilo|centi|milli)?met(?:er|re)s|km|cm|mm|miles|feet|inches|(?:kilo)?grams|kg|pounds|lbs|(?:kilo|mega|giga)?bytes|[kmg]b|` +
			`pixels|percent|celsius|fahrenheit|kelvin|radians|degrees?|mph)\b` +
			`( (?:celsius|fahrenheit)| per \w+(?: squared)?|/\w+)?`,
	)
	unitless = pattern(
		`\b(sampling|random(ness)?|creativ\w+|multiplier|factor|relative|ranking|importance|playback|amount of|number of|how many)\b`,
	)
)

func checkUnits(t *subject) {
	for _, f := range t.arguments.descendants() {
		words := naming.Words(f.name)
		if !f.holds("integer", "number") || hasUnit(words) || conventional.has(lastWord(words)) {
			continue
		}
		description := t.description(f)
		if match := statedUnit().FindStringSubmatch(description); match != nil && !unitIsAnArgument(f) {
			unit := strings.ReplaceAll(strings.ToLower(match[1]+match[2]), "/", " per ")
			if match[2] != "" && strings.HasPrefix(unit, "degree") && !strings.Contains(unit, " per ") {
				_, unit, _ = strings.Cut(unit, " ") // the scale says it all
			}
			t.reportField(f, "rename it "+withSuffix(f.name, unit), "is in %s, and its name does not say so", unit)
		} else if unit := usualUnit(quantityWord(words)); unit != "" && !unitless().MatchString(description) && !unitIsAnArgument(f) && !isDecimalMoney(f, unit) {
			t.reportField(
				f,
				"add the unit that you mean, as in "+withSuffix(f.name, unit),
				"is a quantity with no unit in its name",
			)
		}
	}
}

func hasUnit(words []string) bool {
	if len(words) > 1 && words[0] == "min" {
		words = words[1:] // the least, not minutes
	}
	return unitWords.hasAny(words)
}

// quantityWord returns the word that says what is measured: price in max_price and in price_max.
func quantityWord(words []string) string {
	const qualifiers wordList = "limit max maximum minimum threshold value"
	if len(words) > 1 && qualifiers.has(lastWord(words)) {
		words = words[:len(words)-1]
	}
	return lastWord(words)
}

func unitIsAnArgument(f *field) bool { return hasSibling(f, "unit units") }

// isDecimalMoney is true of 10.5 beside a currency, which nobody takes for cents.
func isDecimalMoney(f *field, unit string) bool {
	return unit == "cents" && f.holds("number") && hasSibling(f, "currency")
}

func hasSibling(f *field, words wordList) bool {
	return slices.ContainsFunc(f.parent.children, func(other *field) bool {
		return other != f && !other.holds("integer", "number") && words.hasAny(naming.Words(other.name))
	})
}
