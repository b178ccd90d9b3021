package save_test

import (
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save"
)

type Looks struct{ ByMood map[string][]asset.ID }

func withFiles(t *testing.T, names ...string) (*app.App, *save.Saves, *asset.Store) {
	files := fstest.MapFS{}
	for _, name := range names {
		files[name] = new(fstest.MapFile)
	}
	a, saves := bare(t, 1)
	store := asset.NewStore(files)
	ecs.Provide(a.World(), store)
	return a, saves, store
}

func saveLooking(t *testing.T, a *app.App, saves *save.Saves, ids ...asset.ID) []byte {
	ecs.StoreOf[Looks](a.World()).Set(ecs.BundleOf[thing](a.World()).Spawn(thing{}), Looks{map[string][]asset.ID{"calm": ids}})
	return encoded(t, saves)
}

func TestASaveWhoseFileHasMovedIsRefusedUntilAnAliasMendsIt(t *testing.T) {
	a, saves, _ := withFiles(t, "ant.png", "bee.png")
	data := saveLooking(t, a, saves, asset.IDOf("ant.png"), asset.IDOf("bee.png"))
	for _, used := range []bool{true, false} {
		a, saves, store := withFiles(t, "art/ant.png", "bee.png")
		if used {
			ecs.Register[Looks](a.World())
		}
		must(t, a.Start())
		before := a.World().Hash()
		wantError(t, saves.Decode(data), `: "ant.png" (in Looks);`, "alias")
		if a.World().Hash() != before {
			t.Error("the world changed")
		}
		store.Alias("ant.png", "art/ant.png")
		must(t, saves.Decode(data))
	}
}

func TestAFileThatNothingLoadedNeedsMayGo(t *testing.T) {
	a, saves, store := withFiles(t, "ant.png")
	data := saveLooking(t, a, saves, store.ID("ant.png"), store.ID("never there.png"))
	_, saves, _ = withFiles(t)
	saves.Version = 1
	saves.Migrate = func(old *save.Old) error { old.Drop("Looks"); return nil }
	must(t, saves.Decode(data))

	_, saves, store = withFiles(t, "ant.png")
	must(t, saves.Decode(data))
	if name := store.Name(asset.IDOf("never there.png")); name == "" {
		t.Error("the store did not learn the name")
	}
}

func TestAnAliasMadeInPlayComesBackWithTheSave(t *testing.T) {
	a, saves, store := withFiles(t, "art/tank.png")
	data := saveLooking(t, a, saves, store.Alias("tank", "art/tank.png"))
	_, saves, store = withFiles(t, "art/tank.png")
	must(t, saves.Decode(data))
	if file, _ := store.Source(asset.IDOf("tank")); file != "art/tank.png" {
		t.Errorf("the alias leads to %q", file)
	}
}
