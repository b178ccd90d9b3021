package render_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
)

func ExampleAnimation() {
	a := app.New(app.Config{})
	defer a.Close()
	store := asset.NewStore(sheetFiles())
	ecs.Provide(a.World(), store)
	if err := a.Use(render.Plugin(render.Display{})); err != nil {
		log.Fatal(err)
	}

	type hero struct {
		At        motion.Position
		Sprite    render.Sprite
		Animation render.Animation
	}
	walk := render.Animation{Sheet: store.ID("art/a.json"), Clip: "walk", Once: true}
	ecs.BundleOf[hero](a.World()).Spawn(hero{Animation: walk})

	a.Add(app.Tick, "game.vanish", func(s *app.Setup) func() {
		finished := ecs.ReceiverOf[render.AnimationFinished](s)
		return func() {
			for _, event := range finished.Read() {
				fmt.Println(event.Clip, "has ended")
				s.Despawn(event.Entity)
			}
		}
	})
	if err := a.Step(60); err != nil {
		log.Fatal(err)
	}
	// Output: walk has ended
}
