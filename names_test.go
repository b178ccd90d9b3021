package shoal_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/backstage"
	"github.com/shoal/shoal/internal/parts"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script"
)

// takenNames lists the names that all of the engine's plugins use in a world.
func takenNames(t *testing.T) (names []string) {
	a, err := shoal.New(shoal.Game{
		Files: fstest.MapFS{"main.lua": {}},
		Setup: func(a *app.App) error {
			return a.Use(netplay.Plugin(netplay.Options{}), script.Plugin(script.Options{}))
		},
	}, app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if err := a.Play(); err != nil {
		t.Fatal(err)
	}
	for kind, lists := range ecs.ReadResource[backstage.World](a.World()).Disassemble().Lists {
		for _, list := range lists {
			names = append(names, parts.Kind(kind).String()+" "+list.Name)
		}
	}
	for _, s := range a.AppendSystems(nil) {
		names = append(names, "system "+s.Name)
	}
	for _, action := range ecs.ReadResource[input.Map](a.World()).Actions() {
		names = append(names, "action "+action)
	}
	return names
}

// Two of a kind cannot share a name. So a name that the engine newly took could be
// one that a game has, and one that it gave up could be in a save.
func TestTheEngineTakesNoNewNameWithoutADot(t *testing.T) {
	file, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	released, taken := strings.Split(strings.TrimSpace(string(file)), "\n"), takenNames(t)
	for _, name := range taken {
		if !strings.Contains(name, ".") && !slices.Contains(released, name) {
			t.Errorf("%s may clash with a game's own: name it package.name", name)
		}
	}
	for _, name := range released {
		if !slices.Contains(taken, name) {
			t.Errorf("%s is gone, but games and saves use it", name)
		}
	}
}
