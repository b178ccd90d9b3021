package script

import (
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/tilemap"
)

// mapPlace is where a level of an LDtk project, or a map of a Tiled world, lies.
type mapPlace struct {
	Name                string
	Map                 string // The name to give to shoal.map.spawn.
	X, Y, Width, Height float32
	World               string // The world of an LDtk project that has it.
	Depth               int    // Its storey in that.
}

func (p *program) worldAPI() []bind.Func {
	return []bind.Func{
		def("shoal.map.levels(world)", bind.Always, "Lists the levels of an LDtk project, or the maps of a Tiled world, with their places.", p.listLevels),
		def("shoal.map.spawn_world(world, options?)", bind.Ticking,
			"Is shoal.map.spawn for each level of an LDtk project, or each map of a Tiled world, at its place. It returns\n"+
				"a list of their entities. Of an LDtk project it takes the levels in the world and at the depth of the first.", p.spawnWorld),
	}
}

func (p *program) layout(name string) (*tilemap.Layout, error) {
	if _, declared := p.declared[name]; !declared && !p.files.exists(wholeFile(name)) {
		return nil, p.noFile(wholeFile(name))
	}
	return tilemap.Layouts(p.files.store).Load(name)
}

func (p *program) listLevels(name string) ([]mapPlace, error) {
	layout, err := p.layout(name)
	if err != nil {
		return nil, err
	}
	places := make([]mapPlace, len(layout.Places))
	for i, place := range layout.Places {
		x, y, width, height := xywh(place.Bounds)
		places[i] = mapPlace{place.Name, place.Map, x, y, width, height, place.World, place.Depth}
	}
	p.VM.Charge(len(places))
	return places, nil
}

func (p *program) spawnWorld(name string, o mapOptions) ([]ecs.Entity, error) {
	layout, err := p.layout(name)
	if err != nil {
		return nil, err
	}
	places := layout.SideBySide()
	for _, place := range places { // so that a bad file leaves no half of a world
		if _, err := tilemap.Maps(p.files.store).Load(place.Map); err != nil {
			return nil, err
		}
	}
	origin := o.At
	spawned := make([]ecs.Entity, len(places))
	for i, place := range places {
		o.At = origin.Add(place.Bounds.Min)
		spawned[i], err = p.placeMap(o, func(options tilemap.SpawnOptions) (tilemap.Level, error) {
			return tilemap.Spawn(p.world, place.Map, options)
		})
		if err != nil {
			return nil, err
		}
	}
	return spawned, nil
}
