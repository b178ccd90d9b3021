package save

import (
	"fmt"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/save/internal/savefile"
)

// maxBuiltIn is above the ids of what is built in, such as fonts, which have no names to find.
const maxBuiltIn = 256

// assets returns the app's store, or an empty one if it has none.
func (s *Saves) assets() *asset.Store {
	if w := s.app.World(); ecs.HasResource[asset.Store](w) {
		return ecs.ReadResource[asset.Store](w)
	}
	return asset.NewStore(nil)
}

// describeAsset returns what a save holds of an id. Any goroutine may call it.
func describeAsset(store *asset.Store, id asset.ID) savefile.Asset {
	if id < maxBuiltIn {
		return savefile.Asset{}
	}
	file, _ := store.Source(id)
	return savefile.Asset{Name: store.Name(id), File: file}
}

// findAssets tells the store the names of the assets that a save's values hold. It fails if
// one that had a file is no longer there. It returns the aliases that the saving game had
// made and this one has not yet, as in a scene that it has not entered.
func findAssets(store *asset.Store, saved []savefile.Asset, holders map[asset.ID]string) (aliases []savefile.Asset, err error) {
	isThere := func(name string) bool {
		file, inMemory := store.Source(store.ID(name))
		return file != "" || inMemory
	}
	var missing []string
	for _, a := range saved {
		holder, held := holders[asset.IDOf(a.Name)]
		switch {
		case !held || isThere(a.Name) || a.File == "":
		case isThere(a.File):
			a.File, _ = store.Source(store.ID(a.File)) // which may be an alias by now
			aliases = append(aliases, a)
		default:
			missing = append(missing, fmt.Sprintf("%.200q (in %.80s)", a.File, holder))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("the game lacks files that it needs: %s; if one has moved, make its old name an alias of the new, "+
			"with Store.Alias or shoal.assets", strings.Join(missing, ", "))
	}
	return aliases, nil
}
