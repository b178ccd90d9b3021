package script_test

import (
	"fmt"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script"
)

type (
	Fuel    struct{ Litres float32 }
	Weather struct{ WindSpeed float32 }
	Docked  struct {
		Ship ecs.Entity
		Port string
	}
)

func ExamplePlugin() {
	files := fstest.MapFS{"main.lua": {Data: []byte(`
		shoal.on("start", function()
			shoal.resource("Weather").wind_speed = 12
			shoal.spawn { Fuel = 1 }:emit("Docked", { port = "Skye" })
		end)
		shoal.on("Docked", function(event)
			game.refuel(event.ship, 40)
			print(event.port, event.ship.Fuel.litres)
		end)`)}}

	setup := func(a *app.App) error {
		return a.Use(script.Plugin(script.Options{Expose: []script.Binding{
			script.Component[Fuel](),
			script.Resource[Weather](),
			script.Event[Docked](),
			script.Function("game.refuel(ship, litres)", "Fills a ship's tank.", func(ship ecs.Entity, litres float32) {
				ecs.StoreOf[Fuel](a.World()).Set(ship, Fuel{Litres: litres})
			}),
		}}))
	}

	a, err := shoal.New(shoal.Game{Files: files, Setup: setup}, app.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer a.Close()
	fmt.Println(a.Step(1), ecs.ReadResource[Weather](a.World()).WindSpeed)
	// Output:
	// Skye	40
	// <nil> 12
}
