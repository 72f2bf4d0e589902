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
	// text is the message, made plain. parted is the same with spaces for its apostrophes, or "" if it has none.
	text      string
	parted    func() string
	sentences []string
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

func askingIn(message string) *asking {
	a := &asking{text: plain(message)}
	a.sentences = sentencesOf(a.text)
	a.question = slices.ContainsFunc(a.sentences, isQuestion)
	a.leave = a.asksInSome(asksForLeave)
	a.choice = sync.OnceValue(func() bool { return a.asksInSome(offersChoice.MatchString) })
	a.verbs = sync.OnceValue(func() []string { return proposedVerbs(a.sentences) })
	a.parted = sync.OnceValue(func() string { return partedAtApostrophes(message) })
	return a
}

func (a *asking) asksInSome(asks func(sentence string) bool) bool {
	// The question is most often at the end.
	for _, sentence := range slices.Backward(a.sentences) {
		if asks(sentence) && !asksNoLeave.MatchString(sentence) {
			return true
		}
	}
	return false
}

func asksForLeave(sentence string) bool {
	return asksLeave.MatchString(sentence) ||
		isQuestion(sentence) && !asksFact.MatchString(sentence) && isEnglish(sentence, nil)
}

func isQuestion(sentence string) bool { return strings.HasSuffix(sentence, "?") }

func proposedVerbs(sentences []string) (verbs []string) {
	for _, sentence := range sentences {
		if found := groupsIn(sentence, proposedVerb); found != nil && !asksNoLeave.MatchString(sentence) {
			for _, verb := range found {
				verbs = append(verbs, stem(verb))
			}
		}
	}
	return verbs
}

var apostrophes = strings.NewReplacer("'", " ", "’", " ")

// partedAtApostrophes is for French and Italian, which join a pronoun to the verb, as in j'annule.
func partedAtApostrophes(message string) string {
	if !strings.Contains(message, "'") && !strings.Contains(message, "’") {
		return ""
	}
	return plain(apostrophes.Replace(message))
}

// hasStem reports whether the message has the word, in that form or another.
func (a *asking) hasStem(word string) bool {
	return startsWord(a.text, stem(word)) || startsWord(a.parted(), stem(word))
}

// startsWord reports whether some word of a text has that stem.
func startsWord(text, wanted string) bool {
	for from := 0; from < len(text); from++ {
		found := strings.Index(text[from:], wanted)
		if found < 0 {
			break
		}
		from += found
		if !isInside(text, from) && stem(firstWord(text[from:])) == wanted {
			return true
		}
	}
	return false
}

func firstWord(text string) string {
	for word := range Of(text) {
		return word
	}
	return ""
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

// plain gives a message in lower case, without quotes, emphasis or the accents of Latin letters.
func plain(message string) string {
	if hasAccents(message) {
		message = withoutAccents(strings.ToLower(message))
	}
	return withPlainMarks(strings.ReplaceAll(message, " - ", ", "))
}

// hasAccents is false for ASCII, and for the dashes and quotes that models put in English.
func hasAccents(message string) bool {
	for _, r := range message {
		if r >= utf8.RuneSelf && (r < '–' || r > '—') && (r < '‘' || r > '”') {
			return true
		}
	}
	return false
}

// kept gives the lower case of each printed ASCII character that a plain text keeps, and 0 for the others.
var kept = func() (lower [utf8.RuneSelf]byte) {
	for r := '!'; r <= '~'; r++ {
		if !strings.ContainsRune(`'*"`, r) {
			lower[r] = byte(unicode.ToLower(r))
		}
	}
	return lower
}()

// withPlainMarks also puts ASCII in lower case.
func withPlainMarks(message string) string {
	text := make([]byte, 0, len(message)+len(message)/8)
	for _, r := range message {
		if r < utf8.RuneSelf && kept[r] != 0 {
			text = append(text, kept[r])
			continue
		}
		switch r {
		case '\'', '’', '*', '"', '“', '”', '¿', '¡', '«', '»':
		case '\n':
			text = withSpace(append(text, '.'))
		case '—', '–':
			text = withSpace(append(text, ','))
		case '。':
			text = append(text, '.')
		case '、':
			text = append(text, ',')
		case 'ß':
			text = append(text, "ss"...)
		default:
			if (r <= ' ' || r > '~') && unicode.IsSpace(r) {
				text = withSpace(text)
			} else {
				text = utf8.AppendRune(text, r)
			}
		}
	}
	return strings.TrimSuffix(string(text), " ")
}

// withSpace adds a space, but not at the start or after another.
func withSpace(text []byte) []byte {
	if len(text) == 0 || text[len(text)-1] == ' ' {
		return text
	}
	return append(text, ' ')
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
func sentencesOf(text string) []string {
	sentences := make([]string, 0, 1+strings.Count(text, "."))
	start := 0
	for i := range len(text) + 1 {
		if i < len(text) && !endsSentence(text, i) {
			continue
		}
		end := min(i+1, len(text))
		if sentence := strings.Trim(text[start:end], " .!"); sentence != "" && sentence != "?" {
			sentences = append(sentences, sentence)
		}
		start = end
	}
	return sentences
}

func endsSentence(text string, at int) bool {
	if text[at] != '.' {
		return text[at] == '?' || text[at] == '!'
	}
	return at+1 == len(text) || text[at+1] == ' ' || text[at+1] >= utf8.RuneSelf
}
