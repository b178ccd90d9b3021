package ship

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyWhatNoFileNeedsIsLeftOut(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"main.lua", `local planet, magnet = 1, 2`, "offline unicodexml"},
		{"game.fnl", `(shoal.net.enable {})`, "unicodexml"},
		{"a.png", "\x89PNG\r\n net ", "offline unicodexml"},
		{"lib/a.lua", `shoal.net.enable {}`, "unicodexml"},
		{"main.lua", `local rooms = shoal["lobby"]`, "unicodexml"},
		{"main.lua", "\xff\xfe.\x00n\x00e\x00t\x00", "unicodexml"},
		{"a.tmx", `<?xml version="1.0" encoding="UTF-8"?>`, "offline unicodexml"},
		{"a.tsx", "\ufeff<?xml version='1.0' encoding = 'Shift_JIS'?>", "offline"},
	} {
		tags := unusedTags(fstest.MapFS{c.name: {Data: []byte(c.text)}})
		if got := strings.Join(tags, " "); got != c.want {
			t.Errorf("with %q in %s: got %q, want %q", c.text, c.name, got, c.want)
		}
	}
}
