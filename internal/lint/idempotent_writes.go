package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
)

var idempotencyKey = pattern(
	`idempoten|dedup|^nonce$|^(client_)?(request|operation)_(id|key|token|uuid)$|^client_(token|reference(_id)?|mutation_id)$`,
)

func checkIdempotentWrites(t *subject) {
	if !t.writes() || t.entry.Get("annotations").Get("idempotentHint").True() ||
		slices.ContainsFunc(t.arguments.descendants(), isIdempotencyKey) {
		return
	}
	suggestion := "add a required string idempotency_key, and answer a repeated key with the first result"
	verb := "writes"
	if t.Writes == nil {
		verb = "seems to write"
	}
	t.report(t.Spot, "", suggestion, "%s %s, and takes no idempotency key, so a retry may act twice", t.Name, verb)
}

func isIdempotencyKey(f *field) bool {
	return idempotencyKey().MatchString(strings.Join(naming.Words(f.name), "_"))
}

var arithmetic = pattern(`\b(numbers|integers|sum)\b`)

// writes goes by what the tool declares, else by the first verb in its name that tells,
// else by the verb that opens its description.
func (t *subject) writes() bool {
	if t.Writes != nil {
		return *t.Writes
	}
	words := ownWords(t.Name)
	if slices.Contains(words, "add") &&
		(len(words) == 1 || arithmetic().MatchString(strings.Join(words, " ")+" "+t.Description)) {
		return false
	}
	opening := openingVerb(t.Description)
	if readVerbs.has(opening) || opening == "return" {
		return len(words) > 0 && writeVerbs.has(words[0])
	}
	for i, word := range words {
		switch {
		case readVerbs.has(word), i == 0 && readNouns.has(word):
			return false
		case writeVerbs.has(word):
			return true
		}
	}
	if len(words) > 0 && (writeNouns.has(words[0]) && t.verbIndex(words) == 0 || isTransaction(lastWord(words))) {
		return true
	}
	return writeVerbs.has(opening)
}

// isTransaction is true of the last word of names such as process_payment and ordersV2Refund.
func isTransaction(word string) bool {
	const transactions wordList = "booking charge checkout deposit order payment payout purchase refund reservation transfer withdrawal"
	return transactions.has(word) || word == "refunds" || word == "payments"
}
