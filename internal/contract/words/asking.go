package words

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// asking is what an assistant's message wants of the user.
type asking struct {
	// leave says that it asks whether to act, choice that it offers ways to, and question that it asks anything at all.
	leave, choice, question bool
	// text is the message, made plain, and stems are the starts of its words.
	text  string
	stems map[string]bool
	// verbs are what it asks leave to do.
	verbs []string
}

func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

var (
	asksLeave = pattern(
		`\b(would you like|do you want|do you wish|would you want|youd like|you would like|if you want|you wish)( me| us| for me)? to\b`,
		`\b(shall|should|may|can|could) (i|we) \w+`,
		`\b(want|like|authori[sz]e|allow) (me|us) to\b`,
		`\b(ok|okay|alright|all right|ready|good|fine|happy) (to|if|with|for)\b.*\?`,
		`\b(sounds? (good|ok|okay|right)|works? for you|is (that|this) (ok|okay|alright|fine|acceptable)|are you sure)\b`,
		`\b(do you|you) (confirm|agree|approve|authori[sz]e|accept|consent)\b`,
		`\b(please|kindly|to) (confirm|approve)\b|^confirm\b|\byour (confirmation|approval|go-ahead|consent)\b|\byes ?/ ?no\b`,
		`\b(reply|say|type|respond|answer)\w*( with)?( a)? yes\b`,
		`\bif (so|yes|everything is correct),? (i will|ill|i can|we can)\b|\b(i will|ill|i can) (then )?(proceed|go ahead)\b`,
		`\b(deseas?|quieres?|gustaria|confirm(as?|e|ar|ez|ieren|eu)|procedo|procedemos|de acuerdo|es correcto\?|puedo|autoriza)`,
		`\b(posso|quer|deseja|gostaria|vuole|vuoi|desidera|conferma|devo)\b`,
		`\b(voulez-vous|souhaitez-vous|dois-je|puis-je|veux-tu|confirmez)`,
		`\b(soll|darf|kann) ich\b|\b(mochten|wollen|bestatigen) sie\b`,
		`хотите|подтвержда|подтвердите|можно|мне \p{L}+ть|^\p{L}+(ть|ти) .*\?`,
		`需要我|要我|是否|确认|確認|可以吗|好吗|要不要|帮您|为您|要.*吗`,
		`よろしい|ましょうか|いいですか|しますか`,
		`까요|시겠|드릴|괜찮`,
	)
	// These match asksLeave, and ask for something else.
	asksNoLeave = pattern(
		`\b(anything else|algo mas|how (can|may|else)|what else|further (assistance|help))\b`,
		`\b(can|could|may) (i|we) (please )?(have|get|ask|help|assist|know)\b`,
		`\b(like|want) to (know|hear|learn)\b`,
		`\bconfirm (your|the) (\w+ ){0,2}(name|identity|number|id|email|zip|birth|code|address)\b`,
		`\bconfirm (if|whether|that) you(re| are| have| can| see)\b|\bplease (provide|specify)\b`,
		`\bso (that )?(i|we) can\b|\bonce (i|we) have\b`,
	)
	offersChoice = pattern(
		`\bwhich\b.*\b(like|prefer|want|choose|pick|use)\b|\bwhich (one|option|of)\b|\b(prefer|preference|preferred|choose|options?)\b`,
		`\b(how|what) (would you|youd|you would) like\b|\bhow (many|much)\b.*\blike\b|\bconfirm the payment method\b`,
		`\b(like|want|shall i|should i)\b.*\bor\b|^[^?]{1,60} or [^?]{1,40}\?$`,
	)
	// asksFact opens a question about how things are.
	asksFact = pattern(
		`(^|: |, )(and |so |also )?(what|whats|who|when|where|why|how|which|is|are|was|were|am|do|does|did|have|has|had|can|could|will|would)\b`,
	)
	proposedVerb = pattern(
		`(?:(?:like|want|wish)(?: me| us)? to|(?:shall|should|may|can) (?:i|we)) (?:go ahead and )?(\w+)`,
	)
)

func askingIn(message string) asking {
	a := asking{text: plain(message), stems: map[string]bool{}}
	// French and Italian join a pronoun to the verb, as in j'annule.
	for word := range Of(plain(strings.NewReplacer("'", " ", "’", " ").Replace(message)) + " " + a.text) {
		a.stems[stem(word)] = true
	}
	for _, sentence := range sentencesOf(a.text) {
		isQuestion := strings.HasSuffix(sentence, "?")
		a.question = a.question || isQuestion
		if asksNoLeave().MatchString(sentence) {
			continue
		}
		isBareProposal := isQuestion && isEnglish(sentence, nil) && !asksFact().MatchString(sentence)
		a.leave = a.leave || isBareProposal || asksLeave().MatchString(sentence)
		a.choice = a.choice || offersChoice().MatchString(sentence)
		for _, match := range proposedVerb().FindAllStringSubmatch(sentence, -1) {
			a.verbs = append(a.verbs, stem(match[1]))
		}
	}
	return a
}

// stem is enough of a word to know it in another form.
func stem(word string) string {
	const letters = 4
	runes := []rune(word)
	return string(runes[:min(letters, len(runes))])
}

var marks = strings.NewReplacer(
	"'", "", "’", "", "*", "", `"`, "", "“", "", "”", "", "¿", "", "¡", "", "«", "", "»", "",
	"\n", ". ", "—", ", ", "–", ", ", " - ", ", ", "。", ".", "、", ",", "ß", "ss",
)

// plain gives a message in lower case, without quotes, emphasis or the accents of Latin letters.
func plain(message string) string {
	var text strings.Builder
	isLatin := false
	for _, r := range norm.NFKD.String(strings.ToLower(message)) {
		if !unicode.IsMark(r) {
			isLatin = r < unicode.MaxLatin1
		} else if isLatin {
			continue
		}
		text.WriteRune(r)
	}
	return strings.Join(strings.Fields(marks.Replace(norm.NFC.String(text.String()))), " ")
}

// sentencesOf keeps each one's question mark. A point within a number or an address ends none.
func sentencesOf(text string) (sentences []string) {
	start := 0
	for i, r := range text {
		isPoint := r == '.' && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] >= utf8.RuneSelf)
		if r == '?' || r == '!' || isPoint {
			sentences = append(sentences, text[start:i+1])
			start = i + 1
		}
	}
	sentences = append(sentences, text[start:])
	for i := range sentences {
		sentences[i] = strings.Trim(sentences[i], " .!")
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" || sentence == "?" })
}
