package netplay

import (
	"bytes"
	"image"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/render"
)

type wardrobe struct{ Outfits []struct{ Sheet asset.ID } }

func TestAssetsMadeInATickReachTheClientsThatAreToldOfThem(t *testing.T) {
	var inTick func(*asset.Store)
	game := func(a *app.App) error {
		store := asset.NewStore(nil)
		ecs.Provide(a.World(), store)
		a.Add(app.Tick, "make", func(s *app.Setup) func() {
			s.World()
			return func() {
				if inTick != nil {
					inTick(store)
					inTick = nil
				}
			}
		}, OnServer())
		return a.Use(render.Plugin(render.Display{}), Resource[wardrobe]())
	}
	paint := func(store *asset.Store, name string, side int, shade byte) asset.ID {
		pixels := &image.RGBA{Pix: bytes.Repeat([]byte{shade}, 4*side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side)}
		return render.Images(store).Put(name, draw.ImageOf(pixels))
	}
	shadeOf := func(c *node, name string) int {
		img, err := render.Images(ecs.ResourceOf[asset.Store](c.w)).Load(name)
		if err != nil {
			return -1
		}
		return int(img.Pixels().Pix[0])
	}
	r := newRig(t, Options{}, game)
	early := r.join(JoinOptions{})
	r.run(20)

	// The image takes several pieces, and only its sheet is named.
	inTick = func(store *asset.Store) {
		paint(store, "hidden card", 2, 9)
		sheet, err := render.AddGrid(store, "walk", render.Grid{Image: paint(store, "coat", 600, 1), Width: 100, Height: 100})
		must(t, err)
		ecs.ResourceOf[wardrobe](r.server.w).Outfits = []struct{ Sheet asset.ID }{{sheet}}
	}
	for range 40 {
		r.run(1)
		if len(ecs.ReadResource[wardrobe](early.w).Outfits) > 0 && shadeOf(early, "coat") != 1 {
			t.Fatal("the id came before the image")
		}
	}
	r.mustAgree()
	_, err := render.Sheets(ecs.ResourceOf[asset.Store](early.w)).Load("walk")
	must(t, err)

	inTick = func(store *asset.Store) { paint(store, "coat", 600, 2) }
	late := r.join(JoinOptions{})
	r.run(80)
	for _, c := range []*node{early, late} {
		if shadeOf(c, "coat") != 2 || shadeOf(c, "hidden card") != -1 || r.server.Dropped > 0 {
			t.Errorf("a client has a coat of shade %d, and a card of %d", shadeOf(c, "coat"), shadeOf(c, "hidden card"))
		}
	}

	inTick = func(store *asset.Store) { store.Release(asset.IDOf("coat")) }
	r.run(10)
	if shadeOf(early, "coat") != -1 {
		t.Error("a client keeps an image that the server has released")
	}
}
