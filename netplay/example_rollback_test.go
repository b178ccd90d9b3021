package netplay_test

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
)

// Rope is how far a tug of war has gone.
type Rope struct{ Pulls [2]int }

func tugOfWar(a *app.App) error {
	a.Add(app.Tick, "tug", func(s *app.Setup) func() {
		rope, pull := ecs.ResourceOf[Rope](s), input.ActionOf(s, "pull")
		return func() {
			for player := range rope.Pulls {
				if pull.For(player).Pressed() {
					rope.Pulls[player]++
				}
			}
		}
	})
	return a.Use(input.Button("pull", "Space"), netplay.Plugin(netplay.Options{Game: "tug 1", Mode: netplay.Rollback}))
}

func ExampleConnector() {
	must := func(err error) {
		if err != nil {
			panic(err)
		}
	}
	host, guest := app.New(app.Config{}), app.New(app.Config{})
	defer host.Close()
	defer guest.Close()
	must(host.Use(tugOfWar))
	must(guest.Use(tugOfWar))

	var hub netplay.Loopback
	netplay.ConnectorOf(host.World()).HostBy(&hub, netplay.ServeOptions{})
	netplay.ConnectorOf(guest.World()).JoinBy(hub.Dial, netplay.JoinOptions{Name: "Wren"})
	for frame := range 60 {
		ecs.ResourceOf[input.Devices](guest.World()).SetButton(input.KeySpace, frame == 30 || frame == 40)
		must(host.Play())
		must(guest.Play())
	}
	fmt.Println(ecs.ReadResource[Rope](host.World()).Pulls, ecs.ReadResource[Rope](guest.World()).Pulls)
	// Output: [0 2] [0 2]
}
