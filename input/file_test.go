package input_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

const cleanScript = "1 fire 1\n3 fire 0\n2 p2 move -1 0.5\n4 pointer 30 -40\n"

func played(t *testing.T, text string) *rig {
	t.Helper()
	r := newRig(t, input.Play("moves.txt", []byte(text)))
	r.must(r.app.Step(6))
	return r
}

func TestInputFileValuesHoldUntilChanged(t *testing.T) {
	r := played(t, cleanScript)
	r.trace("fire", ".##...")
	if r.at(1, 1, "move") != (geom.Vec2{}) || r.at(5, 1, "move") != (geom.Vec2{X: -1, Y: 0.5}) || r.at(5, 0, "move") != (geom.Vec2{}) {
		t.Errorf("move went %v", r.ticks)
	}
	if got := r.ticks[4].Players[0].Pointer; got != (geom.Vec2{X: 30, Y: -40}) {
		t.Errorf("the pointer is at %v", got)
	}
}

func TestInputFileStandsInForDevicesAtAnyFrameRate(t *testing.T) {
	r := newRig(t, input.Play("moves.txt", []byte(cleanScript)))
	r.SetButton(input.KeyW, true)
	r.SetPointer(geom.Vec2{X: 5})
	for _, ticks := range []int{0, 2, 0, 3, 1} {
		r.frame(ticks)
	}
	if want := played(t, cleanScript); !reflect.DeepEqual(r.ticks, want.ticks) || r.app.World().Hash() != want.app.World().Hash() {
		t.Errorf("got %v\nwant %v", r.ticks, want.ticks)
	}
}

func TestInputFileAsPeopleSaveIt(t *testing.T) {
	wide := "\xff\xfe"
	for _, u := range utf16.Encode([]rune(cleanScript)) {
		wide += string([]byte{byte(u), byte(u >> 8)})
	}
	want := played(t, cleanScript).ticks
	for name, text := range map[string]string{
		"BOM":      "\ufeff" + cleanScript,
		"CRLF":     strings.ReplaceAll(cleanScript, "\n", "\r\n"),
		"CR":       strings.ReplaceAll(cleanScript, "\n", "\r"),
		"tabs":     strings.ReplaceAll(cleanScript, " ", "\t \u00a0"),
		"comments": "# 이동\n\n" + strings.ReplaceAll(cleanScript, "\n", " # why\n  \n// more\n"),
		"no end":   strings.TrimSpace(cleanScript),
		"numbers":  "01 P1 fire +1.0\n3 fire -0\n2 p2 move \u22121 .5\n4 pointer 3e1 -40",
		"UTF-16":   wide,
	} {
		if got := played(t, text).ticks; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v\nwant %v", name, got, want)
		}
	}
}

func TestBadInputFileGetsItsLine(t *testing.T) {
	for line, want := range map[string]string{
		"5 mvoe 1 0":      `moves.txt:2: unknown action "mvoe" (did you mean "move"?)`,
		"5 poitner 1 0":   `(did you mean "pointer"?)`,
		"-5 fire 1":       `moves.txt:2: "-5" is not a tick number`,
		"5,fire,1":        "separated by spaces",
		"5":               "the action is missing",
		"5 fire":          `"fire" has no value`,
		"5 fire 1 0":      "takes one value, not 2",
		"5 move 1 0 0":    "takes one or two values, not 3",
		"5 pointer 1":     "takes two values",
		"5 move 0,5":      `"0,5" is not a value`,
		"5 move 0 NaN":    `"NaN" is not a value`,
		"5 move 1e99":     `"1e99" is not a value`,
		"5 p0 fire 1":     "there is no player p0",
		"\x89PNG\x00\x00": "not a text file",
	} {
		wantError(t, newRig(t).app.Use(input.Play("moves.txt", []byte("1 fire 1\n"+line))), want)
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(cleanScript)
	f.Add("p2 move Ctrl+A/D, Wheel\n[car]\nfire Space")
	f.Fuzz(func(t *testing.T, text string) {
		r := newRig(t, input.Context("car", ""))
		if r.m.Decode("f", []byte(text)) == nil {
			saved := string(r.m.Encode())
			if err := r.m.Decode("f", []byte(saved)); err != nil || string(r.m.Encode()) != saved {
				t.Errorf("%q does not load as it was saved: %v", saved, err)
			}
		}
		if err := r.app.Use(input.Play("f", []byte(text))); err != nil && (!strings.HasPrefix(err.Error(), "f:") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("not one line with a place: %v", err)
		}
		r.frame(3)
	})
}
