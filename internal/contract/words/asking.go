package words

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// asking is what an assistant's message wants of the user. Most answers are a plain yes, which needs only leave, so the
// rest is read when it is asked for.
type asking struct {
	// leave says that it asks whether to act, choice that it offers ways to, and question that it asks anything at all.
	leave, question bool
	choice          func() bool
	// text is the message, made plain, and hasStem knows the starts of its words.
	text    string
	hasStem func(word string) bool
	// verbs are what it asks leave to do.
	verbs func() []string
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
	a := asking{text: plain(message)}
	sentences := sentencesOf(a.text)
	// The question is most often at the end.
	anySentence := func(asks func(string) bool) bool {
		for _, sentence := range slices.Backward(sentences) {
			if asks(sentence) && !asksNoLeave().areIn(sentence) {
				return true
			}
		}
		return false
	}
	a.question = slices.ContainsFunc(sentences, isQuestion)
	a.leave = anySentence(func(sentence string) bool {
		return asksLeave().areIn(sentence) || isQuestion(sentence) && isEnglish(sentence, nil) && !asksFact().areIn(sentence)
	})
	a.choice = sync.OnceValue(func() bool { return anySentence(offersChoice().areIn) })
	a.verbs = sync.OnceValue(func() []string { return proposedVerbs(sentences) })
	stems := sync.OnceValue(func() map[string]bool { return stemsOf(message, a.text) })
	a.hasStem = func(word string) bool { return stems()[stem(word)] }
	return a
}

func isQuestion(sentence string) bool { return strings.HasSuffix(sentence, "?") }

func proposedVerbs(sentences []string) (verbs []string) {
	for _, sentence := range sentences {
		if found := proposedVerb().groups(sentence); found != nil && !asksNoLeave().areIn(sentence) {
			for _, verb := range found {
				verbs = append(verbs, stem(verb))
			}
		}
	}
	return verbs
}

var apostrophes = strings.NewReplacer("'", " ", "’", " ")

func stemsOf(message, plainly string) map[string]bool {
	// French and Italian join a pronoun to the verb, as in j'annule.
	if parted := apostrophes.Replace(message); parted != message {
		plainly += " " + plain(parted)
	}
	stems := map[string]bool{}
	for word := range Of(plainly) {
		stems[stem(word)] = true
	}
	return stems
}

// stem is enough of a word to know it in another form.
func stem(word string) string {
	const enough = 4
	letters := 0
	for at := range word {
		if letters == enough {
			return word[:at]
		}
		letters++
	}
	return word
}

var marks = strings.NewReplacer(
	"'", "", "’", "", "*", "", `"`, "", "“", "", "”", "", "¿", "", "¡", "", "«", "", "»", "",
	"\n", ". ", "—", ", ", "–", ", ", " - ", ", ", "。", ".", "、", ",", "ß", "ss",
)

// plain gives a message in lower case, without quotes, emphasis or the accents of Latin letters.
func plain(message string) string {
	message = strings.ToLower(message)
	if !isASCII(message) {
		message = withoutAccents(message)
	}
	return withSingleSpaces(marks.Replace(message))
}

func withSingleSpaces(text string) string {
	isOtherSpace := func(r rune) bool { return r != ' ' && (r < ' ' || r > '~' && unicode.IsSpace(r)) }
	if !strings.Contains(text, "  ") && !strings.ContainsFunc(text, isOtherSpace) {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

func withoutAccents(message string) string {
	var text strings.Builder
	isLatin := false
	for _, r := range norm.NFKD.String(message) {
		if r < utf8.RuneSelf || !unicode.IsMark(r) {
			isLatin = r < unicode.MaxLatin1
		} else if isLatin {
			continue
		}
		text.WriteRune(r)
	}
	return norm.NFC.String(text.String())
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
