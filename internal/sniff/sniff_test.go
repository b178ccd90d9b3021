package sniff_test

import (
	"testing"

	"github.com/shoal/shoal/internal/sniff"
)

func TestTextThatSpellsASignatureIsText(t *testing.T) {
	for _, text := range []string{"Level 1 WAVES: 3", "OTTO: Who is there?", "ID3,name", "for ftype in kinds do end", "1की"} {
		if kind := sniff.Kind([]byte(text)); kind != "a text file" {
			t.Errorf("%q is %s", text, kind)
		}
	}
}
