package save_test

import (
	"fmt"
	"log"
	"os"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
)

func quickSaves(s *app.Setup) func() {
	saves, outcomes := ecs.ResourceOf[save.Saves](s), input.CommandsOf[save.Outcome](s)
	store, restore := input.ActionOf(s, "save"), input.ActionOf(s, "load")
	return func() {
		if store.Pressed() {
			saves.SaveLater("quick")
		}
		if restore.Pressed() {
			saves.LoadLater("quick")
		}
		for _, o := range outcomes.All() {
			fmt.Printf("%+v\n", o)
		}
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "saves")
	check(err)
	defer os.RemoveAll(dir)
	a, err := shoal.New(shoal.Game{Title: "Caves"}, app.Config{})
	check(err)
	defer a.Close()
	ecs.ResourceOf[save.Saves](a.World()).Storage = save.Folder(dir)
	a.Add(app.Tick, "caves.saves", quickSaves)
	check(a.Use(input.Button("save", "F5"), input.Button("load", "F9")))

	keys := ecs.ResourceOf[input.Devices](a.World())
	for _, key := range []input.Control{input.KeyF5, input.KeyF9} {
		keys.SetButton(key, true)
		check(a.Play())
		check(a.Play())
	}
	// Output:
	// {Slot:quick Load:false Error:}
	// {Slot:quick Load:true Error:}
}

func ExampleOld() {
	type Tank struct{ Percent int }
	first, err := shoal.New(shoal.Game{Title: "Caves"}, app.Config{})
	check(err)
	defer first.Close()
	ecs.ResourceOf[Tank](first.World()).Percent = 50
	data, err := ecs.ResourceOf[save.Saves](first.World()).Encode()
	check(err)

	type Fuel struct{ Litres float32 }
	a, err := shoal.New(shoal.Game{Title: "Caves"}, app.Config{})
	check(err)
	defer a.Close()
	fuel := ecs.ResourceOf[Fuel](a.World())

	saves := ecs.ResourceOf[save.Saves](a.World())
	saves.Version = 2
	saves.Migrate = func(old *save.Old) error {
		if old.Version < 1 {
			old.Rename("Tank", "Fuel")
			old.RenameField("Fuel", "Percent", "Level")
		}
		if old.Version < 2 {
			save.Convert(old, "Fuel", func(f struct{ Level int }) Fuel {
				return Fuel{Litres: float32(f.Level) * 0.4}
			})
		}
		return nil
	}
	check(saves.Decode(data))
	fmt.Println(fuel.Litres)
	// Output: 20
}
