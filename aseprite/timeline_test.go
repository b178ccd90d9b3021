package aseprite_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
)

func TestInnerPaddingIsNoPartOfAFrame(t *testing.T) {
	padded := strings.NewReplacer(`"x": 8, "y": 1, "w": 3, "h": 4`, `"x": 7, "y": 0, "w": 5, "h": 6`).Replace(hashSheet)
	sheet, err := read(padded, "my art/hero.png")
	if err != nil {
		t.Fatal(err)
	}
	if f := sheet.Frames[1]; f.Src != image.Rect(8, 1, 11, 5) || f.Offset != image.Pt(1, 2) || f.Size != image.Pt(8, 8) {
		t.Errorf("got %+v", f)
	}
}

func TestFramesLeftOutAsEmptyKeepTheirPlace(t *testing.T) {
	const empty = -1
	for _, c := range []struct {
		name     string
		exported []int
		from, to int
		want     []int // the exported number of each frame, or nil for an error
	}{
		{"hero %d.aseprite", []int{0, 2, 3}, 2, 3, []int{0, empty, 2, 3}},
		{"hero %d.aseprite", []int{0, 2, 3}, 0, 1, []int{0, empty, 2, 3}},
		{"hero %d.ase", []int{0, 1}, 1, 3, []int{0, 1, empty, empty}},
		{"hero %d.aseprite", []int{1, 2}, 0, 2, []int{empty, 1, 2}},
		{"hero %d.aseprite", []int{1, 2}, 0, 1, []int{1, 2}},
		{"hero %d.aseprite", []int{1, 3}, 0, 2, []int{1, empty, 3}},
		{"walk_%d.png", []int{10, 20}, 0, 1, []int{10, 20}},
		{"hero %d.aseprite", []int{0, 1}, 4, 5, nil},
		{"hero #run %d.aseprite", []int{0, 1}, 1, 2, nil},
	} {
		var frames []string
		for _, n := range c.exported {
			frames = append(frames, fmt.Sprintf(`{"filename": "`+c.name+`", "frame": {"x": %[1]d, "w": 1, "h": 1}}`, n))
		}
		text := fmt.Sprintf(`{"frames": [%s], "meta": {"frameTags": [{"from": %d, "to": %d}]}}`, strings.Join(frames, ","), c.from, c.to)
		sheet, err := read(text, "my art/영웅.png")
		if err != nil {
			if c.want != nil || !strings.Contains(err.Error(), `"Ignore Empty" off`) {
				t.Errorf("%+v: %v", c, err)
			}
			continue
		}
		var got []int
		for _, f := range sheet.Frames {
			if f.Src.Empty() {
				got = append(got, empty)
			} else {
				got = append(got, f.Src.Min.X)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
