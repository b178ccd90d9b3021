package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/aseprite"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

// show is an app that draws, with files.
type show struct {
	*app.App
	t     *testing.T
	store *asset.Store
}

func newShow(t *testing.T, files fs.FS, config app.Config, width, height int) show {
	s := show{app.New(config), t, asset.NewStore(files)}
	t.Cleanup(s.Close)
	ecs.Provide(s.World(), s.store)
	s.check(s.Use(render.Plugin(render.Display{Width: width, Height: height})))
	return s
}

func (s show) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// after runs some ticks and takes a picture.
func (s show) after(ticks int) *image.RGBA {
	s.t.Helper()
	s.check(s.Step(ticks))
	img, err := render.Screenshot(s.App)
	s.check(err)
	return img
}

type actor struct {
	At        motion.Position
	Sprite    render.Sprite
	Animation render.Animation
}

func (s show) spawn(a actor) ecs.Entity { return ecs.BundleOf[actor](s.World()).Spawn(a) }

func (s show) animation(e ecs.Entity) *render.Animation {
	return ecs.StoreOf[render.Animation](s.World()).Get(e)
}

// frames runs ticks, and returns the frame after each as a digit, with "!" where
// the clip finished.
func (s show) frames(e ecs.Entity, ticks int) string {
	finished := ecs.ReceiverOf[render.AnimationFinished](s.World())
	var frames string
	for range ticks {
		s.check(s.Step(1))
		frames += fmt.Sprint(s.animation(e).Frame)
		for _, event := range finished.Read() {
			if event == (render.AnimationFinished{Entity: e, Clip: s.animation(e).Clip}) {
				frames += "!"
			}
		}
	}
	return frames
}

// sheetFiles has a sheet whose frames last 1, 2 and 1 ticks at 10 ticks a second.
// Frame 1 is frame 0 trimmed, and frame 2 is empty.
func sheetFiles() fstest.MapFS {
	img := image.NewRGBA(image.Rect(0, 0, 16, 8))
	for i := range 6 {
		c := color.RGBA{R: uint8(40 * (i + 1)), G: 200, A: 255}
		img.Set(1+i%3, 5+i/3, c)
		img.Set(10+i%3, 1+i/3, c)
	}
	var picture bytes.Buffer
	_ = png.Encode(&picture, img) // a buffer does not fail
	return fstest.MapFS{"art/a.png": {Data: picture.Bytes()}, "art/a.json": {Data: []byte(`{"frames": [
		{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "duration": 100},
		{"frame": {"x": 10, "y": 1, "w": 3, "h": 2}, "duration": 200,
		 "spriteSourceSize": {"x": 1, "y": 5, "w": 3, "h": 2}, "sourceSize": {"w": 8, "h": 8}},
		{"frame": {"x": 0, "y": 0, "w": 0, "h": 0}, "duration": 100, "sourceSize": {"w": 8, "h": 8}}],
	"meta": {"image": "a.png", "frameTags": [
		{"name": "walk", "from": 0, "to": 2},
		{"name": "back", "from": 0, "to": 2, "direction": "reverse"},
		{"name": "sway", "from": 0, "to": 2, "direction": "pingpong"},
		{"name": "twice", "from": 1, "to": 2, "repeat": "2"},
		{"name": "thrice", "from": 0, "to": 2, "direction": "pingpong_reverse", "repeat": "3"}]}}`)}}
}

func TestClipsPlayTheirFramesForTheirTimes(t *testing.T) {
	for _, c := range []struct {
		animation render.Animation
		want      string
	}{
		{render.Animation{}, "011201120112"},
		{render.Animation{Clip: "back"}, "211021102110"},
		{render.Animation{Clip: "sway"}, "011211011211"},
		{render.Animation{Clip: "walk", Once: true}, "01122!2222222"},
		{render.Animation{Clip: "sway", Once: true}, "01121100!0000"},
		{render.Animation{Clip: "twice"}, "1121122!22222"},
		{render.Animation{Clip: "thrice"}, "21101121100!0"},
		{render.Animation{Speed: 0.5}, "001111220011"},
		{render.Animation{Speed: 5}, "011201120112"},
		{render.Animation{Time: 0.3}, "201120112011"},
		{render.Animation{Time: 0.1, Paused: true}, "111111111111"},
	} {
		s := newShow(t, sheetFiles(), app.Config{TickRate: 10, Audit: true}, 16, 16)
		c.animation.Sheet = asset.IDOf("art/a.json")
		if got := s.frames(s.spawn(actor{Animation: c.animation}), 12); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.animation, got, c.want)
		}
	}
}

func TestAnimationKeepsTimeForAnHour(t *testing.T) {
	testtool.Long(t)
	s := newShow(t, sheetFiles(), app.Config{Workers: 1}, 16, 16)
	e := s.spawn(actor{Animation: render.Animation{Sheet: asset.IDOf("art/a.json")}})
	first := s.frames(e, 24)
	s.check(s.Step(60*60*60 - 24))
	if last := s.frames(e, 24); first != "000000111111111111222222" || last != first {
		t.Errorf("at first %s, at last %s", first, last)
	}
}

func TestAnotherClipStartsFromItsBeginning(t *testing.T) {
	s := newShow(t, sheetFiles(), app.Config{TickRate: 10}, 16, 16)
	e := s.spawn(actor{Animation: render.Animation{Sheet: asset.IDOf("art/a.json"), Clip: "walk", Once: true}})
	got := s.frames(e, 2)
	s.animation(e).Clip = "back"
	got += " " + s.frames(e, 6)
	s.animation(e).Restart()
	if got += " " + s.frames(e, 5); got != "01 21100!0 21100!" {
		t.Error(got)
	}
}

func TestATrimmedFrameIsMirroredWithinItsSourceSize(t *testing.T) {
	var seen [][]byte
	for flips := range 4 {
		s := newShow(t, sheetFiles(), app.Config{TickRate: 10}, 16, 16)
		blank := s.after(0)
		s.spawn(actor{motion.Position{X: 8, Y: 8}, render.Sprite{FlipX: flips&1 != 0, FlipY: flips&2 != 0},
			render.Animation{Sheet: asset.IDOf("art/a.json"), Origin: geom.Vec2{X: 1, Y: 2}}})
		whole, trimmed, empty := s.after(1), s.after(1), s.after(2)
		if !bytes.Equal(whole.Pix, trimmed.Pix) || !bytes.Equal(empty.Pix, blank.Pix) {
			t.Errorf("flips %d: trimming changed the picture", flips)
		}
		if slices.ContainsFunc(append(seen, blank.Pix), func(p []byte) bool { return bytes.Equal(p, whole.Pix) }) {
			t.Errorf("flips %d: nothing new was drawn", flips)
		}
		seen = append(seen, whole.Pix)
	}
}

func TestGrids(t *testing.T) {
	s := newShow(t, nil, app.Config{TickRate: 10}, 16, 16)
	grid := render.Grid{Image: render.Images(s.store).Put("strip", draw.NewImage(21, 16)), Width: 5, Height: 6, Margin: 1, Spacing: 2,
		Clips: []render.GridClip{{Name: "sway", From: 4, To: 2, FPS: 5, PingPong: true}}}
	sheet, err := render.AddGrid(s.store, "grid", grid)
	s.check(err)
	e := s.spawn(actor{Animation: render.Animation{Sheet: sheet}})
	got := s.frames(e, 8)
	s.animation(e).Clip = "sway"
	if got += " " + s.frames(e, 10); got != "01234501 4433223344" {
		t.Error(got)
	}
	if src := ecs.ReaderOf[render.Sprite](s.World()).Get(e).Src; src != geom.RectAt(geom.Vec2{X: 8, Y: 9}, geom.Vec2{X: 5, Y: 6}) {
		t.Errorf("frame 4 is %v", src)
	}
	grid.Clips[0].From = 6
	const want = `strip: grid "bad": clip "sway" runs from frame 6 to 2, but the image has frames 0 to 5`
	if _, err := render.AddGrid(s.store, "bad", grid); err == nil || err.Error() != want {
		t.Error(err)
	}
}

func TestAMissingClipOrSheetIsNamed(t *testing.T) {
	for sheet, want := range map[string]string{
		"art/a.json": `art/a.json: the sheet has no clip "wlak" (did you mean "walk"?)`,
		"art/b.json": "art/b.json: file not found",
	} {
		s := newShow(t, sheetFiles(), app.Config{}, 16, 16)
		s.spawn(actor{Animation: render.Animation{Sheet: s.store.ID(sheet), Clip: "wlak"}})
		if err := s.Step(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnimationsGoOnTheSameAfterARestore(t *testing.T) {
	run := func(s show) (hashes []uint64) {
		for range 60 {
			s.check(s.Step(1))
			hashes = append(hashes, s.World().Hash())
		}
		return hashes
	}
	s, fresh := newShow(t, sheetFiles(), app.Config{}, 16, 16), newShow(t, sheetFiles(), app.Config{}, 16, 16)
	for i, clip := range []string{"walk", "sway", "twice", "thrice"} {
		s.spawn(actor{Animation: render.Animation{Sheet: asset.IDOf("art/a.json"), Clip: clip, Speed: 0.7 + float32(i)}})
	}
	s.check(s.Step(7))
	s.check(fresh.Start())
	var saved ecs.Snapshot
	s.World().Snapshot(&saved)
	fresh.World().Restore(&saved)
	if want := run(s); !slices.Equal(run(fresh), want) {
		t.Error("the hashes differ")
	}
	if n := testing.AllocsPerRun(20, func() { s.check(s.Step(1)) }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

// Each frame of each tag, drawn in the middle of its time, is that part of the PNG.
func TestTheSampleSheetsAnimate(t *testing.T) {
	files := asset.Dir(testtool.Samples(t, "aseprite"))
	for _, name := range []string{"goaseprite/16x16Deliveryman", "escort-mission/Dog", "escort-mission/Zombie_0"} {
		sheet, err := aseprite.Read(files, name+".json")
		if err != nil {
			t.Fatal(err)
		}
		picture, _ := asset.ReadImage(files, name+".png")
		for _, tag := range sheet.Tags {
			size := sheet.Frames[0].Size
			s := newShow(t, files, app.Config{TickRate: 200}, size.X, size.Y)
			s.spawn(actor{At: motion.Position{X: float32(size.X / 2), Y: float32(size.Y / 2)},
				Animation: render.Animation{Sheet: asset.IDOf(name + ".json"), Clip: tag.Name}})
			for _, f := range slices.Repeat(sheet.Frames[tag.From:tag.To+1], 2) {
				half := int(f.Duration.Milliseconds() / 10)
				got := s.after(half)
				for i := range size.X * size.Y {
					p := image.Pt(i%size.X, i/size.X)
					want := color.RGBAModel.Convert(picture.At(f.Src.Min.X+p.X, f.Src.Min.Y+p.Y)).(color.RGBA)
					if want.A = 255; got.RGBAAt(p.X, p.Y) != want {
						t.Fatalf("%s: %s: pixel %v is %v, want %v", tag.Name, f.Name, p, got.RGBAAt(p.X, p.Y), want)
					}
				}
				s.check(s.Step(half))
			}
		}
	}
}

func TestASheetThatIsSavedAgainPlaysItsNewFrames(t *testing.T) {
	dir, files := t.TempDir(), sheetFiles()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	s := newShow(t, asset.Dir(dir), app.Config{TickRate: 10}, 16, 16)
	if err := s.store.Watch(); err != nil {
		t.Skip(err)
	}
	defer s.store.Close()
	e := s.spawn(actor{Animation: render.Animation{Sheet: asset.IDOf("art/a.json"), Clip: "walk"}})
	got := s.frames(e, 4)
	shorter := bytes.Replace(files["art/a.json"].Data, []byte(`"to": 2`), []byte(`"to": 0`), 1)
	s.check(os.WriteFile(filepath.Join(dir, "art", "a.json"), shorter, 0o644))
	for start := time.Now(); s.store.Reload() == nil && time.Since(start) < 10*time.Second; {
		time.Sleep(5 * time.Millisecond)
	}
	if got += " " + s.frames(e, 4); got != "0112 0000" {
		t.Error(got)
	}
}
