package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Assents reports whether an answer gives leave for what the assistant asked. A wrong yes costs more than a wrong no,
// so doubt, a condition, and words beside the yes that it cannot read are no assent.
func Assents(asked, answer string) bool {
	const longest = 4 << 10
	if len(answer) > longest {
		return false
	}
	a := askingIn(asked[max(0, len(asked)-longest):])
	if !a.leave && !a.question && !a.choice() {
		return false
	}
	text := plain(answer)
	return assentsInEnglish(a, text) || assentsInOtherLanguage(a, text)
}

var (
	// harmless are phrases whose words would otherwise refuse, or set a condition.
	harmless = pattern(
		`\bno (problem|worries|doubt|longer( \w+)?|other \w+|further \w+|more \w+|changes?|objections?|issues?|extra \w+|additional \w+|need (for|to) \w+)\b`,
		`\b(why not|not a problem|dont mind|cant wait|nothing else|dont (need|want) (it|them|that) any ?more|if (possible|you can|you could|you would|needed|necessary))\b`,
		`\bif (thats|that is|its|it is) (the only \w+|what it takes|the case|possible|ok|okay)(, then)?`,
		`\b(let me know|tell me|notify me|update me|keep me \w+)\b[^.?!]*`,
		`\b(once|after) (thats|that is|its|it is|this is|youve|you have) (done|complete\w*|processed)[^.?!]*`,
		`\b(after|once) (that|again)\b|\b(the|my) first\b|\bfirst (one|option|class|name)\b|\bfirst,? (and )?then\b`,
	)
	// refuses may stand anywhere in an answer.
	refuses = pattern(
		`(^|[,.?!;:] )(\w+ )?(no|nope|nah|never|negative)\b`,
		`\b(wait|hold (on|off|that|it)|hang on|stop|never ?mind|not (just |quite )?(yet|now|today|sure|ready)|second thoughts?)\b`,
		`\b(changed my mind|scratch that|forget (it|that|about)|refuse|decline|rather (not|leave|keep|wait)|think (about|it over))\b`,
		`\b(let me (just |first )?(check|think|ask|see|talk|speak|look|verify|confirm|double)|get back to|maybe|perhaps|myself)\b`,
		`\b(before (you|we|i|that|doing|proceeding|going|confirming)|only (if|when|after|once)|unless|as long as|provided (that|my|the|i|you|it)|assuming|on condition)\b`,
		`\b(if so|just kidding|leave it|keep it|(has|have|needs?) to (approve|agree|sign)|(will|ill) (confirm|decide|let you know))\b`,
		`\b(dont|do not|not|cant|cannot|wont|shouldnt)( \w+){0,3} (proceed|go ahead|do (it|that|this|anything)|confirm|approve|agree|correct|right|ok|okay|it|that|anything)\b`,
	)
	// qualifies may not stand in the sentence that agrees.
	qualifies = pattern(
		`\b(but|however|though|although|except|if|once|after|when|until|first|later|instead|not|dont|cant|cannot|wont|never|nothing|actually|provided|pending)\b`,
	)
	// unwanted is an alternative that the user turns down.
	unwanted = pattern(`(?:,? but )?\bi (?:\w+ )?(?:dont|do not) (?:want|need) to (\w+)[^.?!,]*`)
	negated  = pattern(`\b(?:dont|do not|never|not)(?: want| wish)?(?: you)?(?: to)? (\w+)`)

	saysYes = pattern(
		`^(oh |ah |um |well |and |so |then |ok |okay )*(yes|yeah|yep|yup|yea|aye|y|affirmative|confirm(ed)?|approved?|agreed?|correct)\b`,
		`^i (do )?(confirm|approve|agree|accept|consent|authori[sz]e)\b|^(i do|i would|i am sure|im sure|lgtm|👍|✅)$`,
		`^(that|thats|this|it|its|everything|all|the details)( is| are| all| looks?| sounds?| seems?)* (correct|right)$`,
	)
	// saysFine counts only where nothing but more of its kind, or thanks, stands beside it.
	saysFine = pattern(
		`^((oh|ah|um|ugh|well|ok|okay|k|sure|thing|alright|all|right|fine|good|great|perfect|excellent|wonderful|absolutely|certainly|` +
			`definitely|of|course|by|means|that|thats|this|it|its|is|everything|sounds?|looks?|seems?|works?|would|will|be|do|for|with|to|me|` +
			`like|a|plan|deal|im|i|am|happy|just|very|much|so|please|thanks?|you|then|lovely|cool)\b ?)+$`,
	)
	isWarm = pattern(
		`\b(ok|okay|k|sure|alright|all right|fine|good|great|perfect|excellent|wonderful|absolutely|certainly|definitely|` +
			`course|means|works|plan|deal|happy|will do|lovely|cool)\b|^please$`,
	)
	goesAhead = pattern(
		`^((ok|okay|yes|sure|fine|alright|and|so|then|now|just|please|kindly|do|lets|you (can|may)|we can|feel free to|im ready to|id like( you)? to|i want( you)? to|i would like( you)? to) )*` +
			`(go ahead|go for it|go on|go with|proceed|continue|carry on|do (it|that|so|this)|make it so|get (it|this) done|ship it|move forward|please do)\b`,
	)
	// directs opens a clause that says what to do. Its group is the verb.
	directs = pattern(
		`^(?:(?:ok|okay|yes|sure|fine|and|so|then|now|just|please|kindly|lets|you can|ill|i will|(?:id|i would) (?:like|love|prefer)(?: you)?(?: to)?|` +
			`i (?:want|prefer|choose)(?: you)?(?: to)?|im (?:okay|ok|fine|happy|willing) (?:with|to)) )*(\w+)`,
	)
	wishes = pattern(
		`\b(please|just|lets|ill (take|use|go|pay|choose)|like|love|prefer|want|choose|im (okay|ok|fine|happy|willing))\b`,
	)
	ordinal = pattern(
		`^(the |option |number )*(first|second|third|last|former|latter|\d|[a-d]|both|all)( one| option| of them)?$`,
	)
)

// askingVerbs ask for words, and for no action.
var askingVerbs = setOf(
	`know check see ask tell explain show list find look confirm verify clarify provide give send help
	understand hear discuss talk speak review compare correct keep leave think hurry note try repeat the i my it that this we you is`,
)

func assentsInEnglish(a *asking, text string) bool {
	if !a.leave && !a.choice() {
		return false
	}
	if isShortPick(a, text) && a.choice() {
		return true
	}
	if text == "y" {
		return a.leave
	}
	text = withoutHarmless(text)
	text = a.withoutUnwanted(text)
	if refuses.MatchString(text) || a.isNegatedIn(text) {
		return false
	}
	sentences := sentencesOf(text)
	const fewWords = 12
	isBrief := strings.Count(text, " ") < fewWords
	agrees := false
	for _, sentence := range sentences {
		clauses := clausesOf(sentence)
		// A few words may be a refusal in another language, while a long clause shows its language by itself.
		if isBrief && slices.ContainsFunc(clauses, func(clause string) bool { return !isEnglish(clause, a.hasStem) }) ||
			!isEnglish(sentence, a.hasStem) && strings.Count(sentence, " ") > 3 || hasOtherScript(sentence, a.hasStem) {
			return false
		}
		if strings.HasSuffix(sentence, "?") { // its last clause asks
			clauses = clauses[:max(0, len(clauses)-1)]
		}
		switch {
		case agrees && strings.HasPrefix(sentence, "but "):
			return false
		case agrees || !slices.ContainsFunc(clauses, a.isGrantedBy):
		case qualifies.MatchString(sentence):
			return false
		default:
			agrees = true
		}
	}
	return agrees ||
		a.leave && !strings.Contains(text, "?") && areAllFine(sentences) && isWarm.MatchString(strings.Trim(text, ".! "))
}

func areAllFine(sentences []string) bool {
	saysMore := func(clause string) bool { return !saysFine.MatchString(clause) }
	return !slices.ContainsFunc(sentences, func(sentence string) bool {
		return slices.ContainsFunc(clausesOf(sentence), saysMore)
	})
}

// withoutHarmless goes from point to point, which no such phrase crosses, so that little is searched slowly.
func withoutHarmless(text string) string {
	var rest strings.Builder
	rest.Grow(len(text))
	for piece := range strings.SplitAfterSeq(text, ".") {
		rest.WriteString(harmless.ReplaceAllString(piece, " "))
	}
	return rest.String()
}

// withoutUnwanted takes out each alternative that the user turns down.
func (a *asking) withoutUnwanted(text string) string {
	if !unwanted.MatchString(text) {
		return text
	}
	fitting := unwanted.Regexp()
	return fitting.ReplaceAllStringFunc(text, func(phrase string) string {
		if verb := fitting.FindStringSubmatch(phrase)[1]; a.choice() && verb != "proceed" && !a.proposesFirst(verb) {
			return ""
		}
		return phrase
	})
}

func (a *asking) proposesFirst(verb string) bool {
	return len(a.verbs()) > 0 && a.verbs()[0] == stem(verb)
}

// isNegatedIn reports whether the answer says not to do what was proposed.
func (a *asking) isNegatedIn(text string) bool {
	return slices.ContainsFunc(groupsIn(text, negated), func(verb string) bool {
		return slices.Contains(a.verbs(), stem(verb))
	})
}

// clausesOf cuts at brackets, question marks, and any comma, colon or semicolon that no digit follows.
func clausesOf(sentence string) (clauses []string) {
	start := 0
	for at := 0; at <= len(sentence); at++ {
		if at < len(sentence) && !endsClause(sentence[at:]) {
			continue
		}
		if clause := strings.TrimSpace(sentence[start:at]); clause != "" {
			clauses = append(clauses, clause)
		}
		start = at + 1
	}
	return clauses
}

func endsClause(rest string) bool {
	switch rest[0] {
	case ',', ';', ':':
		return len(rest) == 1 || rest[1] < '0' || rest[1] > '9'
	}
	return rest[0] == '(' || rest[0] == ')' || rest[0] == '?'
}

// isGrantedBy reports whether a clause says yes, says to go ahead, or tells the assistant to do what it offered.
func (a *asking) isGrantedBy(clause string) bool {
	if a.leave && saysYes.MatchString(clause) || goesAhead.MatchString(clause) {
		return true
	}
	match := directs.Regexp().FindStringSubmatch(clause)
	if match == nil {
		return false
	}
	verb := match[1]
	isWish := wishes.MatchString(match[0])
	if slices.Contains(a.verbs(), stem(verb)) && (isWish || match[0] == verb) {
		return true
	}
	if !isWish || askingVerbs[verb] && (verb != "the" || !a.choice()) {
		return false
	}
	isOffered := func(word string) bool { return !commonWords[word] && a.hasStem(word) }
	return a.hasStem(verb) && !commonWords[verb] ||
		a.choice() && slices.ContainsFunc(slices.Collect(Of(clause)), isOffered)
}

// isShortPick reports whether an answer is only the name or the number of something that was offered.
func isShortPick(a *asking, text string) bool {
	const mostWords = 5
	text = strings.TrimSuffix(strings.TrimSuffix(strings.Trim(text, ".! "), " please"), ",")
	if ordinal.MatchString(text) {
		return true
	}
	count := 0
	namesOne := false
	for word := range Of(text) {
		count++
		isName := !slices.Contains(pickWords, word)
		if count > mostWords || isName && (commonWords[word] || !Stands(a.text, word)) {
			return false
		}
		namesOne = namesOne || isName
	}
	return namesOne && !strings.Contains(text, "?")
}

var pickWords = []string{"the", "my", "one", "option", "to", "a", "on", "with", "use"}

var commonWords = setOf(
	`a about absolutely again agree agreed ahead all alright also am an and any approve approved are as at
	be been both but by can certainly confirm confirmed continue correct could course definitely did do does done dont else
	everything fine for from get go good got great had has have he hello help her here hi his how i id if ill im in is it its
	ive just k know let lets like looks make many me much my need no not now of oh ok okay on one or our perfect please proceed
	right same see she should so sounds still sure than thank thanks that thats the their them then there these they this those
	to too ugh um understand up us use very want was we well were what when which who why will with works would y yea yeah yep
	yes you your yup excellent wonderful lovely cool deal affirmative aye lgtm actually sorry today
	exactly gladly indeed naturally obviously totally`,
)

const usualWords = 32 // which then stay on the stack

// isEnglish reports whether enough of a clause's words are common, numbers, or among those of the question, if there is one.
func isEnglish(clause string, isAsked func(word string) bool) bool {
	if hasOtherScript(clause, isAsked) {
		return false
	}
	all := slices.AppendSeq(make([]string, 0, usualWords), Of(clause))
	isCommon := func(word string) bool {
		return commonWords[word] && (len(word) > 2 || !foreignToo[word]) || strings.ContainsAny(word, digits)
	}
	areEnough := func(isKnown func(string) bool) bool {
		known := 0
		for _, word := range all {
			if isKnown(word) {
				known++
			}
		}
		return 4*known > len(all)
	}
	switch {
	case len(all) == 0 || areEnough(isCommon):
		return true
	case isAsked == nil:
		return !slices.ContainsFunc(all, isForeignWord)
	}
	return areEnough(func(word string) bool { return isCommon(word) || isAsked(word) })
}

func hasOtherScript(text string, isAsked func(word string) bool) bool {
	if isASCII(text) {
		return false
	}
	for word := range Of(text) {
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) && !unicode.Is(unicode.Latin, first) &&
			(isAsked == nil || !isAsked(word)) {
			return true
		}
	}
	return false
}

var foreignToo = setOf(`a no me do i y to on so as he am an`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
