package scene_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"runtime"
	"testing"
	"testing/fstest"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/scene"
)

// withFiles gives an app pictures of the given names, and a white screen.
func withFiles(names ...string) (fstest.MapFS, app.Plugin) {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 64, 64)))
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: data.Bytes()}
	}
	return files, func(a *app.App) error {
		ecs.Provide(a.World(), asset.NewStore(files))
		return a.Use(render.Plugin(render.Display{Width: 90, Height: 60, Background: draw.White}))
	}
}

// slow is a scene of two files, each of which loads when it gets a turn.
func slow(turns chan struct{}) app.Plugin {
	cache := func(store *asset.Store) *asset.Cache[int] {
		return asset.CacheOf(store, func(fs.FS, string) (int, error) { <-turns; return 1, nil })
	}
	return scene.Define("slow", scene.Scene{
		Assets: []scene.Assets{scene.Files(cache, "one", "two")},
		Enter:  func(w *ecs.World) error { spawn(w, "slow"); return nil },
	})
}

func (r *rig) red(x, y int) uint8 {
	picture, err := render.Screenshot(r.App)
	simtest.Must(r.t, err)
	return picture.RGBAAt(x, y).R
}

func TestTicksStandStillWhileASceneLoadsAndNoHashChanges(t *testing.T) {
	start := func(turns chan struct{}) (*rig, *[]uint64) {
		_, files := withFiles()
		r, hashes := newRig(t, files, simple("a"), slow(turns), scene.Start("a")), new([]uint64)
		event.Subscribe(r.Bus(), func(app.Ticked) { *hashes = append(*hashes, r.World().Hash()) })
		simtest.Must(t, r.Switch("slow"))
		return r, hashes
	}
	turns := make(chan struct{})
	r, hashes := start(turns)
	loading, clock := ecs.ReadResource[scene.Loading](r.World()), ecs.ReadResource[app.Clock](r.World())
	for range 100 {
		simtest.Must(t, r.Frame(time.Second/15))
	}
	turns <- struct{}{}
	for done := 0; done == 0; done, _ = loading.Progress() {
		simtest.Must(t, r.Frame(time.Second/15))
	}
	if done, total := loading.Progress(); done != 1 || total != 2 || clock.Tick != 19 {
		t.Errorf("%d of %d files are loaded at tick %d", done, total, clock.Tick)
	}
	if screen, filled, empty := r.red(5, 5), r.red(35, 30), r.red(55, 30); screen != 0 || filled != 255 || empty != 60 {
		t.Errorf("the screen is %d, and the bar %d and %d", screen, filled, empty)
	}
	close(turns)
	for len(*hashes) < 50 {
		simtest.Must(t, r.Frame(time.Second/15))
	}
	r.expect("slow")

	quick, want := start(turns)
	if quick.run(len(*hashes)); fmt.Sprint(*hashes) != fmt.Sprint(*want) {
		t.Error("the hashes depend on how long loading took")
	}
}

func TestTheFadeIsDrawn(t *testing.T) {
	_, files := withFiles()
	r := newRig(t, files, simple("a"), scene.Start("a"))
	if r.run(9, r.Switch("a")); r.red(1, 1)/2 != 63 && r.red(1, 1) != 128 {
		t.Errorf("half way, white is %d", r.red(1, 1))
	}
	if r.run(wholeFade); r.red(89, 59) != 255 {
		t.Errorf("afterwards, white is %d", r.red(89, 59))
	}
}

func showing(tag string, names ...string) app.Plugin {
	type picture struct {
		At     motion.Position
		Sprite render.Sprite
	}
	return scene.Define(tag, scene.Scene{Assets: []scene.Assets{scene.Files(render.Images, names...)}, Enter: func(w *ecs.World) error {
		for i := range 100 {
			e := ecs.BundleOf[picture](w).Spawn(picture{Sprite: render.Sprite{Image: asset.IDOf(names[i%len(names)])}})
			ecs.LabelsOf(w).Join(e, tag)
			ecs.TreeOf(w).Attach(spawn(w, tag), e)
		}
		return nil
	}})
}

func TestLeavingASceneReleasesTheAssetsThatTheNextDoesNotShare(t *testing.T) {
	_, files := withFiles("a.png", "b.png", "both.png")
	r := newRig(t, files, showing("a", "a.png", "both.png"), showing("b", "both.png", "b.png"), scene.Start("a"))
	store, released := ecs.ResourceOf[asset.Store](r.World()), 0
	render.Images(store).OnRelease(func(*draw.Image) { released++ })
	var inA ecs.Snapshot
	r.World().Snapshot(&inA)
	if r.run(wholeFade, r.Switch("b")); store.Len() != 2 || released != 1 {
		t.Errorf("%d assets are loaded, and %d were released", store.Len(), released)
	}
	r.World().Restore(&inA)
	if r.run(1); r.red(1, 1) != 0 || r.state.Current() != "a" || released != 2 {
		t.Errorf("back in scene %q, %d assets have been released", r.state.Current(), released)
	}
}

func TestAMissingAssetFailsTheChangeUntilItIsThere(t *testing.T) {
	fsys, files := withFiles("a.png")
	r := newRig(t, files, showing("a", "a.png"), showing("b", "b.png"), scene.Start("a"))
	simtest.Must(t, r.Switch("b"))
	if fails(t, r.Step(wholeFade), `loading scene "b": b.png`); r.state.Current() != "a" {
		t.Error("the old scene was lost")
	}
	fsys["b.png"] = fsys["a.png"]
	if r.run(1); r.state.Current() != "b" {
		t.Error("the scene was not tried again")
	}
}

func TestAThousandChangesLeaveMemoryFlat(t *testing.T) {
	testtool.Long(t)
	_, files := withFiles("a.png", "b.png", "pause.png")
	r := newRig(t, files, showing("0", "a.png"), showing("1", "b.png"), showing("pause", "pause.png"), scene.Start("0"))
	heapAfter := func(changes int) int64 {
		for i := range changes {
			r.run(4, r.Request(scene.Request{Op: scene.Switch, Scene: fmt.Sprint(i % 2), Fade: 0.01}))
			r.run(1, r.Push("pause"))
			simtest.Must(t, r.Frame(time.Second/60))
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, goroutines := heapAfter(50), runtime.NumGoroutine()
	// A leak shows in every thousand. Go's own threads and caches grow only now and then.
	grown := heapAfter(1000) - before
	for tries := 1; tries < 3 && grown > 16<<10; tries++ {
		before += grown
		grown = heapAfter(1000) - before
	}
	if grown > 16<<10 || runtime.NumGoroutine() > goroutines+1 || r.World().Len() != 400 {
		t.Errorf("the heap grew by %d bytes, and there are %d entities and %d goroutines", grown, r.World().Len(), runtime.NumGoroutine())
	}
}
