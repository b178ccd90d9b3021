package grapheme

import "testing"

func TestRetypeKeepsWholeGraphemesOnly(t *testing.T) {
	for _, c := range []struct {
		from, to   string
		backspaces int
		rest       string
	}{
		{"", "", 0, ""},
		{"", "ab", 0, "ab"},
		{"ab", "", 2, ""},
		{"teh", "the ", 2, "he "},
		{"cafe", "cafe\u0301", 1, "e\u0301"},
		{"a👍🏽", "a👍", 1, "👍"},
		{"하", "한", 1, "한"},
	} {
		if backspaces, rest := Retype(c.from, c.to); backspaces != c.backspaces || rest != c.rest {
			t.Errorf("%q to %q takes %d backspaces and %q", c.from, c.to, backspaces, rest)
		}
	}
}
