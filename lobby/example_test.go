package lobby_test

import (
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/lobby"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/ui"
)

func menu(s *app.Setup) func() {
	c, rooms := ui.ContextOf(s), lobby.Of(s)
	return func() {
		if rooms.State() == lobby.Idle {
			c.Menu("Duel", func() {
				if c.Button("Quick match") {
					rooms.Quick(lobby.Options{Size: 2, Properties: map[string]string{"mode": "classic"}})
				}
			})
		}
	}
}

func Example() {
	setUp := func(a *app.App) error {
		a.Add(app.Frame, "menu", menu)
		return a.Use(netplay.Plugin(netplay.Options{Game: "duel 1", Players: 2}), lobby.Plugin(lobby.Settings{}))
	}
	a, err := shoal.New(shoal.Game{Setup: setUp}, app.Config{})
	if err != nil {
		panic(err)
	}
	defer a.Close()

	rooms := lobby.Of(a.World())
	rooms.Open(lobby.Options{})
	fmt.Println(a.Play(), rooms.State())
	fmt.Println(rooms.Failure())
	// Output:
	// <nil> idle
	// no server has been named: start the game with --lobby ws://HOST:PORT
}
