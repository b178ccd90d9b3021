package main

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/demos/internal/studio"
)

const xmlHeader = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"

// The first tile numbers of a map's tilesets.
const firstThing, firstProp, firstTile = 1, 21, 41

// piece is a picture of a collection. With a class, its objects become entities.
type piece struct {
	name, class string
	picture     *canvas
}

// collect writes a tileset of separate pictures, which go in a folder under art.
func collect(files map[string][]byte, name, folder string, pieces []piece) []piece {
	out := fmt.Appendf([]byte(xmlHeader), `<tileset version="1.8" name=%q tilewidth="260" tileheight="460" tilecount="%d" columns="0">`+"\n", name, len(pieces))
	for id, p := range pieces {
		file := path.Join("art", folder, p.name+".png")
		files[file] = p.picture.PNG()
		out = fmt.Appendf(out, ` <tile id="%d" type=%q><image width="%d" height="%d" source="../%s"/></tile>`+"\n", id, p.class, p.picture.W, p.picture.H, file)
	}
	files["maps/"+name+".tsx"] = append(out, "</tileset>\n"...)
	return pieces
}

// land writes the maps of one theme, and a tileset of the tiles that they use.
type land struct {
	theme
	files         map[string][]byte
	things, props []piece
	behind        []backdrop

	pictures                      []*canvas
	notes                         bytes.Buffer // what the tileset says of its tiles
	earths                        map[earth]int
	coin, waves, deep, plank, leg int
}

func newLand(files map[string][]byte, t theme, things []piece) *land {
	l := &land{theme: t, files: files, things: things, behind: t.backdrops(), earths: map[earth]int{}}
	l.props = collect(files, t.name+"-props", t.name, t.props())
	for _, b := range l.behind {
		files["art/"+t.name+"/"+b.name+".png"] = b.picture.PNG()
	}
	files["art/"+t.name+"/gloom.png"] = t.gloom().PNG()
	l.coin = l.animated("coin", coinFrames, 100, coin)
	l.waves = l.animated("", waveFrames, 110, func(i int) *canvas { return t.sea(0, i) })
	l.deep = l.add(t.sea(1, 0), "", "")
	l.plank = l.add(plank(), "", plankCollider)
	l.leg = l.add(post(), "", "")
	return l
}

// add returns the number of a new tile.
func (l *land) add(picture *canvas, class, note string) int {
	if note != "" {
		fmt.Fprintf(&l.notes, " <tile id=\"%d\" type=%q>%s</tile>\n", len(l.pictures), class, note)
	}
	l.pictures = append(l.pictures, picture)
	return firstTile + len(l.pictures) - 1
}

func (l *land) animated(class string, frames, millis int, frame func(int) *canvas) int {
	var note []byte
	for i := range frames {
		note = fmt.Appendf(note, `<frame tileid="%d" duration="%d"/>`, len(l.pictures)+i, millis)
	}
	first := l.add(frame(0), class, "<animation>"+string(note)+"</animation>")
	for i := 1; i < frames; i++ {
		l.add(frame(i), "", "")
	}
	return first
}

func (l *land) earthTile(e earth) int {
	if l.earths[e] == 0 {
		l.earths[e] = l.add(l.ground(e), "", e.collider())
	}
	return l.earths[e]
}

func (l *land) write(levels map[string]*level) {
	for _, name := range slices.Sorted(maps.Keys(levels)) {
		l.files["maps/"+name+".tmx"] = l.tmx(levels[name])
	}
	const columns = 12
	sheet := studio.Sheet(len(l.pictures), columns, func(i int) *canvas { return l.pictures[i] })
	l.files["art/"+l.name+"/tiles.png"] = sheet.PNG()
	l.files["maps/"+l.name+".tsx"] = fmt.Appendf([]byte(xmlHeader),
		`<tileset version="1.8" name=%q tilewidth="%d" tileheight="%[2]d" tilecount="%d" columns="%d">
 <image source="../art/%[1]s/tiles.png" width="%[5]d" height="%d"/>
%s</tileset>
`, l.name, tile, sheet.H/tile*columns, columns, sheet.W, sheet.H, &l.notes)
}

func (l *land) tmx(v *level) []byte {
	const above = rows*tile - 720 // the part of the map over the screen
	v.plant(l.dark)
	out := fmt.Appendf([]byte(xmlHeader), `<map version="1.8" orientation="orthogonal" renderorder="right-down" width="%d" height="%d" tilewidth="%d" tileheight="%[3]d" infinite="0" parallaxoriginx="640" parallaxoriginy="%d" nextlayerid="20" nextobjectid="%d">
 <properties>
  <property name="title" value=%q/>
  <property name="motes" type="color" value=%q/>
 </properties>
 <tileset firstgid="%d" source="things.tsx"/>
 <tileset firstgid="%d" source="%s-props.tsx"/>
 <tileset firstgid="%d" source="%[10]s.tsx"/>
`, len(v.columns), rows, tile, above+360, len(v.objects)+1, v.title, l.motes, firstThing, firstProp, l.name, firstTile)
	id := 0
	image := func(b backdrop) {
		id++
		out = fmt.Appendf(out, ` <imagelayer id="%d" name=%q offsety="%d" parallaxx="%g" parallaxy="%[4]g" repeatx="1"><image source="../art/%s/%[2]s.png" width="%[6]d" height="%d"/></imagelayer>`+"\n",
			id, b.name, above+b.y, b.parallax, l.name, b.picture.W, b.picture.H)
	}
	tiles := func(name, properties string, at func(column, row int) int) {
		id++
		out = fmt.Appendf(out, " <layer id=\"%d\" name=%q width=\"%d\" height=\"%d\">%s\n  <data encoding=\"csv\">\n%s\n  </data>\n </layer>\n",
			id, name, len(v.columns), rows, properties, csv(len(v.columns), at))
	}
	objects := func(name string, scenery bool) {
		id++
		out = fmt.Appendf(out, " <objectgroup id=\"%d\" name=%q draworder=\"index\">\n", id, name)
		for i, o := range v.objects {
			if o.scenery == scenery {
				out = fmt.Appendf(out, "  <object id=\"%d\" %s</object>\n", i+1, l.object(o))
			}
		}
		out = append(out, " </objectgroup>\n"...)
	}
	for _, b := range l.behind {
		image(b)
	}
	objects("scenery", true)
	tiles("posts", "", func(column, row int) int { return only(v.posts[[2]int{column, row}], l.leg) })
	tiles("planks", "", func(column, row int) int { return only(v.planks[[2]int{column, row}], l.plank) })
	objects("things", false)
	tiles("water", `<properties><property name="layer" type="int" value="4"/></properties>`, func(column, row int) int {
		return only(v.wet(column), only(row == rows-2, l.waves)+only(row == rows-1, l.deep))
	})
	tiles("ground", "", func(column, row int) int {
		if e, ok := v.earthAt(column, row); ok {
			return l.earthTile(e)
		}
		return 0
	})
	image(backdrop{"gloom", 720 - 170, 1, l.gloom()})
	return append(out, "</map>\n"...)
}

func only(when bool, n int) int {
	if when {
		return n
	}
	return 0
}

func csv(columns int, at func(column, row int) int) string {
	lines := make([]string, rows)
	for row := range lines {
		cells := make([]string, columns)
		for column := range cells {
			cells[column] = strconv.Itoa(at(column, row))
		}
		lines[row] = strings.Join(cells, ",")
	}
	return strings.Join(lines, ",\n")
}

// object returns an object's attributes and content: it is a tile, a line or a box.
func (l *land) object(o object) string {
	if o.properties != "" {
		o.properties = "<properties>" + o.properties + "</properties>"
	}
	stand := func(gid, w, h int) string {
		return fmt.Sprintf(`gid="%d" x="%d" y="%d" width="%d" height="%d">%s`, gid, o.x-w/2, o.y, w, h, o.properties)
	}
	for first, pieces := range map[int][]piece{firstThing: l.things, firstProp: l.props} {
		if i := slices.IndexFunc(pieces, func(p piece) bool { return p.name == o.kind }); i >= 0 {
			return stand(first+i, pieces[i].picture.W, pieces[i].picture.H)
		}
	}
	switch {
	case o.kind == "coin":
		return stand(l.coin, tile, tile)
	case o.line != "":
		return fmt.Sprintf(`type=%q x="%d" y="%d"><polyline points="0,0 %s"/>`, o.kind, o.x, o.y, o.line)
	}
	size := map[string][2]int{"hero": {30, 56}, "beetle": {48, 36}, "lantern": {64, 128}, "mushroom": {64, 44}, "beacon": {32, 32}}[o.kind]
	return fmt.Sprintf(`type=%q x="%d" y="%d" width="%d" height="%d">`, o.kind, o.x-size[0]/2, o.y-size[1], size[0], size[1])
}
