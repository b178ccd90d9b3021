package main

import (
	"bytes"
	"fmt"
	"strings"
)

// The first tile id of each tileset.
const (
	firstBed   = 1
	firstSand  = firstBed + 1
	sandAcross = patternSide / tileSide
	firstRock  = firstSand + sandAcross*sandAcross
	firstCoral = firstRock + rockKinds
	firstWeed  = firstCoral + coralKinds
)

type mapWriter struct {
	bytes.Buffer
	layers, objects int
}

func (w *mapWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// tmx writes the lagoon as a Tiled map.
func (l *lagoon) tmx() []byte {
	var w mapWriter
	w.line(`<?xml version="1.0" encoding="UTF-8"?>`)
	w.line(`<map version="1.8" orientation="orthogonal" renderorder="right-down" width="%d" height="%d" tilewidth="%d" tileheight="%[3]d" nextlayerid="6" nextobjectid="%d">`,
		columns, rows, tileSide, 2+len(l.rocks)+len(l.corals)+len(l.weeds))
	w.line(` <properties><property name="smooth" type="bool" value="true"/></properties>`)
	w.tileset("bed", firstBed, seaWidth/bedScale, seaHeight/bedScale, 1, 1, nil)
	w.tileset("sand", firstSand, tileSide, tileSide, sandAcross, sandAcross, nil)
	w.tileset("rocks", firstRock, rockSide, rockSide, 3, rockKinds/3, w.rockShape)
	w.tileset("coral", firstCoral, coralSide, coralSide, 6, coralKinds/6, nil)
	w.tileset("weed", firstWeed, weedSide, weedSide, weedFrames, weedKinds, w.weedSway)

	w.objectLayer("depth", func() { w.object(firstBed, seaWidth/2, seaHeight/2, seaWidth, seaHeight) })
	w.sandLayer()
	w.objectLayer("weed", func() {
		for i, p := range l.weeds {
			w.object(firstWeed+p.kind*weedFrames+i%weedFrames, p.x, p.y, p.size, p.size)
		}
	})
	w.objectLayer("rocks", func() { w.props(firstRock, l.rocks) })
	w.objectLayer("coral", func() { w.props(firstCoral, l.corals) })
	w.line(`</map>`)
	return w.Bytes()
}

func (w *mapWriter) tileset(name string, first, width, height, across, down int, describe func(tile int)) {
	w.line(` <tileset firstgid="%d" name="%s" tilewidth="%d" tileheight="%d" tilecount="%d" columns="%d">`, first, name, width, height, across*down, across)
	w.line(`  <image source="%s.png" width="%d" height="%d"/>`, name, width*across, height*down)
	for tile := 0; describe != nil && tile < across*down; tile++ {
		w.line(`  <tile id="%d">`, tile)
		describe(tile)
		w.line(`  </tile>`)
	}
	w.line(` </tileset>`)
}

func (w *mapWriter) rockShape(int) {
	w.line(`   <objectgroup><object id="1" x="%d" y="%[1]d" width="%d" height="%[2]d"><ellipse/></object></objectgroup>`, rockSide/2-rockRadius, 2*rockRadius)
}

// weedSway starts each tile's animation at that tile, so tufts sway out of step.
func (w *mapWriter) weedSway(tile int) {
	var frames strings.Builder
	for i := range weedFrames {
		fmt.Fprintf(&frames, `<frame tileid="%d" duration="170"/>`, tile-tile%weedFrames+(tile+i)%weedFrames)
	}
	w.line(`   <animation>%s</animation>`, &frames)
}

func (w *mapWriter) sandLayer() {
	w.layers++
	w.line(` <layer id="%d" name="sand" width="%d" height="%d">`, w.layers, columns, rows)
	w.line(`  <data encoding="csv">`)
	for i := range columns * rows {
		fmt.Fprint(w, firstSand+i/columns%sandAcross*sandAcross+i%columns%sandAcross)
		if i < columns*rows-1 {
			w.WriteByte(',')
		}
		if i%columns == columns-1 {
			w.WriteByte('\n')
		}
	}
	w.line(`  </data>`)
	w.line(` </layer>`)
}

func (w *mapWriter) objectLayer(name string, fill func()) {
	w.layers++
	w.line(` <objectgroup id="%d" name="%s" draworder="index">`, w.layers, name)
	fill()
	w.line(` </objectgroup>`)
}

func (w *mapWriter) props(first int, props []prop) {
	for _, p := range props {
		w.object(first+p.kind, p.x, p.y, p.size, p.size)
	}
}

// object places a tile by its centre. Tiled places it by its bottom left corner.
func (w *mapWriter) object(tile int, x, y, width, height float64) {
	w.objects++
	w.line(`  <object id="%d" gid="%d" x="%.0f" y="%.0f" width="%.0f" height="%.0f"/>`, w.objects, tile, x-width/2, y+height/2, width, height)
}
