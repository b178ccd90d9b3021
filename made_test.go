package shoal_test

import (
	"errors"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
)

// putAssets puts an image, a sheet and a sound whose sizes tell when they were made.
func putAssets(store *asset.Store, size int) error {
	pixels := image.NewRGBA(image.Rect(0, 0, size, 1))
	pixels.Set(0, 0, color.RGBA{R: uint8(size), A: 255})
	id := render.Images(store).Put("crest", draw.ImageOf(pixels))
	audio.Sounds(store).Put("cry", audio.NewSound(1000, make([]float32, 1000*size)))
	_, err := render.AddGrid(store, "waving", render.Grid{Image: id, Width: 1, Height: 1, Clips: []render.GridClip{{Name: string(rune('a' + size))}}})
	return err
}

func TestAssetsThatATickMakesAreSavedAndRewound(t *testing.T) {
	start := func() *app.App {
		a, err := shoal.New(shoal.Game{Files: fstest.MapFS{}, Setup: func(a *app.App) error {
			a.Add(app.Tick, "test.make", func(s *app.Setup) func() {
				store, clock := ecs.ResourceOf[asset.Store](s), ecs.ReadResource[app.Clock](s)
				return func() { s.Fail(putAssets(store, 2+int(clock.Tick))) }
			})
			return putAssets(ecs.ResourceOf[asset.Store](a.World()), 1)
		}}, app.Config{Seed: 1, Workers: 1})
		simtest.Must(t, err)
		t.Cleanup(a.Close)
		return a
	}
	mustHave := func(a *app.App, size int) {
		t.Helper()
		store := ecs.ResourceOf[asset.Store](a.World())
		img, err := render.Images(store).Load("crest")
		simtest.Must(t, err)
		sound, err := audio.Sounds(store).Load("cry")
		simtest.Must(t, err)
		sheet, err := render.Sheets(store).Load("waving")
		simtest.Must(t, err)
		if int(img.Pixels().Pix[0]) != size || int(sound.Seconds()) != size || !slices.Equal(sheet.Clips(), []string{string(rune('a' + size))}) {
			t.Fatalf("got pixels %v, %v seconds and clips %v, want those of size %d", img.Pixels().Pix, sound.Seconds(), sheet.Clips(), size)
		}
	}

	a, b := start(), start()
	var before, after ecs.Snapshot
	a.World().Snapshot(&before)
	simtest.Must(t, a.Step(2))
	a.World().Snapshot(&after)
	data, err := ecs.ResourceOf[save.Saves](a.World()).Encode()
	simtest.Must(t, err)
	simtest.Must(t, ecs.ResourceOf[save.Saves](b.World()).Decode(data))
	mustHave(b, 3)
	if a.World().Hash() != b.World().Hash() {
		t.Error("the loaded game has another hash")
	}
	simtest.Must(t, a.Step(2))
	mustHave(a, 5)
	a.World().Restore(&after)
	mustHave(a, 3)
	a.World().Restore(&before)
	mustHave(a, 1)
}

// makeOnce returns a game whose first tick has called put.
func makeOnce(t *testing.T, put func(*asset.Store)) *app.App {
	a, err := shoal.New(shoal.Game{Files: fstest.MapFS{}, Setup: func(a *app.App) error {
		a.Add(app.Tick, "test.make", func(s *app.Setup) func() {
			store := ecs.ResourceOf[asset.Store](s)
			return func() { put(store) }
		})
		return nil
	}}, app.Config{Seed: 1, Workers: 1})
	simtest.Must(t, err)
	t.Cleanup(a.Close)
	simtest.Must(t, a.Step(1))
	return a
}

func TestTheHashCoversWhatAMadeAssetHolds(t *testing.T) {
	hashOf := func(size int) uint64 {
		return makeOnce(t, func(store *asset.Store) { simtest.Must(t, putAssets(store, size)) }).World().Hash()
	}
	if first := hashOf(2); first != hashOf(2) || first == hashOf(3) {
		t.Error("the hash does not follow the assets")
	}
}

func TestASaveFailsIfAMadeAssetCannotBeEncoded(t *testing.T) {
	errSoggy := errors.New("it is soggy")
	a := makeOnce(t, func(store *asset.Store) {
		notes := asset.CacheOf[string](store, nil)
		notes.Keep(asset.Codec[string]{Kind: "note", Encode: func(string) ([]byte, error) { return nil, errSoggy }})
		notes.Put("diary", "Monday")
	})
	if _, err := ecs.ResourceOf[save.Saves](a.World()).Encode(); !errors.Is(err, errSoggy) || !strings.Contains(err.Error(), "diary") {
		t.Errorf("got %v", err)
	}
}

func TestABehaviourTreeThatATickDefinesIsSavedAndRewound(t *testing.T) {
	start := func() (*app.App, *save.Saves) {
		a, err := shoal.New(shoal.Game{Files: fstest.MapFS{}, Setup: func(a *app.App) error {
			a.Add(app.Tick, "test.learn", func(s *app.Setup) func() {
				clock := ecs.ReadResource[app.Clock](s.World())
				return func() {
					if clock.Tick == 3 {
						s.Fail(a.Use(behavior.Define("boss", behavior.Not(behavior.Chance(0)))))
					}
				}
			})
			ecs.BundleOf[struct{ behavior.Agent }](a.World()).Spawn(struct{ behavior.Agent }{behavior.Agent{Tree: "boss"}})
			return a.Use(behavior.Define("boss", behavior.Chance(0)))
		}}, app.Config{Workers: 1})
		simtest.Must(t, err)
		t.Cleanup(a.Close)
		return a, ecs.ResourceOf[save.Saves](a.World())
	}
	mustGive := func(a *app.App, want behavior.Status) {
		t.Helper()
		simtest.Must(t, a.Step(1))
		for n := range ecs.NodesOf[struct{ Agent *behavior.Agent }](a.World()).All() {
			if n.Agent.Status != want {
				t.Errorf("the tree gave %v, not %v", n.Agent.Status, want)
			}
		}
	}
	a, saves := start()
	early, err := saves.Encode()
	simtest.Must(t, err)
	simtest.Must(t, a.Step(6))
	late, err := saves.Encode()
	simtest.Must(t, err)
	simtest.Must(t, saves.Decode(early))
	mustGive(a, behavior.Failure)

	b, saves := start()
	simtest.Must(t, saves.Decode(late))
	mustGive(b, behavior.Success)
}
