//go:build !headless && linux

package window

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/docs/gallery"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/testtool/picture"
	"github.com/shoal/shoal/render"
)

// Ebitengine runs once in a process, on its main thread. So each test starts the
// test binary again with a role, on a display of its own.
const roleVariable = "SHOAL_WINDOW_ROLE"

// inFrame carries work into a frame of the role "gpu".
var inFrame = make(chan func())

type host struct{ finished chan struct{} }

func (host) Layout(int, int) (int, int) { return 16, 16 }
func (host) Draw(*ebiten.Image)         {}

func (h host) Update() error {
	select {
	case work := <-inFrame:
		work()
		return nil
	case <-h.finished:
		return ebiten.Termination
	}
}

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "gpu":
		h, status := host{make(chan struct{})}, 0
		go func() { status = m.Run(); close(h.finished) }()
		ebiten.SetWindowSize(16, 16)
		ebiten.SetVsyncEnabled(false)
		ebiten.SetTPS(ebiten.SyncWithFPS)
		if err := ebiten.RunGame(h); err != nil {
			fmt.Fprintln(os.Stderr, err)
			status = 1
		}
		os.Exit(status)
	case "game":
		err := playGame()
		if errors.Is(err, ErrNoDisplay) {
			fmt.Fprint(os.Stderr, "ErrNoDisplay: ")
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	default:
		os.Exit(m.Run())
	}
}

// onGPU reports whether the test has a GPU. If not, it has been run in a process
// that has one.
func onGPU(t *testing.T) bool {
	if os.Getenv(roleVariable) == "gpu" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), roleVariable+"=gpu", "DISPLAY="+testtool.Display(t, "64x64"))
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
	return false
}

func duringFrame(work func()) {
	done := make(chan struct{})
	inFrame <- func() { work(); close(done) }
	<-done
}

// paintBoth returns the list as the GPU and the software renderer paint it.
func paintBoth(g *gpu, l *draw.List, size image.Point) (onGPU, inSoftware *image.RGBA) {
	onGPU, inSoftware = image.NewRGBA(image.Rectangle{Max: size}), image.NewRGBA(image.Rectangle{Max: size})
	duringFrame(func() {
		screen := newTexture(size)
		g.render(screen, l)
		screen.ReadPixels(onGPU.Pix)
		screen.Deallocate()
	})
	new(draw.Software).Render(inSoftware, l)
	return onGPU, inSoftware
}

// checkAgree fails unless the renderers agree on the list. It leaves both
// pictures in the folder SHOAL_PICTURES, if that is set.
func checkAgree(t *testing.T, g *gpu, l *draw.List, size image.Point, least float64) {
	t.Helper()
	a, b := paintBoth(g, l, size)
	got := picture.Agreement(a, b)
	if t.Logf("%.3f%% of pixels agree, in %d draw calls", 100*got, g.calls); got < least {
		t.Errorf("want %g%%", 100*least)
	}
	if dir := os.Getenv("SHOAL_PICTURES"); dir != "" {
		picture.Save(t, filepath.Join(dir, filepath.Base(t.Name())+"-gpu.png"), a)
		picture.Save(t, filepath.Join(dir, filepath.Base(t.Name())+"-software.png"), b)
	}
}

// Each scene is drawn at its own resolution, and in a window of an awkward size
// with and without a pixel grid.
func TestRenderersAgreeOnEachFeature(t *testing.T) {
	if !onGPU(t) {
		return
	}
	var g *gpu
	duringFrame(func() { g = newGPU() })
	for _, scene := range gallery.Scenes() {
		a, err := scene.New()
		if err != nil {
			t.Fatal(err)
		}
		for i, size := range []image.Point{{gallery.Width, gallery.Height}, {901, 350}, {800, 250}} {
			t.Run(fmt.Sprint(scene.Name, "-", size.X), func(t *testing.T) {
				ecs.ResourceOf[render.Output](a.World()).Size = size
				ecs.ResourceOf[render.Display](a.World()).Pixelated = i == 2
				if err := a.Draw(); err != nil {
					t.Fatal(err)
				}
				checkAgree(t, g, render.CanvasOf(a.World()).List(), size, 0.99)
			})
		}
		a.Close()
	}
}

func xy(x, y float32) geom.Vec2        { return geom.Vec2{X: x, Y: y} }
func box(x, y, w, h float32) geom.Rect { return geom.RectAt(xy(x, y), xy(w, h)) }

// noise is the hardest image to agree on: any slip of a texel shows.
func noise(rand *geom.Rand, width, height int) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		img.Pix[i] = uint8(rand.Uint64())
	}
	return img
}

func scatter(l *draw.List, rand *geom.Rand, n int, images ...*draw.Image) {
	for range n {
		l.Quad(draw.Quad{
			Image: images[rand.IntN(len(images))], Src: box(float32(rand.IntN(4)), float32(rand.IntN(4)), 5, 4),
			Pos: rand.In(box(0, 0, 256, 256)), Right: rand.In(box(-60, -60, 120, 120)), Down: rand.In(box(-60, -60, 120, 120)),
			Tint: draw.Color(rand.Uint64()), Blend: draw.Blend(rand.IntN(3)), Filter: draw.Filter(rand.IntN(2)),
		})
	}
}

func TestRenderersAgreeOnHardLists(t *testing.T) {
	if !onGPU(t) {
		return
	}
	rand := geom.NewRand(1)
	small := draw.ImageOf(noise(&rand, 16, 16))
	wide, tall := draw.ImageOf(noise(&rand, 9000, 40)), draw.ImageOf(noise(&rand, 40, 4095))
	var g *gpu
	duringFrame(func() { g = newGPU() })
	for _, c := range []struct {
		name string
		draw func(*draw.List)
	}{
		{"blends, tints and filters", func(l *draw.List) { scatter(l, &rand, 300, small, nil) }},
		{"half pixels and half scale", func(l *draw.List) {
			for i := range 100 {
				side, off := float32(int(4)<<(i%4)), float32(i%3)/2
				q := draw.QuadOf(small, geom.Rect{}, box(float32(i%10)*24+off, float32(i/10)*24+off, side, side))
				if i%7 < 3 {
					q = q.FlipX().FlipY()
				}
				l.Quad(q)
			}
		}},
		{"shapes on pixel centres", func(l *draw.List) {
			for i := float32(0); i < 20; i++ {
				l.Line(xy(4, 12*i), xy(60, 12*i), draw.Fill(draw.White))
				l.Line(xy(12*i, 4), xy(12*i, 60), draw.Fill(0xff000080))
				l.Line(xy(70+6*i, 70), xy(120+6*i, 120), draw.Stroke(0x00ff00ff, 2))
				l.Rect(box(130.5, 130.5, 120, 120).Grow(-3*i), draw.Stroke(0xffff00c0, 1))
				l.Circle(xy(90, 180), 3*i, draw.Stroke(0x00ffff80, 1.5))
			}
		}},
		{"triangles", func(l *draw.List) {
			for i := range 60 {
				tri := draw.Triangle{Image: []*draw.Image{small, nil}[i%2], Blend: draw.Blend(i % 3), Filter: draw.Filter(i / 2 % 2)}
				for c := range tri.Corners {
					tri.Corners[c] = draw.Vertex{Pos: rand.In(box(0, 0, 256, 256)), Src: rand.In(box(-4, -4, 24, 24)), Tint: draw.Color(rand.Uint64())}
				}
				l.Triangle(tri)
			}
		}},
		{"clips and targets", func(l *draw.List) {
			target := draw.NewTarget(100, 90)
			for i := float32(0); i < 4; i++ {
				l.Push()
				l.Target(target)
				l.Clip(box(10*i, 0, 60, 80))
				l.Clear(draw.Color(rand.Uint64()))
				scatter(l, &rand, 40, small, target)
				l.Pop()
				l.Push()
				l.Clip(box(60*i-10, 50*i, 80.3, 130))
				l.Image(target, xy(50*i, 50*i))
				scatter(l, &rand, 20, small, target)
				l.Pop()
			}
		}},
		{"larger than a texture", func(l *draw.List) {
			for i := range 8 {
				cut, scale := float32(4092*(1+i%2)), []float32{1, 0.5, 3.3, 1}[i/2]
				q := draw.QuadOf(wide, box(cut-64/scale, 0, 128/scale, 30/scale), box(0, float32(32*i), 128, 30))
				q.Filter = draw.Filter(i / 4)
				l.Quad(q)
			}
			l.Quad(draw.QuadOf(tall, box(0, 4070, 25, 25), box(140, 0, 100, 100)))
			l.Image(wide, xy(-8800, 150))
			l.Image(tall, xy(200, -3900))
		}},
		{"not finite", func(l *draw.List) {
			l.Image(small, xy(float32(math.NaN()), 0))
			l.Rect(box(0, 0, float32(math.Inf(1)), 100), draw.Fill(draw.White))
			l.Image(draw.NewImage(0, 5), xy(1, 1))
			l.Rect(box(-1e6, 200, 2e6, 1e6), draw.Fill(draw.White))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var l draw.List
			l.Clear(0x406080ff)
			c.draw(&l)
			checkAgree(t, g, &l, image.Pt(256, 256), 0.99)
		})
	}
}

func TestTilesHaveNoSeamsOnTheGPU(t *testing.T) {
	if !onGPU(t) {
		return
	}
	rand := geom.NewRand(1)
	sheet := noise(&rand, 3, 3)
	sheet.Set(1, 1, color.NRGBA{G: 255, A: 128})
	img := draw.ImageOf(sheet)
	var g *gpu
	duringFrame(func() { g = newGPU() })
	for trial := range 24 {
		var l draw.List
		zoom := rand.Range(0.4, 3)
		l.Transform(geom.Scaling(geom.XY(zoom, zoom)).Then(geom.Rotation(float32(trial % 3))).Then(geom.Translation(rand.In(box(30, 30, 4, 4)))))
		for i := range 20 * 20 {
			q := draw.QuadOf(img, box(1, 1, 1, 1), box(float32(i%20-10)*16, float32(i/20-10)*16, 16, 16))
			q.Filter = draw.Filter(trial % 2)
			l.Quad(q)
		}
		checkAgree(t, g, &l, image.Pt(70, 70), 1)
	}
}

func TestAtlasFollowsItsImages(t *testing.T) {
	if !onGPU(t) {
		return
	}
	rand := geom.NewRand(1)
	var g *gpu
	duringFrame(func() { g = newGPU() })
	images := make([]*draw.Image, 50)
	for i := range images {
		images[i] = draw.ImageOf(noise(&rand, 100+rand.IntN(200), 100+rand.IntN(200)))
	}
	target := draw.NewTarget(64, 32)
	var l draw.List
	show := func() {
		t.Helper()
		for i, img := range images {
			l.Quad(draw.QuadOf(img, box(0, 0, 32, 32), box(float32(i%8*32), float32(i/8*32), 32, 32)))
		}
		l.Image(target, xy(100, 224))
		checkAgree(t, g, &l, image.Pt(256, 256), 1)
		l.Reset()
	}
	l.Push()
	l.Target(target)
	l.Clear(0xff8000ff)
	l.Pop()
	show()

	images[0].Write(image.Pt(3, 5), noise(&rand, 9, 9))
	images[1].Replace(noise(&rand, 400, 50))
	images[2].Release()
	if show(); g.calls != 2 {
		t.Errorf("50 images and a target take %d draw calls, want 2", g.calls)
	}

	idle := func() {
		duringFrame(func() {
			for range idleFrames + 1 {
				g.textures.endFrame()
			}
		})
	}
	if idle(); len(g.textures.images) != 0 {
		t.Errorf("%d idle images are still on the GPU", len(g.textures.images))
	}
	show()

	for range 80 { // five pages' worth, if room did not come back
		img := draw.NewImage(1000, 1000)
		l.Image(img, xy(0, 0))
		paintBoth(g, &l, image.Pt(1, 1))
		l.Reset()
		img.Release()
	}
	l, target = draw.List{}, nil
	idle()
	runtime.GC()
	if idle(); len(g.textures.pages) != 1 || len(g.textures.idle) != 0 {
		t.Errorf("%d pages and %d forgotten targets are kept", len(g.textures.pages), len(g.textures.idle))
	}
}
