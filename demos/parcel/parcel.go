// Package parcel is a delivery game for one to eight couriers, alone or over a
// network. They fetch parcels from the depot, and run or throw them to the houses of
// their colours, through traffic and geese.
//
// The rules run on the server. Only walking is predicted, and a client works out
// all that it shows from the replicated state and a few kinds of message.
package parcel

import (
	"cmp"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay"
)

// DefaultCount is how many deliveries for each player win a round.
const DefaultCount = 15

// Game returns the game. The options' count is how many deliveries for each player win.
func Game(options demos.Options) shoal.Game {
	setUp := func(a *app.App) error {
		err := a.Use(
			input.Button("dash", "Space PadSouth SecondTouch"),
			input.Button("toss", "E Enter PadWest"),
			input.Button("pause", "Escape P PadStart", input.PerFrame()),
			input.Button("quit", "Q", input.PerFrame()),
			netplay.Plugin(netplay.Options{Game: "parcel 1", Players: 8}),
			netplay.Resource[round](),
			netplay.Component[courier](),
			netplay.Component[legs](netplay.OwnerOnly()),
			netplay.Component[parcel](),
			netplay.Component[car](),
			netplay.Component[goose](),
			netplay.Message[delivered](),
			netplay.Message[bumped](),
			netplay.Message[lifted](),
			netplay.Message[ended](),
		)
		if err != nil {
			return err
		}
		buildTown(a.World(), cmp.Or(options.Count, DefaultCount))
		a.Add(app.PreTick, "parcel.hire", hire, netplay.OnServer(), app.After(netplay.Admit))
		a.Add(app.Tick, "parcel.walk", walk, netplay.Predicted())
		a.Add(app.Tick, "parcel.drive", drive, netplay.OnServer())
		a.Add(app.Tick, "parcel.waddle", waddle, netplay.OnServer())
		a.Add(app.PostTick, "parcel.judge", judge, netplay.OnServer())
		a.Add(app.PostTick, "parcel.effects", effects, netplay.OnClient())
		a.Add(app.Draw, "parcel.town", drawTown)
		a.Add(app.Draw, "parcel.cast", drawCast)
		return a.Use(sounds, hud)
	}
	return shoal.Game{Title: "Parcel", Width: width, Height: height, Setup: setUp}
}
