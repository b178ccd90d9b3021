package ship

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestOnlyWhatNoFileNeedsIsLeftOut(t *testing.T) {
	wav := func(encoding string) string {
		return "RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00" + encoding + "\x01\x00"
	}
	for text, want := range map[string]needs{
		`local planet, magnet, levels = 1, 2, {}`: {},
		`{"coins": "{n} coins"}`:                  {},
		"\x89PNG\r\n\x00 net ":                    {},
		wav("\x01\x00"):                           {},

		`(shoal.net.enable {})`:             {network: true},
		`local rooms = shoal["lobby"]`:      {network: true},
		"\xff\xfe.\x00n\x00e\x00t\x00":      {network: true, images: true, sounds: true},
		`shoal.window { inspector = true }`: {inspector: true},

		`<?xml version="1.0" encoding="UTF-8"?><map>`:                 {maps: true, images: true},
		"\ufeff<?xml version='1.0' encoding = 'Shift_JIS'?><tileset>": {maps: true, images: true, charsets: true},
		`{"tilewidth": 8}`:                {maps: true, images: true},
		`{"jsonVersion": "1.5.3"}`:        {maps: true, images: true},
		`{"patterns": [], "type": "any"}`: {maps: true, images: true},

		"\x00\x01\x00\x00\x00\x0e":        {fonts: true},
		"ttcf\x00\x01":                    {fonts: true},
		"true\x00\x0e":                    {fonts: true},
		"GIF89a":                          {images: true},
		"\x10\x00\x00\x00\xe0\xa5":        {images: true},
		"BM\x36\x00":                      {images: true, sounds: true},
		"\xff\xfb\x90\x00":                {images: true, sounds: true},
		"OggS\x00":                        {sounds: true},
		"ID3\x03" + wav("\x01\x00"):       {sounds: true},
		wav("\x55\x00"):                   {sounds: true},
		wav("\x01\x00") + wav("\x55\x00"): {sounds: true},
	} {
		if got := (Options{}).needsOf(fstest.MapFS{"any": {Data: []byte(text)}}); got != want {
			t.Errorf("with %q: got %+v, want %+v", text, got, want)
		}
	}
	if !(Options{Inspector: true}).needsOf(nil).inspector {
		t.Error("--inspector did not keep it")
	}
}

func TestAScriptThatOpensLikeASoundOrAFontIsStillRead(t *testing.T) {
	for _, opening := range []string{"local N_WAVES = 10", "-- Boss WAVES", "OTTO = {}", "for ftype in pairs {} do end"} {
		text := opening + "\nshoal.net.enable {}\nshoal.window { inspector = true }"
		got := (Options{}).needsOf(fstest.MapFS{"main.lua": {Data: []byte(text)}})
		if !got.network || !got.inspector {
			t.Errorf("after %q: got %+v", opening, got)
		}
	}
}

func TestEachPartThatIsNeededDropsItsOwnTag(t *testing.T) {
	all := strings.Fields("offline noinspector nofonts noimages nosounds nomaps unicodexml")
	for i, n := range []needs{{network: true}, {inspector: true}, {fonts: true}, {images: true}, {sounds: true}, {maps: true}, {charsets: true}} {
		if got, want := n.tags(), slices.Delete(slices.Clone(all), i, i+1); !slices.Equal(got, want) {
			t.Errorf("%+v: got %v, want %v", n, got, want)
		}
	}
}
