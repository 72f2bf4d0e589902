package compare

import (
	"math"
	"testing"
)

func TestMcNemarIsTheExactBinomialTail(t *testing.T) {
	for _, c := range []struct {
		a, b int
		p    float64
	}{{0, 0, 1}, {3, 1, 0.625}, {2, 0, 0.5}, {0, 6, 0.03125}, {10, 2, 158.0 / 4096}, {5000, 5000, 1}} {
		if got := McNemar(c.a, c.b); math.Abs(got-c.p) > 1e-9 {
			t.Errorf("McNemar(%d, %d) = %v, want %v", c.a, c.b, got, c.p)
		}
	}
}
