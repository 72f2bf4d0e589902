package words

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The patterns read a message that is in lower case, with single spaces and no apostrophes.
const (
	agreeing = `yes|yeah|yep|yup|yea|aye|oui|ja|affirmative|absolutely|definitely|certainly|of course|confirm|confirmed|approve|approved|agree|agreed|` +
		`accept|proceed|go ahead|go for it|go with|do it|do that|do so|please do|correct|thats right|(that|it|this) works|works for me|` +
		`(sounds|looks|thats|that is|all) (good|great|fine|perfect|right)`
	// mild words also open a question or a complaint.
	mild     = `ok|okay|sure|alright|all right|fine|perfect`
	negating = `not|dont|never|cant|cannot|wont|wouldnt|shouldnt|didnt|doesnt|isnt|havent`
	fillers  = `((please|but|and|so|oh|well|then|actually|just|sorry|hmm|um) )*`
)

type grammar struct {
	idiom, refusal, condition cued
	assent, mildAssent        *regexp.Regexp
}

// cued is a pattern that cannot match without one of a few words, which are far cheaper to look for.
type cued struct {
	*regexp.Regexp
	cues []string
}

func (c cued) mayMatch(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.Contains(c.cues, word) {
			return true
		}
	}
	return false
}

func (c cued) replace(text, with string) string {
	if !c.mayMatch(text) {
		return text
	}
	return c.ReplaceAllString(text, with)
}

var english = sync.OnceValue(func() grammar {
	return grammar{
		idiom: cued{
			regexp.MustCompile(
				`\b(no,? (problems?|worries|rush|doubt|need|longer|more|other|further|changes?|nothing( else)?|thats (all|it|everything))|` +
					`why not|(dont|do not) (worry|forget|mind)|(make|be|making) sure|cant wait|(just )?to confirm,)`,
			),
			strings.Fields("no why worry forget mind sure wait confirm"),
		},
		refusal: cued{
			regexp.MustCompile(
				`^` + fillers + `(no|nope|nah|non|nein|wait|stop|dont|do not)\b|\b(no$|hold (on|off)|hang on|not (yet|now)|never ?mind|changed my mind|` +
					`second thoughts?|rather not|let me think|(` + agreeing + `) not$|(` + negating + `) (\w+ ){0,4}(` + agreeing + `|` + mild + `)|(dont|do not) want (to|you|that$|this$|it$))\b`,
			),
			strings.Split(negating+"|no|nope|nah|non|nein|wait|stop|hold|hang|nevermind|changed|second|think", "|"),
		},
		condition: cued{
			regexp.MustCompile(
				`\b(if|before|unless|until|whether|once|after)\b.*|\b(please|you) confirm (that|the (price|total|cost|amount)|what|which|how|when)\b.*`,
			),
			strings.Fields("if before unless until whether once after confirm"),
		},
		assent:     regexp.MustCompile(`\b(` + agreeing + `)\b|^(y|sí|👍)$`),
		mildAssent: regexp.MustCompile(`^` + fillers + `(` + mild + `)\b|\b(is|thats|im|am|be) (` + mild + `)\b`),
	}
})

var plain = strings.NewReplacer(
	"'",
	"",
	"’",
	"",
	"*",
	"",
	`"`,
	"",
	"“",
	"",
	"”",
	"",
	"\n",
	" . ",
	"—",
	",",
	"–",
	",",
	" - ",
	", ",
	"…",
	".",
)

// Assents reports whether a message says yes: some clause agrees without asking, and none refuses.
func Assents(message string) (assents bool) {
	g := english()
	text := g.idiom.replace(strings.Join(strings.Fields(plain.Replace(strings.ToLower(message))), " "), ",")
	asksNothing := !strings.Contains(text, "?")
	for text != "" {
		clause, isQuestion := text, false
		if end := strings.IndexAny(text, ",.;:!?()"); end >= 0 {
			clause = text[:end]
			isQuestion = text[end] == '?'
			text = text[end+1:]
		} else {
			text = ""
		}
		clause = strings.TrimSpace(clause)
		if g.refusal.mayMatch(clause) && g.refusal.MatchString(clause) {
			return false
		}
		if !assents && !isQuestion {
			clause = g.condition.replace(clause, "")
			assents = g.assent.MatchString(clause) || asksNothing && g.mildAssent.MatchString(clause)
		}
	}
	return assents
}
