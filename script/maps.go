package script

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

type mapOptions struct {
	bind.ByName
	// Where the map's top left corner goes.
	At geom.Vec2
	// The collision layers of its solid tiles.
	Layer, Mask collision.Layers
	// A function for each object of a class.
	Classes map[string]bind.LuaFunction `lua:"table<string, fun(e: shoal.Entity, object: shoal.MapObject)>"`
}

// mapObject is an object of a map, as the function for its class gets it.
type mapObject struct {
	Name, Class         string
	X, Y, Width, Height float32 // of its box, in the world
	Points              []geom.Vec2
	Layer               int16
	Properties          bind.LuaTable
}

func (p *program) mapAPI() []bind.Func {
	return append([]bind.Func{
		def("shoal.map.spawn(map, options?)", bind.Ticking,
			"Puts a map in the world, and returns its entity. An object with a class becomes a child: a copy of the prefab\n"+
				"of that name, with its properties in its state. Then the function for its class is called, if there is one.", p.spawnMap),
		def("shoal.map.make(grid, options?)", bind.Ticking,
			"Is shoal.map.spawn for a map that is described here and now, such as a generated one.\n"+
				"The map is saved, rewound and sent to clients.", p.makeMap),
		def("shoal.map.bounds(map)", bind.Always, "Returns the x, y, width and height of a map.",
			in1out4(func(m level) (x, y, width, height float32) { return xywh(m.Bounds()) })),
		def("shoal.map.cell_at(map, x, y)", bind.Always, "Returns the column and row that hold a point. They count from 0, as in the editor.",
			in3out2(func(m level, x, y float32) (int, int) { return m.CellAt(geom.XY(x, y)) })),
		def("shoal.map.cell(map, column, row)", bind.Always, "Returns the x, y, width and height of a cell.",
			in3out4(func(m level, column, row int) (x, y, width, height float32) { return xywh(m.Cell(column, row)) })),
		def("shoal.map.solid_at(map, x, y)", bind.Always, "Reports whether a point is inside the map's colliders.",
			in3out1(func(m level, x, y float32) bool { return m.SolidAt(geom.XY(x, y)) })),
		def("shoal.map.tile(map, layer, column, row)", bind.Always, "Returns the number of the tile in a cell of a layer, or 0.\n"+
			`A map that is written as text has the layer "tiles".`, in4out2(tileAt)),
		def("shoal.map.set_tile(map, layer, column, row, tile)", bind.Ticking, "Puts a tile in a cell, or with 0 empties it.",
			in5out1(func(m level, layer string, column, row int, tile tiled.GID) error {
				return m.SetTile(layer, column, row, tile)
			})),
		def("shoal.map.paint(map, layer, column, row, terrain?)", bind.Ticking,
			"Gives a cell a terrain, or with none empties it, and fits its tile and those around to each other.",
			in5out1(func(m level, layer string, column, row int, terrain string) error {
				return m.Paint(layer, terrain, image.Pt(column, row))
			})),
		def("shoal.map.terrain(map, layer, column, row)", bind.Always, `Returns the name of the terrain in a cell, or "".`,
			in4out2(func(m level, layer string, column, row int) (string, error) {
				_, err := tileAt(m, layer, column, row)
				return m.Terrain(layer, column, row), err
			})),
		def("shoal.map.properties(map)", bind.Always, "Returns the custom properties of a map.",
			func(m level) bind.LuaTable {
				return p.properties(m.Map.Source.Properties, references{origin: m.Bounds().Min})
			}),
	}, p.worldAPI()...)
}

// level is a map's entity, as an argument.
type level struct{ tilemap.Level }

func (p *program) readLevel(v vm.Value, dst *level) error {
	e, err := p.Living(v)
	if err != nil {
		return err
	}
	var ok bool
	dst.Level, ok = p.levels.Get(e.Entity)
	if !ok {
		return fmt.Errorf("entity %v is not a map", e.Entity)
	}
	return nil
}

func tileAt(m level, layer string, column, row int) (tiled.GID, error) {
	if tile := m.Tile(layer, column, row); tile != 0 {
		return tile, nil
	}
	layers := m.Map.Source.Layers
	if slices.ContainsFunc(layers, func(l *tiled.Layer) bool { return l.Kind == tiled.TileLayer && l.Name == layer }) {
		return 0, nil
	}
	var names []string
	for _, l := range layers {
		if l.Kind == tiled.TileLayer {
			names = append(names, l.Name)
		}
	}
	return 0, unknown("tile layer", layer, names)
}

func (p *program) spawnMap(name string, o mapOptions) (ecs.Entity, error) {
	if _, err := p.assetID(name); err != nil {
		return ecs.Entity{}, err
	}
	return p.placeMap(o, func(options tilemap.SpawnOptions) (tilemap.Level, error) {
		return tilemap.Spawn(p.world, name, options)
	})
}

func (p *program) makeMap(described textMap, o mapOptions) (ecs.Entity, error) {
	grid, err := p.gridOf(described)
	if err != nil {
		return ecs.Entity{}, err
	}
	for _, row := range grid.Tiles {
		p.VM.Charge(len(row))
	}
	return p.placeMap(o, func(options tilemap.SpawnOptions) (tilemap.Level, error) { return tilemap.Make(p.world, grid, options) })
}

// placeMap calls spawn, and then finishes the map's objects.
func (p *program) placeMap(o mapOptions, spawn func(tilemap.SpawnOptions) (tilemap.Level, error)) (ecs.Entity, error) {
	var objects []tilemap.Object
	options := tilemap.SpawnOptions{At: o.At, Layer: o.Layer, Mask: o.Mask, Classes: map[string]func(tilemap.Object) error{}}
	for _, class := range slices.AppendSeq(p.prefabs.Names(), maps.Keys(o.Classes)) {
		options.Classes[class] = func(object tilemap.Object) error {
			objects = append(objects, object)
			return nil
		}
	}
	spawned, err := spawn(options)
	if err != nil {
		return ecs.Entity{}, err
	}
	p.warnOfMissedClasses(spawned.Map.Source, slices.Sorted(maps.Keys(options.Classes)))
	p.VM.Charge(spawnCost * (20 + len(objects)))
	for _, finish := range o.Classes {
		p.VM.Push(finish.Value) // one may take another out of the options
	}
	for _, object := range objects {
		if p.world.Alive(object.Entity) {
			err = errors.Join(err, p.finishObject(object, o.At, o.Classes[object.Class]))
		}
	}
	p.awaken(spawned.Entity)
	return spawned.Entity, err
}

// warnOfMissedClasses logs each class of a map that is not among the known ones, but would be
// in another spelling. LDtk, for one, capitalises what is typed into it.
func (p *program) warnOfMissedClasses(m *tiled.Map, known []string) {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	seen := map[string]bool{"": true}
	for _, layer := range m.Layers {
		for _, o := range layer.Objects {
			if seen[o.Class] {
				continue
			}
			seen[o.Class] = true
			meant := slices.IndexFunc(known, func(name string) bool { return fold(name) == fold(o.Class) })
			if meant >= 0 && !slices.Contains(known, o.Class) {
				p.app.Logger().Warn("a map's class has no prefab or function of just that spelling", "class", o.Class, "meant", known[meant], "map", m.Path)
			}
		}
	}
}

func (p *program) finishObject(object tilemap.Object, origin geom.Vec2, finish bind.LuaFunction) error {
	properties := p.properties(object.Properties, references{entity: object.EntityOf, origin: origin})
	if len(object.Properties) > 0 {
		if err := p.addState(object.Entity, p.Copy(properties.Value, ecs.Entity{}, ecs.Entity{})); err != nil {
			return err
		}
	}
	if finish.Given() {
		x, y, width, height := xywh(object.Bounds)
		p.invoke(finish.Value, bind.Entity(object.Entity),
			bind.Show(p.Codec, mapObject{object.Name, object.Class, x, y, width, height, object.Outline, object.Layer, properties}))
	}
	return nil
}

// references say what the properties of a map refer to in the world.
type references struct {
	// entity finds that of an object. Without it, a reference stays the object's id.
	entity func(id int) ecs.Entity
	// nested says that the properties are members of another. There, Tiled's references stay ids.
	nested bool
	origin geom.Vec2
}

// properties makes a table of a map's properties.
func (p *program) properties(list tiled.Properties, refs references) bind.LuaTable {
	within := refs
	within.nested = true
	t := p.VM.NewTable(0)
	for i, property := range list {
		v := p.VM.String(property.Value)
		switch kind := property.Kind; {
		case kind == "object" && refs.entity != nil && (!refs.nested || property.Type == "EntityRef"):
			id, _ := strconv.Atoi(property.Value) // an empty one refers to none
			v = bind.Entity(refs.entity(id))
		case kind == "null":
			v = vm.False
		case kind == "point":
			v = p.properties(property.Members, within).Value
			p.VM.Set(v, p.VM.String("x"), vm.Number(float64(refs.origin.X+property.Members.Float("x", 0))))
			p.VM.Set(v, p.VM.String("y"), vm.Number(float64(refs.origin.Y+property.Members.Float("y", 0))))
		case kind == "int" || kind == "float" || kind == "object":
			x, _ := strconv.ParseFloat(property.Value, 64) // the reader has checked it
			v = vm.Number(x)
		case kind == "bool":
			v = vm.Bool(property.Value == "true")
		case kind == "color" && len(property.Value) == len("#aarrggbb"):
			v = p.VM.String("#" + property.Value[3:] + property.Value[1:3])
		case kind == "class" || kind == "list":
			v = p.properties(property.Members, within).Value
		}
		if property.Name == "" {
			p.VM.Set(t, vm.Int(i+1), v)
		} else {
			p.VM.Set(t, p.VM.String(property.Name), v)
		}
	}
	return bind.LuaTable{Value: t}
}
