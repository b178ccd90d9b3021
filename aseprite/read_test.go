package aseprite_test

import (
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/testtool"
)

const hashSheet = `{ "frames": {
  "z": { "frame": { "x": 0, "y": 0, "w": 8, "h": 8 }, "duration": 50 },
  "a": { "frame": { "x": 8, "y": 1, "w": 3, "h": 4 }, "trimmed": true,
         "spriteSourceSize": { "x": 1, "y": 2, "w": 3, "h": 4 }, "sourceSize": { "w": 8, "h": 8 },
         "duration": 120 }
 },
 "meta": {
  "image": "hero.png", "size": { "w": 16, "h": 8 },
  "frameTags": [ { "name": "걷기", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3", "data": "d" } ],
  "slices": [ { "name": "hit", "keys": [ { "frame": 0, "bounds": {"x": 1, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 1, "y": 0} } ] } ]
 }
}`

func read(text string, images ...string) (*aseprite.Sheet, error) {
	files := fstest.MapFS{"my art/영웅.JSON": {Data: []byte(text)}}
	for _, name := range images {
		files[name] = &fstest.MapFile{}
	}
	return aseprite.Read(files, `my art\영웅.json`)
}

func TestEveryFormGivesTheSameSheet(t *testing.T) {
	want := &aseprite.Sheet{
		Image: "my art/hero.png",
		Frames: []aseprite.Frame{
			{Name: "z", Src: image.Rect(0, 0, 8, 8), Size: image.Pt(8, 8), Duration: 50 * time.Millisecond},
			{Name: "a", Src: image.Rect(8, 1, 11, 5), Size: image.Pt(8, 8), Offset: image.Pt(1, 2), Duration: 120 * time.Millisecond},
		},
		Tags:   []aseprite.Tag{{Name: "걷기", To: 1, Direction: aseprite.PingPong, Repeat: 3, Data: "d"}},
		Slices: []aseprite.Slice{{Name: "hit", Keys: []aseprite.SliceKey{{Bounds: image.Rect(1, 1, 3, 3), Pivot: image.Pt(1, 0)}}}},
	}
	for form, text := range map[string]string{
		"hash": hashSheet,
		"array": strings.NewReplacer(`"frames": {`, `"frames": [`, "\n },", "\n ],",
			`"z": {`, `{ "filename": "z",`, `"a": {`, `{ "filename": "a",`).Replace(hashSheet),
		"BOM and CRLF":   "\xef\xbb\xbf" + strings.ReplaceAll(hashSheet, "\n", "\r\n"),
		"backslashes":    strings.Replace(hashSheet, "hero.png", `..\\my art\\hero.png`, 1),
		"zero fractions": strings.ReplaceAll(hashSheet, `"w": 8`, `"w": 8.0`),
		"numeric repeat": strings.Replace(hashSheet, `"3"`, "3", 1),
	} {
		if got, err := read(text, "my art/hero.PNG"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", form, got, err)
		}
	}
}

func TestSortedKeysKeepTheirTimeline(t *testing.T) {
	var members []string
	for i := range 12 {
		members = append(members, fmt.Sprintf(`"16x16 %d.ase": {"frame": {"x": %d, "w": 1, "h": 1}}`, i, i))
	}
	slices.Sort(members)
	sheet, err := read(`{"frames": {`+strings.Join(members, ",")+`}}`, "my art/영웅.png")
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range sheet.Frames {
		if f.Src.Min.X != i {
			t.Errorf("frame %d is %s", i, f.Name)
		}
	}
}

func TestDirections(t *testing.T) {
	for direction, want := range [][]int{{2, 3, 4, 5}, {5, 4, 3, 2}, {2, 3, 4, 5, 4, 3}, {5, 4, 3, 2, 3, 4}} {
		tag := aseprite.Tag{From: 2, To: 5, Direction: aseprite.Direction(direction)}
		if got := tag.Cycle(); !slices.Equal(got, want) {
			t.Errorf("direction %d: %v", direction, got)
		}
		if tag.To = 2; !slices.Equal(tag.Cycle(), []int{2}) {
			t.Errorf("direction %d, one frame: %v", direction, tag.Cycle())
		}
	}
}

func TestAMissingImageFallsBackToThePNGBesideTheSheet(t *testing.T) {
	text := strings.Replace(hashSheet, "hero.png", `C:\\Users\\me\\hero.png`, 1)
	for _, present := range []string{"my art/영웅.png", "my art/hero.png"} {
		sheet, err := read(text, present)
		if err != nil || sheet.Image != present || len(sheet.Warnings) != 1 ||
			!strings.HasPrefix(sheet.Warnings[0].Error(), "my art/영웅.json:8: image ") {
			t.Errorf("%+v, %v", sheet, err)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{`"duration": 120`, `"duration": "slow"`, `:5: "duration" must be a number, not string`},
		{`"duration": 120`, `"duration": 0`, `:3: frame "a" lasts 0 ms`},
		{`"duration": 120`, `"duration": 120,`, `:5: bad JSON`},
		{`"x": 8`, `"x": 14`, `:3: frame "a", 3 x 4 at 14,1, is not within the image of 16 x 8`},
		{`"w": 3, "h": 4 }, "trimmed"`, `"w": 8, "h": 4 }, "rotated"`, `:3: frame "a", 8 x 4 at 8,1, is not within`},
		{`"z": { "frame"`, `"z": { "rect"`, `:2: frame "z" has no "frame"`},
		{`"to": 1`, `"to": 2`, `:9: tag "걷기" runs from frame 0 to 2`},
		{`"pingpong"`, `"ping-pong"`, `:9: tag "걷기" has the unknown direction "ping-pong" (did you mean "pingpong"?)`},
		{`"3"`, `"-1"`, `:9: tag "걷기" repeats -1 times`},
		{`{ "frames"`, "// the hero\n{ \"frames\"", `:1: bad JSON: invalid character '/'`},
		{`"frames"`, `"layers"`, `:1: not a sprite sheet`},
		{"hero.png", "gone.png", `:8: the sheet's image was not found (looked for my art/gone.png, my art/영웅.png)`},
		{"]\n }\n}", "]", ":10: the sheet is cut short"},
		{hashSheet, "\x89PNG\r\n", ": is a PNG image, not a sprite sheet"},
	} {
		_, err := read(strings.Replace(hashSheet, c[0], c[1], 1), "my art/hero.png")
		if err == nil || !strings.HasPrefix(err.Error(), "my art/영웅.json"+c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func TestSamples(t *testing.T) {
	files := asset.Dir(testtool.Samples(t, "aseprite"))
	for name, want := range map[string][3]int{ // frames, tags, warnings
		"goaseprite/16x16Deliveryman": {6, 2, 0},
		"escort-mission/Dog":          {25, 3, 0},
		"escort-mission/Zombie_0":     {29, 4, 1},
	} {
		sheet, err := aseprite.Read(files, name+".json")
		if err != nil {
			t.Fatal(err)
		}
		if got := [3]int{len(sheet.Frames), len(sheet.Tags), len(sheet.Warnings)}; got != want || sheet.Image != name+".png" {
			t.Errorf("%s: %v, image %s", name, got, sheet.Image)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(hashSheet)
	f.Add(`{"frames":[{"frame":{"w":1,"h":1}}],"meta":{"frameTags":[{}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		sheet, err := read(text, "my art/영웅.png")
		if err != nil {
			if _, ok := errors.AsType[*asset.Error](err); !ok {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		for _, tag := range sheet.Tags {
			for _, i := range tag.Cycle() {
				if sheet.Frames[i].Duration < time.Millisecond {
					t.Fatalf("frame %d takes no time", i)
				}
			}
		}
	})
}
