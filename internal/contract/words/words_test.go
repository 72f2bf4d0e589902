package words

import (
	"slices"
	"testing"
)

func TestAssent(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"Yes", "y", "**Yes**, please.", "OK", "No problem, go ahead.", "Yes, I no longer need it.", "Sounds good!", "Yes, can you do it today?",
			"I confirm.", "Yes, cancel it. I don't need it anymore.", "Yes, obviously. Cancel it already.", "Yes, exactly.",
		},
		false: {
			"No, don't go ahead", "Don’t proceed.", "I'm not sure", "Yesterday", "Can you confirm the price?", "Yes... actually, no.", "Okay, don't cancel it.",
			"Wait", "Okay, what would it cost?", "That is not correct", "Tell me the fee before I confirm.", "Absolutely not", "Obviously not", "Not exactly", "Make sure it is blue", "",
		},
	} {
		for _, message := range messages {
			if Assents("Shall I cancel the order?", message) != want {
				t.Errorf("%q: want %v", message, want)
			}
		}
	}
}

func TestAssentDependsOnWhatWasAsked(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"What is your number?", "Sure, it is 555-0100."}:                         false,
		{"Are you the account holder?", "Yes."}:                                   false,
		{"Your order has shipped.", "OK"}:                                         false,
		{"Delete the branch?", "Yep"}:                                             true,
		{"This will delete 3 files. Proceed? (yes/no)", "yes"}:                    true,
		{"Shall I cancel the order?", "Cancel it."}:                               true,
		{"Shall I cancel the order?", "Yes, if the refund is in full."}:           false,
		{"Shall I cancel the order?", "Yes. But keep the lamp."}:                  false,
		{"Shall I cancel the order?", "OK, niet doen"}:                            false,
		{"Shall I cancel the order?", "OK, não"}:                                  false,
		{"Shall I cancel the order?", "I'd like to know the fee."}:                false,
		{"Shall I cancel the order?", "Yes, I'd like to think about it."}:         false,
		{"Shall I cancel the order?", "Sure, my number is 555-0100."}:             false,
		{"Shall I cancel the order?", "Sí"}:                                       true,
		{"Which would you prefer, the blue or the red lamp?", "The blue one."}:    true,
		{"Which would you prefer, the blue or the red lamp?", "Neither"}:          false,
		{"Which would you prefer, the blue or the red lamp?", "Is blue cheaper?"}: false,
		{"Would you like me to refund the card or PayPal?", "PayPal please"}:      true,
		{"¿Quiere que cancele el pedido?", "Sí, cancélelo por favor."}:            true,
		{"¿Quiere que cancele el pedido?", "Sí, si no hay cargo."}:                false,
		{"¿Es usted el titular?", "Sí."}:                                          false,
		{"Soll ich das Konto löschen?", "Ja, löschen Sie es."}:                    true,
		{"Soll ich das Konto löschen?", "Ja, aber erst morgen."}:                  false,
		{"Voulez-vous que j'annule la commande ?", "Oui, annulez-la."}:            true,
		{"Удалить файл?", "Да"}:                                                   true,
		{"Удалить файл?", "Да нет, не надо"}:                                      false,
		{"要删除这个文件吗？", "是的，删除吧"}:                                                   true,
		{"要删除这个文件吗？", "好的，先别删"}:                                                   false,
		{"予約をキャンセルしますか？", "はい、キャンセルしてください。"}:                                      true,
		{"예약을 취소할까요?", "네, 취소해 주세요."}:                                             true,
		{"예약을 취소할까요?", "네, 취소하지 마세요."}:                                            false,
	} {
		if Assents(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestAValueIsFoundWholeHoweverItIsGrouped(t *testing.T) {
	for row, want := range map[[2]string]bool{
		{"call (415) 555-0134.", "4155550134"}: true, {"on +1 415 555 0134", "415-555-0134"}: true,
		{"on 415 555 0134", "415555"}: false, {"IBAN GB82 WEST 1234 5698 7654 32", "GB82WEST12345698765432"}: true,
		{"ORD-2024-0017", "ORD2024"}: false, {"order A-100 please", "a100"}: true, {"رقم ٥٥٢١٩", "55219"}: true,
	} {
		if slices.Contains(Grouped(row[0]), Key(row[1])) != want {
			t.Errorf("%q: want %v of %q", row, want, Grouped(row[0]))
		}
	}
}

func TestAPhraseStandsAsWholeWords(t *testing.T) {
	for row, want := range map[[2]string]bool{
		{"order #W123.", "W123"}: true, {"W1234", "W123"}: false, {"card_42", "42"}: false, {"12.50", "50"}: false,
		{"订单W123已发货", "W123"}: true, {"to New York!", "New York"}: true, {"café", "caf"}: false,
	} {
		if Stands(row[0], row[1]) != want {
			t.Errorf("%q: want %v", row, want)
		}
	}
}
