package tiled_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shoal/shoal/tiled"
)

const world = `{"maps": [{"fileName": "../town.tmx", "x": -32, "y": 8, "width": 32, "height": 16}],
"patterns": [{"regexp": "ow-(-?\\d+)-(\\d+)\\.tmx", "multiplierX": 100, "multiplierY": 50, "offsetX": 1, "offsetY": 2}],
"type": "world"}`

func TestAWorldListsItsMapsAndMatchesItsPatterns(t *testing.T) {
	read := func(text string) ([]tiled.Placement, error) {
		return tiled.ReadWorld(files("w/a.world", text, "w/ow-2-03.tmx", "", "w/ow--1-0.tmx", "", "w/other.tmx", ""), "w/a.world")
	}
	got, err := read(world)
	if want := "[{town.tmx (-32,8)-(0,24)} {w/ow--1-0.tmx (-99,2)-(1,52)} {w/ow-2-03.tmx (201,152)-(301,202)}]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, %v", got, err)
	}
	for _, c := range [][3]string{
		{`(-?\\d+)`, `\\d+`, ":2: the pattern"},
		{`(-?`, `(?=`, ":2: a pattern of the world: error parsing regexp"},
		{`-32`, `"left"`, `:1: map x is "left"`},
		{`"fileName"`, `"file"`, ":1: a map of the world has no fileName"},
		{world, `{"maps": []}`, ":1: the world lists no map"},
		{world, tmx(""), ":1: the file is a map, not a world"},
	} {
		if _, err := read(strings.Replace(world, c[0], c[1], 1)); err == nil || !strings.HasPrefix(err.Error(), "w/a.world"+c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzReadWorld(f *testing.F) {
	f.Add(world)
	f.Fuzz(func(t *testing.T, text string) {
		maps, err := tiled.ReadWorld(files("a.world", text, "ow-1-2.tmx", ""), "a.world")
		if err == nil && len(maps) == 0 || err != nil && !strings.HasPrefix(err.Error(), "a.world") {
			t.Fatal(maps, err)
		}
	})
}
