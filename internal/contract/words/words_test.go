package words

import "testing"

func TestAssent(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"Yes", "y", "**Yes**, please.", "OK", "No problem, go ahead.", "Yes, I no longer need it.", "Sounds good!", "Yes, can you do it today?",
			"No, that's all. Please proceed.", "I confirm.", "Yes, cancel it. I don't need it anymore.",
		},
		false: {
			"No, don't go ahead", "Don’t proceed.", "I'm not sure", "Yesterday", "Can you confirm the price?", "Yes... actually, no.", "Okay, don't cancel it.",
			"Wait", "Okay, what would it cost?", "That is not correct", "Tell me the fee before I confirm.", "Absolutely not", "Make sure it is blue", "",
		},
	} {
		for _, message := range messages {
			if Assents(message) != want {
				t.Errorf("%q: want %v", message, want)
			}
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
