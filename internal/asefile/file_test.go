package asefile_test

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/internal/asefile"
	ase "github.com/shoal/shoal/internal/testtool/asetest"
)

const (
	red   = "\xff\x00\x00\xff"
	green = "\x00\xff\x00\xff"
	blue  = "\x00\x00\xff\xff"
	white = "\xff\xff\xff\xff"
	none  = "\x00\x00\x00\x00"
)

var (
	plain = ase.Layer{}.Chunk()
	dot   = ase.Header{Width: 1, Height: 1}
)

func paint(layer int, pixel string) []byte { return ase.Cel{Layer: layer}.Pixels(1, 1, pixel) }

func TestFramesArePaintedAsInTheEditor(t *testing.T) {
	one := func(h ase.Header, chunks ...[]byte) []byte { return ase.File(h, ase.Frame(100, chunks...)) }
	inGroup := ase.Layer{Level: 1}.Chunk()
	fadedGroup := [][]byte{ase.Layer{Group: true, Fade: 127}.Chunk(), inGroup, inGroup, paint(1, red), paint(2, green)}
	indexed := ase.Header{Width: 2, Height: 1, Bits: 8, Transparent: 1}
	indexes := ase.Cel{}.Pixels(2, 1, "\x00\x01")
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"later layers are in front": {one(dot, plain, plain, paint(1, green), paint(0, red)), green},
		"a z-index wins its tie":    {one(dot, plain, plain, ase.Cel{Z: 1}.Pixels(1, 1, red), paint(1, green)), red},
		"hidden":                    {one(dot, plain, ase.Layer{Hidden: true}.Chunk(), paint(0, red), paint(1, green)), red},
		"a reference":               {one(dot, ase.Layer{Reference: true}.Chunk(), paint(0, red)), none},
		"in a hidden group":         {one(dot, ase.Layer{Group: true, Hidden: true}.Chunk(), inGroup, paint(1, red)), none},
		"a group's opacity is idle": {one(dot, fadedGroup...), green},
		"or fades it as one":        {one(ase.Header{Width: 1, Height: 1, ComposeGroups: true}, fadedGroup...), "\x00\xff\x00\x80"},
		"off the canvas":            {one(dot, plain, ase.Cel{X: -1}.Pixels(3, 1, red+green+blue)), green},
		"grey":                      {one(ase.Header{Width: 1, Height: 1, Bits: 16}, plain, paint(0, "\x40\x80")), "\x40\x40\x40\x80"},
		"an old palette":            {one(indexed, ase.OldPalette(4, red[:3]+blue[:3]), plain, indexes), red + none},
		"six bits, on a background": {one(indexed, ase.OldPalette(0x11, "\x3f\x00\x00\x00\x00\x3f"), ase.Layer{Background: true}.Chunk(), indexes), red + blue},
		"a link, and a new palette": {
			ase.File(indexed, ase.Frame(1, ase.OldPalette(4, red[:3]), plain, indexes), ase.Frame(1, ase.OldPalette(4, green[:3]), ase.Cel{X: 1}.Link(0))),
			red + none + none + green,
		},
		"flipped tiles": {
			one(ase.Header{Width: 8, Height: 2}, ase.Tileset(2, 2, strings.Repeat(none, 4)+red+green+blue+white), ase.Layer{Tiles: true}.Chunk(),
				ase.Cel{}.Tiles(1|ase.FlipX, 1|ase.FlipY, 1|ase.FlipDiagonal|ase.FlipX, 0)),
			green + red + blue + white + blue + red + none + none + white + blue + red + green + white + green + none + none,
		},
	} {
		frames, err := paintAll(c.file)
		var got []byte
		for _, f := range frames {
			got = append(got, f.Pix...)
		}
		if err != nil || string(got) != c.want {
			t.Errorf("%s: %x, %v; want %x", name, got, err, c.want)
		}
	}
}

// The values are worked out from the W3C's formulas, for 0.8, 0.4, 0.2 under 0.2, 0.6, 1.
func TestEveryBlendMode(t *testing.T) {
	for mode, want := range [][3]int{
		{51, 153, 255}, {41, 61, 51}, {214, 194, 255}, {173, 122, 102}, {51, 102, 51}, {204, 153, 255}, {255, 255, 255}, {0, 0, 51},
		{82, 133, 255}, {180, 114, 114}, {153, 51, 204}, {173, 133, 204}, {65, 142, 218}, {230, 94, 26}, {44, 146, 248}, {211, 109, 58},
		{255, 255, 255}, {153, 0, 0}, {255, 170, 51},
	} {
		frames, err := paintAll(ase.File(dot, ase.Frame(1, plain, ase.Layer{Mode: mode}.Chunk(), paint(0, "\xcc\x66\x33\xff"), paint(1, "\x33\x99\xff\xff"))))
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range want {
			if d := int(frames[0].Pix[i]) - v; d < -1 || d > 1 {
				t.Errorf("mode %d gave %v, want %v", mode, frames[0].Pix, want)
			}
		}
	}
}

func TestDamagedAndOversizedDocumentsAreRefused(t *testing.T) {
	good := ase.File(dot, ase.Frame(1, plain, paint(0, red)))
	flipped := bytes.Clone(good)
	flipped[len(flipped)-1] ^= 1
	wide := ase.Cel{}.Pixels(2048, 2048, string(make([]byte, 2048*2048)))
	linked := append([][]byte{ase.Frame(1, plain, wide)}, slices.Repeat([][]byte{ase.Frame(1, ase.Cel{}.Link(0))}, 300)...)
	for want, file := range map[string][]byte{
		"frame 1 cannot be inflated":        flipped,
		"the canvas is 60000 x 60000 px":    ase.File(ase.Header{Width: 60000, Height: 60000}, ase.Frame(1)),
		"it has 0 frames":                   ase.File(dot),
		"too little data for 9000 x 9000":   ase.File(dot, ase.Frame(1, plain, ase.Cel{}.Pixels(9000, 9000, red))),
		"a cel of layer 2, which is":        ase.File(dot, ase.Frame(1, plain, paint(1, red))),
		"is linked to none":                 ase.File(dot, ase.Frame(1, plain, ase.Cel{}.Link(0))),
		"unknown blend mode 19":             ase.File(dot, ase.Frame(1, ase.Layer{Mode: 19}.Chunk())),
		"embed its tileset":                 ase.File(dot, ase.Frame(1, ase.Layer{Tiles: true}.Chunk(), ase.Cel{}.Tiles(1))),
		"the cels of all frames hold 1262 ": ase.File(ase.Header{Width: 1, Height: 1, Bits: 8}, linked...),
	} {
		if _, err := paintAll(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for n := range good {
		if _, err := paintAll(good[:n]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%d bytes gave %v", n, err)
		}
	}
}

func TestAComposedGroupCostsTheBoxRoundItsCels(t *testing.T) {
	document := func(apart int) []byte {
		var chunks [][]byte
		for level := range 20 {
			chunks = append(chunks, ase.Layer{Group: true, Level: level}.Chunk())
		}
		inner := ase.Layer{Level: 20}.Chunk()
		chunks = append(chunks, inner, inner, paint(20, red), ase.Cel{Layer: 21, X: apart, Y: apart}.Pixels(1, 1, red))
		return ase.File(ase.Header{Width: 8000, Height: 8000, ComposeGroups: true}, ase.Frame(1, chunks...))
	}
	if _, err := asefile.Parse(document(1)); err != nil {
		t.Errorf("two dots side by side: %v", err)
	}
	if _, err := asefile.Parse(document(7999)); err == nil || !strings.Contains(err.Error(), "hold 1280 million pixels") {
		t.Errorf("two dots in opposite corners: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(ase.File(ase.Header{Width: 4, Height: 2, ComposeGroups: true},
		ase.Frame(1, ase.Layer{Group: true, Mode: 12}.Chunk(), ase.Layer{Level: 1, Tiles: true}.Chunk(), plain, ase.Tileset(1, 1, red),
			ase.Cel{Layer: 1}.Tiles(0, ase.FlipDiagonal), paint(2, green), ase.Tag("a", 0, 1, 2, 3), ase.UserData("b"), ase.Slice("c", 0, [4]int{}, [4]int{}, [2]int{})),
		ase.Frame(1, ase.Cel{Layer: 2, Z: -1}.Link(0))))
	f.Add(ase.File(ase.Header{Width: 1, Height: 1, Bits: 8}, ase.Frame(1, ase.OldPalette(4, "abc"), plain, paint(0, "\x01"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := asefile.Parse(data)
		if err != nil || file.Size.X*file.Size.Y > 1<<16 {
			return
		}
		for _, tag := range file.Tags {
			if tag.From > tag.To || tag.To >= len(file.Frames) {
				t.Fatalf("%+v in %d frames", tag, len(file.Frames))
			}
		}
		painter := asefile.NewPainter(file)
		for i := range file.Frames {
			_ = painter.Paint(image.NewNRGBA(image.Rectangle{Max: file.Size}), image.Point{}, i)
		}
	})
}
