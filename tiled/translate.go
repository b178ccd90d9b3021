package tiled

import (
	"cmp"
	"slices"
	"strings"
)

// translator turns a JSON file into the tree of the same file in TMX. It also knows the
// forms of Tiled before 1.2, where tiles and properties were keyed objects.
type translator struct {
	*reader
	file string
}

// root tells from its contents whether a file is a map, a world, a tileset or a template.
func (t translator) root(v *jsonValue) *element {
	name := v.get("type").text
	switch {
	case v.get("layers").kind != jsonNull:
		name = "map"
	case v.get("maps").kind == jsonArray || v.get("patterns").kind == jsonArray:
		name = "world"
	case v.get("__header__").kind != jsonNull:
		t.fail(t.node("", v), "the file is an LDtk project: give it the extension .ldtk")
	case v.get("object").kind != jsonNull:
		name = "template"
	case name == "" && v.get("tilewidth").kind != jsonNull:
		name = "tileset"
	}
	return t.element(name, v)
}

// node returns an element at the place of v. attrs are names and values in turn.
func (t translator) node(name string, v *jsonValue, attrs ...string) *element {
	e := &element{name: name, file: t.file, line: v.line, textLine: v.line}
	for pair := range slices.Chunk(attrs, 2) {
		e.attrs = append(e.attrs, attribute{pair[0], pair[1], v.line})
	}
	return e
}

func (t translator) element(name string, v *jsonValue) *element {
	e := t.node(name, v)
	if v.kind != jsonObject {
		t.fail(e, "a %s must be a JSON object", name)
		return e
	}
	for _, field := range v.items {
		if field.kind != jsonNull {
			t.field(e, v, field)
		}
	}
	return e
}

// field adds v, a field of owner, to e: as the child that TMX has for it, or else as an attribute.
func (t translator) field(e *element, owner, v *jsonValue) {
	add := func(child *element) { e.children = append(e.children, child) }
	switch v.key {
	case "layers", "tilesets", "objects", "tiles", "maps", "patterns":
		for _, item := range t.list(v) {
			add(t.listItem(v.key, item))
		}
	case "tileproperties":
		for _, item := range v.items {
			tile := t.node("tile", item, "id", item.key)
			tile.children = append(tile.children, t.properties(item, owner.get("tilepropertytypes").get(item.key)))
			add(tile)
		}
	case "animation":
		animation := t.node(v.key, v)
		for _, item := range t.list(v) {
			animation.children = append(animation.children, t.element("frame", item))
		}
		add(animation)
	case "wangsets":
		add(t.wangSets(v))
	case "object", "tileset", "objectgroup", "tileoffset", "grid":
		add(t.element(v.key, v))
	case "properties":
		add(t.properties(v, owner.get("propertytypes")))
	case "data", "chunks":
		add(t.data(owner, v))
	case "image":
		add(t.node("image", v, "source", v.text, "trans", owner.get("transparentcolor").text))
	case "ellipse", "capsule", "point":
		if v.text == "true" {
			add(t.node(v.key, v))
		}
	case "polygon", "polyline":
		var points strings.Builder
		for _, p := range t.list(v) {
			points.WriteString(p.get("x").text + "," + p.get("y").text + " ")
		}
		add(t.node(v.key, v, "points", points.String()))
	case "text":
		if v.kind == jsonObject {
			text := t.element("text", v)
			text.text = []byte(v.get("text").text)
			add(text)
		}
	default:
		e.attrs = append(e.attrs, attribute{v.key, v.scalar(), v.line})
	}
}

// scalar returns the text of v, or a placeholder for an array or an object, which errors then show.
func (v *jsonValue) scalar() string {
	switch v.kind {
	case jsonArray:
		return "[...]"
	case jsonObject:
		return "{...}"
	}
	return v.text
}

func (t translator) list(v *jsonValue) []*jsonValue {
	if v.kind != jsonArray && v.kind != jsonObject {
		t.fail(t.node("", v), "%s must be a list", v.key)
	}
	return v.items
}

// listItem translates an item of a list such as "layers" or "tiles".
func (t translator) listItem(list string, v *jsonValue) *element {
	e := t.element(strings.TrimSuffix(list, "s"), v)
	switch kind := v.get("type").text; {
	case list == "tiles" && v.key != "":
		e.attrs = append(e.attrs, attribute{"id", v.key, v.line})
	case list != "layers":
	case kind == "objectgroup" || kind == "imagelayer" || kind == "group":
		e.name = kind
	case kind != "tilelayer":
		t.fail(e.at("type"), "layer %q has the unsupported type %s", v.get("name").text, quote(kind))
	}
	return e
}

// wangSets translates a tileset's terrain sets.
func (t translator) wangSets(v *jsonValue) *element {
	list := t.node("wangsets", v)
	for _, item := range t.list(v) {
		set := t.node("wangset", item, "name", item.get("name").text, "type", cmp.Or(item.get("type").text, "mixed"))
		for _, terrain := range item.get("colors").items {
			set.children = append(set.children, t.node("wangcolor", terrain, "name", terrain.get("name").text))
		}
		for _, tile := range item.get("wangtiles").items {
			var numbers []string
			for _, n := range tile.get("wangid").items {
				numbers = append(numbers, n.text)
			}
			set.children = append(set.children, t.node("wangtile", tile, "tileid", tile.get("tileid").text, "wangid", strings.Join(numbers, ",")))
		}
		list.children = append(list.children, set)
	}
	return list
}

// data translates a layer's "data" or "chunks".
func (t translator) data(layer, v *jsonValue) *element {
	encoding := layer.get("encoding").text
	e := t.node("data", v, "encoding", encoding, "compression", layer.get("compression").text)
	if v.key == "data" {
		e.text = v.payload()
		return e
	}
	for _, item := range t.list(v) {
		chunk := t.node("chunk", item)
		for _, field := range item.items {
			chunk.attrs = append(chunk.attrs, attribute{field.key, field.scalar(), field.line})
		}
		chunk.text = item.get("data").payload()
		chunk.textLine = max(item.get("data").line, item.line)
		e.children = append(e.children, chunk)
	}
	return e
}

func (v *jsonValue) payload() []byte {
	if v.kind == jsonCells {
		return v.cells
	}
	return []byte(v.text)
}

// properties translates a list of properties, or an object of bare values
// whose kinds are in kinds or else plain from the values.
func (t translator) properties(v, kinds *jsonValue) *element {
	e := t.node("properties", v)
	for _, item := range t.list(v) {
		if v.kind == jsonArray {
			e.children = append(e.children, t.typedProperty("property", item))
		} else {
			e.children = append(e.children, t.property("property", item.key, kinds.get(item.key).text, "", item))
		}
	}
	return e
}

// typedProperty translates a property in the form {"name": ..., "type": ..., "value": ...}.
func (t translator) typedProperty(element string, v *jsonValue) *element {
	e := t.property(element, v.get("name").text, v.get("type").text, v.get("propertytype").text, v.get("value"))
	e.line = v.line
	return e
}

// property translates the value of a property. With no kind given, it infers one from the value.
func (t translator) property(element, name, kind, class string, v *jsonValue) *element {
	if kind == "" {
		kind = [...]string{
			jsonNull: "string", jsonString: "string", jsonNumber: "int", jsonBool: "bool",
			jsonArray: "list", jsonObject: "class", jsonCells: "list",
		}[v.kind]
		if v.kind == jsonNumber && strings.ContainsAny(v.text, ".eE") {
			kind = "float"
		}
	}
	e := t.node(element, v, "name", name, "type", kind, "propertytype", class, "value", v.scalar())
	if v.kind == jsonObject {
		e.children = append(e.children, t.properties(v, &jsonValue{}))
		return e
	}
	for _, item := range v.items {
		if item.kind == jsonObject && item.get("value").kind != jsonNull {
			e.children = append(e.children, t.typedProperty("item", item))
		} else {
			e.children = append(e.children, t.property("item", "", "", "", item))
		}
	}
	return e
}
