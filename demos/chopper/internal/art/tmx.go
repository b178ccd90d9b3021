package main

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/demos/internal/studio"
)

// xml writes a file of the Tiled editor.
type xml struct {
	bytes.Buffer
	first                  map[string]int // the first tile id of each tileset
	tiles, layers, objects int
}

func newXML() *xml {
	w := &xml{first: map[string]int{}}
	w.line(`<?xml version="1.0" encoding="UTF-8"?>`)
	return w
}

func (w *xml) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *xml) tileset(attributes, name string, side, columns, rows int, describe func()) {
	w.line(`<tileset %s name="%s" tilewidth="%d" tileheight="%[3]d" tilecount="%d" columns="%d">`, attributes, name, side, columns*rows, columns)
	w.line(` <image source="%s.png" width="%d" height="%d"/>`, name, side*columns, side*rows)
	describe()
	w.line(`</tileset>`)
}

func (t *terrain) rows() int { return (len(t.tiles)*t.frames + sheetColumns - 1) / sheetColumns }

// tsx is the terrain's tileset. Surf is animated, and solid, to keep vehicles ashore.
func (t *terrain) tsx() []byte {
	w := newXML()
	w.tileset(`version="1.8"`, t.name, tileSide, sheetColumns, t.rows(), func() {
		for i := 0; t.frames > 1 && i < len(t.tiles); i++ {
			fmt.Fprintf(w, ` <tile id="%d"><properties><property name="solid" type="bool" value="true"/></properties><animation>`, i*t.frames)
			for frame := range t.frames {
				fmt.Fprintf(w, `<frame tileid="%d" duration="170"/>`, i*t.frames+frame)
			}
			w.line(`</animation></tile>`)
		}
	})
	return w.Bytes()
}

func propsTSX() []byte {
	w := newXML()
	w.tileset(`version="1.8"`, "props", propSide, 4, propKinds/4, func() {
		for kind := range flowers {
			w.line(` <tile id="%d"><objectgroup><object id="1" x="36" y="36" width="56" height="56"/></objectgroup></tile>`, kind)
		}
	})
	return w.Bytes()
}

// claim returns the first id for a tileset.
func (w *xml) claim(name string, tiles int) int {
	w.first[name] = w.tiles + 1
	w.tiles += tiles
	return w.first[name]
}

func (w *xml) strip(name string, side, tiles int) {
	w.tileset(fmt.Sprintf(`firstgid="%d"`, w.claim(name, tiles)), name, side, tiles, 1, func() {})
}

func (l *level) tmx(grounds []*terrain) []byte {
	w := newXML()
	w.line(`<map version="1.8" orientation="orthogonal" renderorder="right-down" width="%d" height="%[1]d" tilewidth="%d" tileheight="%[2]d">`, cells, tileSide)
	w.line(`<properties><property name="smooth" type="bool" value="true"/></properties>`)
	for _, t := range grounds {
		w.line(`<tileset firstgid="%d" source="%s.tsx"/>`, w.claim(t.name, t.rows()*sheetColumns), t.name)
	}
	w.line(`<tileset firstgid="%d" source="props.tsx"/>`, w.claim("props", propKinds))
	w.strip("tracks", tileSide, 6)
	w.strip("pad", padSide, 1)
	w.strip("cloud", cloudSide, 1)
	w.strip(l.name+"-depth", washSide, 1)
	w.strip(l.name+"-relief", washSide, 1)

	whole := prop{0, mapSide / 2, mapSide / 2, mapSide}
	w.group(`name="sea"`, func() { w.picture(l.name+"-depth", whole) })
	w.layers++
	w.line(`<imagelayer id="%d" name="waves" repeatx="1" repeaty="1"><image source="waves.png" width="%d" height="%[2]d"/></imagelayer>`, w.layers, wavesSide)
	for _, t := range grounds {
		w.tileLayer(t.name, l.layers[t.name])
	}
	w.group(`name="relief"`, func() { w.picture(l.name+"-relief", whole) })
	w.tileLayer("tracks", l.layers["tracks"])
	l.writeObjects(w)
	w.line(`</map>`)
	return w.Bytes()
}

func (l *level) writeObjects(w *xml) {
	plant := func(skip func(prop) bool) {
		for _, p := range slices.DeleteFunc(slices.Clone(l.props), skip) {
			w.picture("props", p)
		}
	}
	w.group(`name="ground"`, func() {
		x, y := l.pad.center()
		w.picture("pad", prop{0, x, y, padSide})
		plant(func(p prop) bool { return p.kind < flowers })
	})
	w.group(`name="units"`, func() {
		w.unit("base", l.pad, "")
		for _, n := range l.lanes {
			south := ""
			if n.from.x == n.to.x {
				south = `<properties><property name="south" type="bool" value="true"/></properties>`
			}
			w.unit(n.class, cell{(n.from.x + n.to.x) / 2, (n.from.y + n.to.y) / 2}, south)
		}
		for _, c := range l.hunters {
			w.unit("hunter", c, "")
		}
	})
	w.group(`name="trees"`, func() {
		w.renderLayer(3)
		plant(func(p prop) bool { return p.kind >= flowers })
	})
	w.group(`name="clouds" opacity="0.4" parallaxx="1.4" parallaxy="1.4"`, func() {
		w.renderLayer(4)
		d := studio.NewRand(l.seed)
		for i := range 16 {
			w.picture("cloud", prop{0, (float64(i%4) + d.Float64()) * 0.35 * mapSide, (float64(i/4) + d.Float64()) * 0.35 * mapSide, d.In(400, 640)})
		}
	})
}

func (w *xml) renderLayer(layer int) {
	w.line(` <properties><property name="layer" type="int" value="%d"/></properties>`, layer)
}

func (w *xml) tileLayer(name string, tiles []int) {
	var rows []string
	for row := range slices.Chunk(tiles, cells) {
		ids := slices.Repeat([]string{"0"}, cells)
		for x, tile := range row {
			if tile >= 0 {
				ids[x] = strconv.Itoa(w.first[name] + tile)
			}
		}
		rows = append(rows, strings.Join(ids, ","))
	}
	w.layers++
	w.line(`<layer id="%d" name="%s" width="%d" height="%[3]d">`, w.layers, name, cells)
	w.line("<data encoding=\"csv\">\n%s\n</data>\n</layer>", strings.Join(rows, ",\n"))
}

func (w *xml) group(attributes string, fill func()) {
	w.layers++
	w.line(`<objectgroup id="%d" %s>`, w.layers, attributes)
	fill()
	w.line(`</objectgroup>`)
}

func (w *xml) picture(tileset string, p prop) {
	w.objects++
	w.line(` <object id="%d" gid="%d" x="%.0f" y="%.0f" width="%.0f" height="%.0[5]f"/>`, w.objects, w.first[tileset]+p.kind, p.x-p.size/2, p.y+p.size/2, p.size)
}

func (w *xml) unit(class string, at cell, properties string) {
	w.objects++
	x, y := at.center()
	w.line(` <object id="%d" type="%s" x="%.0f" y="%.0f">%s<point/></object>`, w.objects, class, x, y, properties)
}
