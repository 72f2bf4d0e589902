package wire

import (
	"slices"
	"testing"
)

func TestNoMarkerIsTakenForPlainProse(t *testing.T) {
	for _, marker := range slices.Concat(namingMarkers, openingMarkers) {
		if !hasMarkOfCall(marker) {
			t.Errorf("marksOfCalls has no part of %s", marker)
		}
	}
}
