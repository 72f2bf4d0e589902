package suggest

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"mode", "models", "settings", "lab_a", "lab_b"}
	for typed, want := range map[string]string{"mdoe": "mode", "modles": "models", "Setings": "settings", "lab_c": "lab_a", "kitchen": ""} {
		if got := Nearest(typed, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
