package inspector_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/inspector"
	"github.com/shoal/shoal/spatial"
)

func ExampleOutlines() {
	var walls spatial.BVH[int]
	setup := func(a *app.App) error {
		return a.Use(inspector.Outlines("Walls", func(*app.Setup) func([]geom.Rect, geom.Rect) []geom.Rect {
			return walls.AppendNodes
		}))
	}
	a, err := shoal.New(shoal.Game{Setup: setup}, app.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	fmt.Println(a.Draw())
	// Output: <nil>
}

// A game that ships without the inspector removes its systems.
func Example_remove() {
	setup := func(a *app.App) error { return a.Remove(inspector.Name) }
	a, err := shoal.New(shoal.Game{Setup: setup}, app.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer a.Close()
	fmt.Println(a.Has(inspector.Name))
	// Output: false
}
