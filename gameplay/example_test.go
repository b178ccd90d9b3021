package gameplay_test

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/motion"
)

func ExampleTweens() {
	a := app.New(app.Config{})
	defer a.Close()
	hop := gameplay.Tweens{Steps: []gameplay.Tween{
		{Field: "Position.X", To: 64, Seconds: 1},
		{Field: "Position.Y", To: -20, Seconds: 0.5, Ease: "out_quad", Return: true, Together: true},
		{Field: "Position.X", To: 0, Seconds: 1, Delay: 0.5},
	}}
	type frog struct {
		At  motion.Position
		Hop gameplay.Tweens
	}
	e := ecs.BundleOf[frog](a.World()).Spawn(frog{Hop: hop})
	if err := a.Use(gameplay.TweenPlugin); err != nil {
		panic(err)
	}
	if err := a.Step(30); err != nil {
		panic(err)
	}
	fmt.Println(*ecs.ReaderOf[motion.Position](a.World()).Get(e))
	// Output: {32 -20}
}
