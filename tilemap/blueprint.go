package tilemap

import (
	"errors"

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
	source, err := tiled.Decode(assets.FS(), data)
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
	return nil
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
