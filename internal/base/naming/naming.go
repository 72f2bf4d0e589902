// Package naming reads what the names of tools and fields suggest.
package naming

import (
	"slices"
	"strings"
	"unicode"
)

// Words returns the lower-case words of a name in snake, kebab, dotted or camel case.
func Words(name string) []string {
	if strings.ToLower(name) != name {
		name = spacedAtCapitals(name)
	}
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func spacedAtCapitals(name string) string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			endsAcronym := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if !unicode.IsUpper(runes[i-1]) || endsAcronym {
				spaced.WriteByte(' ')
			}
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return spaced.String()
}

// Verbs that can hardly be anything else, so that they count anywhere in a name.
const (
	ReadVerbs = `analyse analyze ask browse calc calculate check choose classify compare compute convert
		decode decrypt describe detect determine discover divide download encode encrypt evaluate explain
		explore extract fetch find generate geocode get grep identify inspect list listen load locate look
		lookup multiply navigate observe parse predict read recall recommend render resolve retrieve scrape
		search see select simulate solve subtract suggest summarise summarize tell think translate validate
		verify wait`
	WriteVerbs = `accept activate add allocate append apply approve assign attach buy cancel clear confirm
		create deactivate delete deploy destroy disable edit enable enqueue enroll erase forget give insert install
		invite kill modify notify pay post provision publish purge put register reject remember remove rename
		renew replace reply reschedule reserve reset restart restore revert revoke save sell send set submit
		subscribe suspend terminate uninstall unsubscribe update upload upsert withdraw write
		abort acknowledge amend decline demote deregister detach discard dismiss evict expire invalidate persist
		promote prune rebase reboot redeem reopen rollback rotate truncate`
	OtherVerbs = `adjust authenticate bring build calibrate click close collect combine compile compose connect
		continue decrease delegate deliver disconnect escalate execute finish follow go greet hide increase
		invoke join leave make open pause prepare press process refresh run say scroll show speak start stop
		take turn use
		emulate hear inquire interrupt learn obtain seek toss`
)

// Verbs that are often something else, mostly nouns, and so count only at the start of a name.
const (
	ReadNouns = `count crawl diff display estimate filter forecast format group has help is match measure monitor
		ping preview query quote rank research review sample scan sort sum test trace track view watch`
	WriteNouns = `archive ban block book change charge checkout comment commit copy credit debit deposit
		dispatch drop email grant import issue lock mark merge message move order place purchase push record
		refund release schedule ship store tag transfer unlock upgrade vote
		backup bump clone downgrade flush fork migrate patch pin resize scale snooze star wipe`
	OtherNouns = `answer call capture complete control dim draft draw drive end exit export file fill fix flag flip
		forward hand handoff hover label launch link log login mute pick plan play plot print pull raise rate
		report request respond resume return roll route share sign sleep split step switch sync toggle trigger type
		audit drag dump exec focus init inject lint mount poll retry setup shutdown skip spawn stream swap tap zoom`
)

// Reads reports whether a tool's name suggests that it only looks.
func Reads(name string) bool { return effect(name) < 0 }

// Writes reports whether a tool's name suggests that it changes something.
func Writes(name string) bool { return effect(name) > 0 }

// effect goes by the first verb that tells.
func effect(name string) int {
	for i, word := range Words(name) {
		among := func(verbs, nouns string) bool {
			return slices.Contains(strings.Fields(verbs), word) ||
				i == 0 && slices.Contains(strings.Fields(nouns), word)
		}
		if among(ReadVerbs, ReadNouns) {
			return -1
		} else if among(WriteVerbs, WriteNouns) {
			return 1
		}
	}
	return 0
}
