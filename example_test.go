package shoal_test

import (
	"flag"
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
)

type fish struct {
	At  motion.Position
	Vel motion.Velocity
}

// This game takes --count beside the run flags.
func ExampleMain() {
	flags := new(flag.FlagSet)
	count := flags.Int("count", 100, "start with `N` fish")
	shoal.Main(shoal.Game{Title: "Pond", Flags: flags, Setup: func(a *app.App) error {
		for range *count {
			ecs.BundleOf[fish](a.World()).Spawn(fish{})
		}
		return nil
	}})
}

func ExampleNew() {
	a, err := shoal.New(shoal.Game{TickRate: 4}, app.Config{})
	if err != nil {
		panic(err)
	}
	defer a.Close()
	e := ecs.BundleOf[fish](a.World()).Spawn(fish{Vel: motion.Velocity{X: 10}})
	for range 2 {
		if err := a.Play(); err != nil {
			panic(err)
		}
	}
	fmt.Println(ecs.ReaderOf[motion.Position](a.World()).Get(e).X)
	// Output: 5
}
