package agents

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"testing/fstest"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/tiled"
	"github.com/shoal/shoal/tilemap"
)

const (
	tileSide = 16
	radius   = 3  // of a walker
	speed    = 50 // likewise
)

// level is a game with the default plugins, on two workers, and a tile map to walk on.
type level struct {
	*app.App
	tiles   tilemap.Level
	side    int
	floor   []geom.Vec2 // the middles of a cave's connected cells, the farthest from the first last
	room    geom.Vec2   // an open cell that is not among them
	rand    geom.Rand
	walkers *ecs.Nodes[walkerNode]
}

type walkerNode struct {
	Entity   ecs.Entity
	At       *motion.Position `ecs:"read"`
	Velocity *motion.Velocity `ecs:"read"`
	Walker   *behavior.Walker
}

func newLevel(width, height int, solid func(x, y int) bool) (*level, error) {
	grid := tilemap.Grid{Sheet: tiled.Sheet{Path: "rock.png", TileWidth: tileSide, TileHeight: tileSide}, Solid: []tiled.GID{1}}
	for y := range height {
		grid.Tiles = append(grid.Tiles, make([]tiled.GID, width))
		for x := range width {
			if solid(x, y) {
				grid.Tiles[y][x] = 1
			}
		}
	}
	var sheet bytes.Buffer
	_ = png.Encode(&sheet, image.NewGray(image.Rect(0, 0, tileSide, tileSide))) // a buffer takes all
	game := shoal.Game{Files: fstest.MapFS{"rock.png": {Data: sheet.Bytes()}}, Setup: behavior.WalkerPlugin}
	a, err := shoal.New(game, app.Config{Seed: 1, Workers: 2})
	if err != nil {
		return nil, err
	}
	l := &level{App: a, side: width, rand: geom.NewRand(2), walkers: ecs.NodesOf[walkerNode](a.World())}
	l.tiles, err = tilemap.Make(a.World(), grid, tilemap.SpawnOptions{})
	if err != nil {
		a.Close()
		return nil, err
	}
	ecs.StoreOf[behavior.Navigable](a.World()).Set(l.tiles.Entity, behavior.Navigable{})
	return l, nil
}

// newCave makes a level as games do, by smoothing noise. A room in its middle is shut.
func newCave(side int) (*level, error) {
	rock := smoothNoise(side)
	middle := side/2*side + side/2
	for i := range 25 {
		rock[middle+(i/5-2)*side+i%5-2] = i != 12
	}
	l, err := newLevel(side, side, func(x, y int) bool { return rock[y*side+x] })
	if err != nil {
		return nil, err
	}
	center := func(i int) geom.Vec2 { return l.tiles.Cell(i%side, i/side).Center() }
	l.room = center(middle)

	// Flood each hollow, and keep the largest.
	for first := range rock {
		var floor []geom.Vec2
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			if i := queue[0]; !rock[i] {
				rock[i] = true
				floor = append(floor, center(i))
				queue = append(queue, i-1, i+1, i-side, i+side)
			}
		}
		if len(floor) > len(l.floor) {
			l.floor = floor
		}
	}
	if len(l.floor) < side*side/3 {
		l.Close()
		return nil, errors.New("the cave has fallen apart into small hollows")
	}
	return l, nil
}

// smoothNoise returns which cells of a square are rock. Those of its border are.
func smoothNoise(side int) []bool {
	random := geom.NewRand(1)
	rock := make([]bool, side*side)
	for i := range rock {
		rock[i] = random.IntN(100) < 45
	}
	for range 4 {
		next := make([]bool, len(rock))
		for i := range next {
			x, y := i%side, i/side
			around := 0
			for j := range 9 {
				if x == 0 || y == 0 || x == side-1 || y == side-1 || rock[i+(j/3-1)*side+j%3-1] {
					around++
				}
			}
			next[i] = around >= 5
		}
		rock = next
	}
	return rock
}

// anywhere returns a point on a cave's floor.
func (l *level) anywhere() geom.Vec2 {
	return l.floor[l.rand.IntN(len(l.floor))].Add(l.rand.In(geom.Rect{}.Grow(4)))
}

// spawn adds a walker that is one of a crowd, and that walls stop.
func (l *level) spawn(at geom.Vec2) {
	type unit struct {
		At       motion.Position
		Velocity motion.Velocity
		Collider collision.Collider
		Body     collision.Body
		Crowd    collision.Crowd
		Walker   behavior.Walker
	}
	ecs.BundleOf[unit](l.World()).Spawn(unit{
		At: motion.Position(at), Collider: collision.Circle(radius).On(2, 1), Walker: behavior.Walker{Speed: speed, Radius: radius},
	})
}

// dig opens a cell of rock.
func (l *level) dig() error {
	for {
		if x, y := 1+l.rand.IntN(l.side-2), 1+l.rand.IntN(l.side-2); l.tiles.Solid(x, y) {
			return l.tiles.SetTile("tiles", x, y, 0)
		}
	}
}
