package suggest

import "testing"

func TestATypoIsOneSlipAway(t *testing.T) {
	candidates := []string{"room", "orderId", "max_price", "line2", "updated_at", "id"}
	for name, want := range map[string]string{
		"rooom": "room", "romo": "room", "rom": "room", "order_id": "orderId", "ID": "id",
		"room": "", "min_price": "", "line1": "", "created_at": "", "ip": "",
	} {
		if got := Typo(name, candidates); got != want {
			t.Errorf("Typo(%q) = %q, want %q", name, got, want)
		}
	}
}
