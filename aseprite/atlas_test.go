package aseprite_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/aseprite"
	ase "github.com/shoal/shoal/internal/testtool/asetest"
)

func TestADocumentIsASheetAndItsOwnPicture(t *testing.T) {
	const red, green = "\xff\x00\x00\xff", "\x00\xff\x00\xff"
	files := fstest.MapFS{"hero.ASE": {Data: ase.File(ase.Header{Width: 2, Height: 3},
		ase.Frame(50, ase.Layer{}.Chunk(), ase.Cel{}.Pixels(1, 1, red), ase.Tag("걷기", 1, 2, 3, 4), ase.UserData("d"),
			ase.Slice("box", 1, [4]int{0, 0, 2, 3}, [4]int{1, 1, 1, 1}, [2]int{1, 2}), ase.UserData("e")),
		ase.Frame(70, ase.Cel{}.Pixels(1, 1, green)), ase.Frame(90, ase.Cel{}.Link(0)))}}
	sheet, err := aseprite.Read(files, "hero.ase")
	if err != nil {
		t.Fatal(err)
	}
	tags := []aseprite.Tag{{Name: "걷기", From: 1, To: 2, Direction: aseprite.PingPongReverse, Repeat: 4, Data: "d"}}
	key := aseprite.SliceKey{Frame: 1, Bounds: image.Rect(0, 0, 2, 3), Center: image.Rect(1, 1, 2, 2), Pivot: image.Pt(1, 2)}
	if !reflect.DeepEqual(sheet.Tags, tags) || !reflect.DeepEqual(sheet.Slices, []aseprite.Slice{{Name: "box", Data: "e", Keys: []aseprite.SliceKey{key}}}) {
		t.Errorf("%+v", sheet)
	}
	all, err := aseprite.ReadImage(files, sheet.Image)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}, {R: 255, A: 255}} {
		f := sheet.Frames[i]
		if got := all.At(f.Src.Min.X, f.Src.Min.Y); got != want || f.Duration != time.Duration(50+20*i)*time.Millisecond {
			t.Errorf("frame %d is %v, for %v", i, got, f.Duration)
		}
	}
	if first, err := aseprite.ReadImage(files, "hero.ase"); err != nil || first.Bounds() != image.Rect(0, 0, 2, 3) {
		t.Errorf("as an image it gave %v, %v", first, err)
	}
}

// pack stores random pictures on a page as TexturePacker does, with every other one turned clockwise.
func pack(rng *rand.Rand, names []string, pictures map[string]*image.RGBA) (page []byte, members []string) {
	sheet := image.NewRGBA(image.Rect(0, 0, 10*len(names), 10))
	for i, name := range names {
		w, h := 1+rng.IntN(9), 1+rng.IntN(9)
		picture := image.NewRGBA(image.Rect(0, 0, w, h))
		for y := range h {
			for x := range w {
				c := color.RGBA{uint8(rng.Uint32()), uint8(x), uint8(y), 255}
				picture.SetRGBA(x, y, c)
				if i%2 == 0 {
					sheet.SetRGBA(10*i+h-1-y, x, c)
				} else {
					sheet.SetRGBA(10*i+x, y, c)
				}
			}
		}
		pictures[name] = picture
		members = append(members, fmt.Sprintf(`"filename": %q, "frame": {"x": %d, "y": 0, "w": %d, "h": %d}, "rotated": %t, "trimmed": true,
			"spriteSourceSize": {"x": 1, "y": 2, "w": %[3]d, "h": %[4]d}, "sourceSize": {"w": 12, "h": 12}`, name, 10*i, w, h, i%2 == 0))
	}
	var out bytes.Buffer
	_ = png.Encode(&out, sheet)
	return out.Bytes(), members
}

func TestRotatedFramesOnSeveralPagesComeOutUpright(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pictures := map[string]*image.RGBA{}
	firstNames := []string{"walk_10.png", "walk_2.png", "door.png"}
	pageA, a := pack(rng, firstNames, pictures)
	pageB, b := pack(rng, []string{"walk_3.png", "key.png"}, pictures)
	array := func(members []string) string { return "[{" + strings.Join(members, "},{") + "}]" }
	hash := fmt.Sprintf(`{%q: {%s}, %q: {%s}, %q: {%s}}`, firstNames[0], a[0], firstNames[1], a[1], firstNames[2], a[2])
	const listed = `"animations": {"open": ["key.png", "door.png"]}`
	files := fstest.MapFS{
		"art/a.png": {Data: pageA}, "art/b.png": {Data: pageB},
		"art/pixi.json":   {Data: []byte(`{"frames": ` + hash + `, ` + listed + `, "meta": {"image": "a.png", "related_multi_packs": ["b.json"]}}`)},
		"art/b.json":      {Data: []byte(`{"frames": ` + array(b) + `, "meta": {"image": "b.png", "related_multi_packs": ["pixi.json"]}}`)},
		"art/phaser.json": {Data: []byte(`{"textures": [{"image": "a.png", "frames": ` + array(a) + `}, {"image": "b.png", "frames": ` + array(b) + `}], ` + listed + `}`)},
	}
	for _, name := range []string{"art/pixi.json", "art/phaser.json"} {
		sheet, err := aseprite.Read(files, name)
		if err != nil {
			t.Fatal(err)
		}
		all, err := aseprite.ReadImage(files, sheet.Image)
		if err != nil || len(sheet.Frames) != 5 {
			t.Fatal(err, sheet.Frames)
		}
		for _, f := range sheet.Frames {
			got := image.NewRGBA(image.Rectangle{Max: f.Src.Size()})
			draw.Draw(got, got.Rect, all, f.Src.Min, draw.Src)
			if !reflect.DeepEqual(got, pictures[f.Name]) || f.Offset != image.Pt(1, 2) || f.Size != image.Pt(12, 12) {
				t.Errorf("%s: %+v is wrong", name, f)
			}
		}
		clips := map[string]string{}
		for _, c := range sheet.Clips {
			clips[c.Name] = fmt.Sprint(c.Frames)
		}
		for clip, want := range map[string]string{"walk": "[1 3 0]", "open": "[4 2]", "door": "[2]", "door.png": "[2]"} {
			if clips[clip] != want {
				t.Errorf("%s: clip %s is %s, want %s", name, clip, clips[clip], want)
			}
		}
	}

	files["art/b.png"] = &fstest.MapFile{Data: pageA[:40]}
	if _, err := aseprite.ReadImage(files, "art/pixi.json#frames"); err == nil || !strings.HasPrefix(err.Error(), "art/b.png: the PNG image is") {
		t.Errorf("a damaged page gave %v", err)
	}
	delete(files, "art/b.json")
	if _, err := aseprite.Read(files, "art/pixi.json"); err == nil || !strings.Contains(err.Error(), "a page of the atlas: art/b.json: file not found") {
		t.Errorf("a missing page gave %v", err)
	}
}

func FuzzAtlas(f *testing.F) {
	page, members := pack(rand.New(rand.NewPCG(1, 2)), []string{"a1", "a2"}, map[string]*image.RGBA{})
	f.Add(`{"frames": [{` + members[0] + `}, {` + members[1] + `}], "animations": {"b": ["a1"]}, "meta": {"related_multi_packs": ["a.json"]}}`)
	f.Add(`{"textures": [{"frames": [{` + members[0] + `}]}, {"frames": {"c": {` + members[1] + `}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		files := fstest.MapFS{"a.json": {Data: []byte(text)}, "a.png": {Data: page}}
		sheet, err := aseprite.Read(files, "a.json")
		if err != nil || sheet.Image != "a.json#frames" {
			return
		}
		var extent image.Rectangle
		for _, frame := range sheet.Frames {
			extent = extent.Union(frame.Src)
		}
		if extent.Dx()*extent.Dy() > 1<<20 {
			return
		}
		if all, err := aseprite.ReadImage(files, sheet.Image); err == nil && !extent.In(all.Bounds()) {
			t.Fatalf("%v is not in %v", extent, all.Bounds())
		}
	})
}
