package tilemap

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/tiled"
)

// A map that has no file is state: its Instance holds it as a blueprint, the result of
// tiled.Encode. That is a string, so snapshots share it and saves keep it.

// errNoSource is the fault of an Instance that no Spawn made, such as a client's before the
// server has described it.
var errNoSource = errors.New("the entity has no map")

// mapOf returns the map of an instance, without its edits.
func (ls *Levels) mapOf(in *Instance) (*Map, error) {
	switch {
	case in.source == 0:
		return nil, errNoSource
	case in.blueprint == "":
		return ls.maps.Get(in.source)
	case in.made != nil:
		return in.made, nil
	}
	return decodeMap(ls.assets, []byte(in.blueprint))
}

func decodeMap(assets *asset.Store, data []byte) (*Map, error) {
	source, err := tiled.Decode(aliasedFiles{assets}, data)
	if err != nil {
		return nil, err
	}
	return NewMap(source), nil
}

// keepMade makes the maps that ticks Put part of the world's state, spawned or not.
func keepMade(assets *asset.Store) {
	Maps(assets).Keep(asset.Codec[*Map]{
		Kind:   "map",
		Encode: func(m *Map) ([]byte, error) { return tiled.Encode(assets.FS(), m.Source) },
		Decode: func(data []byte) (*Map, error) { return decodeMap(assets, data) },
	})
}

// hold makes a map that has no file the instance's own.
func (in *Instance) hold(assets *asset.Store, m *Map) error {
	data, err := tiled.Encode(assets.FS(), m.Source)
	if err != nil {
		return err
	}
	in.blueprint = string(data)
	in.made = m
	in.images = imagesOf(assets, m.Source)
	return nil
}

// imagesOf returns the ids of a map's images, sorted.
func imagesOf(assets *asset.Store, m *tiled.Map) (ids []asset.ID) {
	seen := map[*tiled.Image]bool{nil: true}
	add := func(img *tiled.Image) {
		if !seen[img] {
			seen[img] = true
			ids = append(ids, assets.ID(img.Path))
		}
	}
	for _, s := range m.Tilesets {
		add(s.Image)
		for _, t := range s.Tiles {
			add(t.Image)
		}
	}
	for _, l := range m.Layers {
		add(l.Image)
	}
	slices.Sort(ids)
	return ids
}

// aliasedFiles are a store's files, in which one that has moved is found by its alias.
type aliasedFiles struct{ store *asset.Store }

func (a aliasedFiles) Open(name string) (fs.File, error) {
	f, err := asset.Open(a.store.FS(), name)
	if errors.Is(err, fs.ErrNotExist) {
		if moved, _ := a.store.Source(asset.IDOf(name)); moved != "" {
			return asset.Open(a.store.FS(), moved)
		}
	}
	return f, err
}

// putWatcher notices when Put replaces a map that is in the world. It is a resource outside
// the simulation.
type putWatcher struct {
	// seen is the store's version when the world last took in what was Put.
	seen uint64
}

// follow gives an instance the map that was Put under its name since the watcher last looked.
func (p *putWatcher) follow(ls *Levels, in *Instance) error {
	if ls.maps.PutAt(in.source) <= p.seen {
		return nil
	}
	m, err := ls.maps.Get(in.source)
	if err != nil || m == in.made {
		return err
	}
	before := in.blueprint
	err = in.hold(ls.assets, m)
	in.renewing = in.renewing || in.blueprint != before
	return err
}
