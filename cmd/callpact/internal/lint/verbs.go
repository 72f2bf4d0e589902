package lint

import "strings"

// Verbs that can hardly be anything else, so that they count anywhere in a name.
const (
	readVerbs wordList = `analyse analyze ask browse calc calculate check choose classify compare compute convert
		decode decrypt describe detect determine discover divide download encode encrypt evaluate explain
		explore extract fetch find generate geocode get grep identify inspect list listen load locate look
		lookup multiply navigate observe parse predict read recall recommend render resolve retrieve scrape
		search see select simulate solve subtract suggest summarise summarize tell think translate validate
		verify wait`
	writeVerbs wordList = `accept activate add allocate append apply approve assign attach buy cancel clear confirm
		create deactivate delete deploy destroy disable edit enable enqueue enroll erase forget give insert install
		invite kill modify notify pay post provision publish purge put register reject remember remove rename
		renew replace reply reschedule reserve reset restart restore revert revoke save sell send set submit
		subscribe suspend terminate uninstall unsubscribe update upload upsert withdraw write
		abort acknowledge amend decline demote deregister detach discard dismiss evict expire invalidate persist promote prune
		rebase reboot redeem reopen rollback rotate truncate`
	otherVerbs wordList = `adjust authenticate bring build calibrate click close collect combine compile compose connect
		continue decrease delegate deliver disconnect escalate execute finish follow go greet hide increase
		invoke join leave make open pause prepare press process refresh run say scroll show speak start stop
		take turn use
		emulate hear inquire interrupt learn obtain seek toss`
)

// Verbs that are often something else, mostly nouns, and so count only at the start of a name.
const (
	readNouns wordList = `count crawl diff display estimate filter forecast format group has help is match measure monitor
		ping preview query quote rank research review sample scan sort sum test trace track view watch`
	writeNouns wordList = `archive ban block book change charge checkout comment commit copy credit debit deposit
		dispatch drop email grant import issue lock mark merge message move order place purchase push record
		refund release schedule ship store tag transfer unlock upgrade vote
		backup bump clone downgrade flush fork migrate patch pin resize scale snooze star wipe`
	otherNouns wordList = `answer call capture complete control dim draft draw drive end exit export file fill fix flag flip
		forward hand handoff hover label launch link log login mute pick plan play plot print pull raise rate
		report request respond resume return roll route share sign sleep split step switch sync toggle trigger type
		audit drag dump exec focus init inject lint mount poll retry setup shutdown skip spawn stream swap tap zoom`
)

func isPlainVerb(word string) bool {
	return readVerbs.has(word) || writeVerbs.has(word) || otherVerbs.has(word)
}

func isNounOrVerb(word string) bool {
	return readNouns.has(word) || writeNouns.has(word) || otherNouns.has(word)
}

var verbEnding = pattern(`^\pL{3,}(ize|ify|[^aeioulmdvc]ate|[ou]late)$`)

// isVerb reports whether a word can be a verb: by the lists, with un or re before it, or by its ending.
func isVerb(word string) bool {
	for _, prefix := range []string{"", "un", "re"} {
		if stem, ok := strings.CutPrefix(word, prefix); ok && (isPlainVerb(stem) || isNounOrVerb(stem)) {
			return true
		}
	}
	return verbEnding().MatchString(word)
}

var namespaceEnd = pattern(`[.:/]|__|_\d+_`)

// ownWords returns the words of a tool's name without a namespace such as "github." or "mcp__fs__".
func ownWords(name string) []string {
	words, all := splitName(lastWord(namespaceEnd().Split(name, -1))), splitName(name)
	switch {
	case len(words) > 1 && !vagueObjects.has(words[1]):
		return words
	case len(words) > 0 && len(words) < len(all) && isVerb(words[0]):
		// In "orders.create" and "orders.get_data" the namespace is the object.
		return append(words, all[:len(all)-len(words)]...)
	}
	return all
}

// openingVerb returns the verb that a description starts with, in its plain form, or "".
func openingVerb(description string) string {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(description)), " ")
	for _, ending := range []string{"", "s", "es"} {
		if stem, ok := strings.CutSuffix(first, ending); ok && isVerb(stem) {
			return stem
		}
	}
	return ""
}
