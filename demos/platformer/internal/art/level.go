package main

import (
	"fmt"
	"math"

	"github.com/shoal/shoal/demos/internal/studio"
)

const rows = 20

// column is where the ground's surface meets each side, in half tiles from the top
// of the map.
type column struct{ left, right int }

const pit = 2 * rows

// object stands with the middle of its lower edge at x and y.
type object struct {
	kind             string
	x, y             int
	line, properties string
	scenery          bool
}

// level is built from left to right, a stretch at a time. Things go on the latest
// stretch: so many tiles along it, and up from the height at which it ends.
type level struct {
	title         string
	columns       []column
	objects       []object
	planks, posts map[[2]int]bool
	start, height int
}

func newLevel(title string, row int) *level {
	return &level{title: title, height: 2 * row, planks: map[[2]int]bool{}, posts: map[[2]int]bool{}}
}

// slope adds n columns that each rise by so many half tiles.
func (v *level) slope(n, rise int) *level {
	v.start = len(v.columns)
	for range n {
		v.columns = append(v.columns, column{v.height, v.height - rise})
		v.height -= rise
	}
	return v
}

func (v *level) flat(n int) *level { return v.slope(n, 0) }

// step makes a cliff, up by so many tiles.
func (v *level) step(up int) *level {
	v.height -= 2 * up
	return v
}

func (v *level) gap(n int) *level {
	v.start = len(v.columns)
	for range n {
		v.columns = append(v.columns, column{pit, pit})
	}
	return v
}

func (v *level) add(along, up float64, o object) *level {
	o.x, o.y = int((float64(v.start)+along+0.5)*tile), int((float64(v.height)/2-up)*tile)
	v.objects = append(v.objects, o)
	return v
}

func (v *level) put(kind string, along ...float64) *level {
	for _, x := range along {
		v.add(x, 0, object{kind: kind})
	}
	return v
}

func (v *level) prop(kind string, along float64) *level {
	return v.add(along, -0.06, object{kind: kind, scenery: true})
}

func (v *level) sign(along, up float64, text string) *level {
	return v.add(along, up, object{kind: "sign", properties: fmt.Sprintf(`<property name="text" value=%q/>`, text)})
}

// exit adds a door to a scene.
func (v *level) exit(along float64, scene string) *level {
	return v.add(along, 0, object{kind: "door", properties: fmt.Sprintf(`<property name="scene" value=%q/>`, scene)})
}

// twins adds two doors that lead to each other.
func (v *level) twins(along, up, otherAlong, otherUp float64) *level {
	const twin = `<property name="twin" type="object" value="%d"/>`
	id := len(v.objects) + 1
	v.add(along, up, object{kind: "door", properties: fmt.Sprintf(twin, id+1)})
	return v.add(otherAlong, otherUp, object{kind: "door", properties: fmt.Sprintf(twin, id)})
}

// mover adds a lift or a wasp, which goes to and fro by so many tiles.
func (v *level) mover(kind string, along, up float64, right, rise int) *level {
	return v.add(along, up-1.0/6, object{kind: kind, line: fmt.Sprintf("%d,%d", right*tile, -rise*tile)})
}

// coins adds a row that arches by so many tiles.
func (v *level) coins(along, up float64, n int, arch float64) *level {
	for i := range n {
		v.add(along+float64(i), up+0.2+arch*math.Sin(math.Pi*float64(i)/float64(max(n-1, 1))), object{kind: "coin"})
	}
	return v
}

// trail adds a coin over each column of the stretch.
func (v *level) trail() *level {
	for i, c := range v.columns[v.start:] {
		v.coins(float64(i), float64(2*v.height-c.left-c.right)/4+0.3, 1, 0)
	}
	return v
}

// deck adds one-way planks, on a post at each end.
func (v *level) deck(along, up, n int) *level {
	first := v.start + along
	top := v.height/2 - up
	for i := range n {
		v.planks[[2]int{first + i, top}] = true
	}
	for row := top; row < rows; row++ {
		v.posts[[2]int{first, row}] = true
		v.posts[[2]int{first + n - 1, row}] = true
	}
	return v
}

func (v *level) column(i int) column { return v.columns[max(0, min(i, len(v.columns)-1))] }

func (v *level) wet(i int) bool {
	return v.column(i-1).left == pit || v.column(i).left == pit || v.column(i+1).left == pit
}

func (v *level) earthAt(i, row int) (e earth, ok bool) {
	c := v.column(i)
	top := 2 * row
	e = earth{left: c.left - top, right: c.right - top, column: i % 2, row: row % 2}
	e.openLeft = i > 0 && v.column(i-1).right >= top+2 && e.left < 2
	e.openRight = i < len(v.columns)-1 && v.column(i+1).left >= top+2 && e.right < 2
	if max(e.left, e.right) <= -2 {
		e.left, e.right = -2, -2
	}
	return e, min(e.left, e.right) < 2
}

// plant scatters scenery on level ground: first trees, and then what is in front of them.
func (v *level) plant(firs bool) {
	rand := studio.NewRand(len(v.columns))
	trees := []string{"oak", "cherry", "oak", "fir"}
	if firs {
		trees = []string{"fir", "cherry", "fir", "oak"}
	}
	scatter := func(kinds []string, room int, minGap, maxGap float64) {
		for i, n := 1, 0; i < len(v.columns); i++ {
			c := v.column(i)
			if c.left != pit && c.left == c.right && v.column(i-room) == c && v.column(i+room) == c && (room == 0 || v.clear(i)) {
				v.objects = append(v.objects, object{kind: kinds[n%len(kinds)], x: i*tile + tile/2, y: c.left*tile/2 + 3, scenery: true})
				i = i + int(rand.In(minGap, maxGap))
				n = n + 1
			}
		}
	}
	if v.title != "" {
		scatter(trees, 1, 6, 12)
	}
	scatter([]string{"bush", "rock", "bush"}, 1, 4, 9)
	scatter([]string{"tuft", "flowers"}, 0, 0, 4)
}

// clear reports whether scenery at a column would leave the game easy to read.
func (v *level) clear(i int) bool {
	room := map[string]float64{"lighthouse": 6, "door": 3, "thorns": 2, "lantern": 2, "sign": 2, "mushroom": 2, "hero": 2}
	for _, o := range v.objects {
		if math.Abs(float64(o.x/tile-i)) < room[o.kind] {
			return false
		}
	}
	return true
}
