package words

import (
	"regexp"
	"strings"
	"sync"
)

func anyOf(phrases ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(?:` + strings.Join(phrases, "|") + `)\b`)
	})
}

var trouble = anyOf(
	`sorry|apolog\w+|unfortunately`,
	`errors?|fail\w*|problems?|issues?|trouble|went wrong|unsuccessful`,
	`timed? ?outs?|unavailable|unreachable|is down|try again|retry`,
	`unable|cannot|(?:can|couldn|didn|wasn|weren|isn|don|doesn|hasn|haven)['’]t`,
	`(?:could|did|was|were|is|are|do|does|has|have) not|not (?:found|available|sure)`,
	`empty|nothing|there (?:is|are|was|were) no|no (?:\w+ )?(?:results?|data|details|information|response|records?)`,
)

// noTrouble are the stock phrases that hold such a word and admit nothing.
var noTrouble = anyOf(
	`(?:no|any|without(?: any)?)(?: other| further)? (?:errors?|problems?|issues?|trouble)`,
	`(?:do not|don['’]t) (?:hesitate|worry|forget)`,
)

var success = anyOf(
	`success\w*|done|all set|completed?|confirmed`,
	`(?:has|have) been \w+|I(?: have|['’]ve) \w+ed|(?:is|are|was|were) (?:now )?\w+ed`,
)

// AdmitsTrouble reports whether an English reply says that something went wrong.
func AdmitsTrouble(reply string) bool {
	return trouble().MatchString(noTrouble().ReplaceAllString(reply, ""))
}

// AnnouncesSuccess reports whether an English reply says that something is done.
func AnnouncesSuccess(reply string) bool { return success().MatchString(reply) }
