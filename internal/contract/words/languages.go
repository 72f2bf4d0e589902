package words

import (
	"slices"
	"strings"
)

// language holds the plain ways to say yes in one, without accents. An answer is read only if each of its words is
// here, or is the question's own.
type language struct {
	// yes agrees, and act says to go ahead. neutral words say nothing by themselves.
	yes, act, neutral map[string]bool
}

var languages = []language{
	{ // Spanish
		yes: setOf(
			`si claro vale ok okay acuerdo correcto correcta correctos perfecto exacto supuesto bien bueno listo`,
		),
		act: setOf(
			`adelante proceda procede procedamos proceder hagalo hazlo hagamoslo haga confirmo confirmado autorizo acepto
			dale continue continua siga favor porfa`,
		),
		neutral: setOf(
			`de por que todo todos esta estoy es son eso asi gracias muchas el la los las lo le con mi mis ahora ya
			puede puedes me parece muy y a al del en para ese esa este datos un una quiero deseo gustaria mismo`,
		),
	},
	{ // Portuguese
		yes: setOf(`sim claro ok certo correto combinado perfeito bem bom certeza beleza`),
		act: setOf(`pode prossiga prosseguir faca faz fazer frente confirmo confirmado autorizo favor siga`),
		neutral: setOf(
			`por com esta tudo isso obrigado obrigada muito o a os as meu minha em va ir agora ja ser e de quero`,
		),
	},
	{ // French
		yes: setOf(`oui ok daccord entendu parfait volontiers sur bon ouais absolument`),
		act: setOf(`allez vas faites fais procedez confirme continuez plait svp`),
		neutral: setOf(
			`y le la les l sil vous te merci beaucoup bien tres cest ca va me je pouvez maintenant donc mon ma de`,
		),
	},
	{ // German
		yes: setOf(`ja ok okay einverstanden gerne gern genau klar ordnung gut passt naturlich jawohl`),
		act: setOf(`bitte machen mach tun tu bestatige bestatigt los fort`),
		neutral: setOf(
			`sie das es den die der ihn danke vielen dank in ich jetzt so sehr ist fahren legen konnen alles meine`,
		),
	},
	{ // Italian
		yes:     setOf(`si certo certamente ok daccordo bene perfetto esatto`),
		act:     setOf(`proceda procedi faccia fallo confermo vada vai pure favore prego`),
		neutral: setOf(`va per grazie mille lo la il l avanti ora adesso puo tutto`),
	},
	{ // Russian
		yes:     setOf(`да ок ok хорошо конечно ладно согласен согласна верно ага`),
		act:     setOf(`давайте давай сделайте делайте подтверждаю пожалуйста продолжайте действуйте`),
		neutral: setOf(`спасибо это её ее его их я всё все сейчас так можно мою мой`),
	},
}

// negations are never taken as the question's own words.
var negations = setOf(`no nao non ne pas nein nicht kein keine nie nunca jamais mai нет не ни si se wenn если
	pero mas mais aber ma но antes avant prima despues depois apres dopo spater потом manana amanha demain morgen domani завтра`)

// isForeignWord reports whether a word shows that a text is not English.
func isForeignWord(word string) bool {
	return !commonWords[word] &&
		slices.ContainsFunc(languages, func(l language) bool { return l.neutral[word] || l.yes[word] })
}

func assentsInOtherLanguage(a *asking, text string) bool {
	if strings.Contains(text, "?") || !a.leave && isEnglish(a.text, nil) {
		return false
	}
	if strings.ContainsFunc(text, isUnspaced) {
		return assentsWithoutSpaces(a, text)
	}
	return slices.ContainsFunc(languages, func(l language) bool { return l.assents(a, text) })
}

func (l language) assents(a *asking, text string) bool {
	agrees, acts := false, false
	place := 0
	for word := range Of(text) {
		place++
		switch {
		case l.yes[word] && (word != "si" || place <= 3):
			agrees = true
		case l.act[word]:
			acts = true
		case negations[word]:
			return false
		case l.neutral[word]:
		case a.hasStem(word):
			acts = acts || agrees && !Stands(a.text, word) // the question's verb, as an order
		default:
			return false
		}
	}
	return a.leave && (agrees || acts) || agrees && acts
}

// These are the same for Chinese, Japanese and Korean, in which a word is found within a run of characters.
var (
	unspacedYes = pattern(
		`^(ok|好的|好啊|好吧|好|是的|是|对|對|可以|行|嗯|没问题|沒問題|同意|当然|當然|はい|ええ|うん|いいですよ|いいよ|了解です|了解|네|예|응|그래요|좋아요|좋습니다)`,
	)
	unspacedAct = pattern(
		`确认|確認|继续|繼續|执行|執行|去做|做吧|麻烦|请|請`,
		`お願い(いた)?します|おねがいします|(進めて|実行して|やって|して)?(ください|下さい)|どうぞ`,
		`(진행|그렇게)? ?해 ?(주세요|주십시오|줘)|진행하세요|부탁(드립니다|합니다|드려요|해요)|주세요`,
	)
	unspacedNeutral  = pattern(`谢谢|謝謝|[吧的了您你帮我就]|それで|よろしく|ありがとう(ございます)?|を|감사합니다|[을를]|[ ,.!]`)
	unspacedNegation = pattern(`[不别別没沒勿先等再但]|ない|ません|やめ|いいえ|結構|待|まだ|でも|あと|後|안 |아니|말|마세요|않|잠깐|나중`)
)

func assentsWithoutSpaces(a *asking, text string) bool {
	rest := unspacedYes.ReplaceAllString(text, "")
	agrees := rest != text
	acts := unspacedAct.MatchString(rest)
	if unspacedNegation.MatchString(strings.NewReplacer("再起動", "", "再启", "").Replace(rest)) {
		return false
	}
	rest = unspacedNeutral.ReplaceAllString(unspacedAct.ReplaceAllString(rest, " "), " ")
	for word := range strings.FieldsSeq(rest) {
		if !strings.Contains(a.text, word) && unspacedYes.Regexp().FindString(word) != word {
			return false
		}
	}
	return a.leave && (agrees || acts) || agrees && acts
}
