package save_test

import (
	"fmt"
	"log"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

func ExampleSettings() {
	type Options struct{ MusicVolume float32 }
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(save.Plugin); err != nil {
		panic(err)
	}
	ecs.ResourceOf[save.Saves](a.World()).Storage = save.Nowhere()
	settings := save.SettingsOf(a.World())

	options := Options{MusicVolume: 1} // the defaults
	if _, err := settings.Read("options", &options); err != nil {
		log.Print(err)
	}
	options.MusicVolume = 0.5
	fmt.Println(settings.Write("options", options))
	// Output: <nil>
}
