package inspector

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
)

const (
	labelShare  = 0.34 // of a row
	maxElements = 64   // of an array or slice
	longStruct  = 8    // fields, beyond which a component starts closed
)

// field is a place in a component: the edit that would set it, and its caption.
type field struct {
	edit
	label string
}

func (f field) child(name, label string) field {
	f.Path += "." + name
	f.label = label
	return f
}

// key is a widget's label that shows nothing, such as "##Velocity.X".
func (f field) key() string { return "##" + f.Name + f.Path }

// showValue shows any value with the widgets that suit it. It never writes to v.
func (p *panels) showValue(f field, v reflect.Value) {
	for v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Elem().Kind() != reflect.Pointer {
		v = v.Elem()
	}
	if v.CanAddr() && v.CanInterface() {
		if t, ok := v.Addr().Interface().(table); ok {
			p.showTable(f, t)
			return
		}
	}
	switch t := schema.Of(v.Type()); {
	case t.Kind == schema.Entity:
		p.showLink(f.label, ecs.EntityFromBits(v.Field(0).Uint()))
	case t.Role == schema.Assets:
		p.showAsset(f.label, asset.ID(v.Uint()))
	case t == schema.For[draw.Color]():
		p.ui.Scope(f.Entity.Bits(), func() { p.showColor(f, p.pending(f, v)) })
	case isVector(t):
		p.caption(f.label, make([]float32, len(t.Fields))...)
		for i, axis := range t.Fields {
			p.showScalar(f.child(axis.GoName, ""), v.Field(i))
		}
	case isWrapper(t):
		p.showValue(f.child(t.Fields[0].GoName, f.label), v.Field(0))
	case t.Kind == schema.Struct:
		p.ui.Tree(f.label+f.key(), f.Path == "" && len(t.Fields) <= longStruct, func() { p.showStruct(f, t, v) })
	case v.Kind() == reflect.Array || t.Kind == schema.Slice:
		p.ui.Tree(f.label+" ("+withCommas(v.Len())+")"+f.key(), false, func() { p.showElements(f, v) })
	case t.Kind.IsScalar():
		p.showNamedScalar(f, v)
	default:
		p.showFixed(f.label, v)
	}
}

func (p *panels) showStruct(f field, t *schema.Type, v reflect.Value) {
	for i, member := range t.Fields {
		if isEditable(member) {
			p.showValue(f.child(member.GoName, member.Name), v.Field(i))
		} else if member.GoName != "_" {
			p.showFixed(member.Name, v.Field(i))
		}
	}
}

// table is a value that lists its own entries, as one of a script's does.
type table interface {
	Entries(visit func(name, path string, value any))
}

func (p *panels) showTable(f field, t table) {
	p.ui.Tree(f.label+f.key(), false, func() {
		count := 0
		t.Entries(func(name, path string, value any) {
			count++
			if count > maxElements {
				return
			}
			switch value := value.(type) {
			case table:
				p.showTable(f.child(path, name), value)
			case ecs.Entity:
				p.showLink(name, value)
			default:
				p.showNamedScalar(f.child(path, name), reflect.ValueOf(value))
			}
		})
		if more := count - maxElements; more > 0 {
			p.ui.Note("and " + withCommas(more) + " more")
		}
	})
}

func (p *panels) showElements(f field, v reflect.Value) {
	for i := range min(v.Len(), maxElements) {
		p.showValue(f.child(strconv.Itoa(i), strconv.Itoa(i)), v.Index(i))
	}
	if more := v.Len() - maxElements; more > 0 {
		p.ui.Note("and " + withCommas(more) + " more")
	}
}

func (p *panels) showAsset(label string, id asset.ID) {
	name := "none"
	if id != 0 {
		name = cmp.Or(ecs.ResourceOf[asset.Store](p.world).Name(id), "#"+strconv.FormatUint(uint64(id), 16))
	}
	p.caption(label, 0)
	p.ui.Label(name)
}

// caption begins a row with a label, for widgets of the given widths.
func (p *panels) caption(label string, widths ...float32) {
	p.ui.Row(append([]float32{labelShare}, widths...)...)
	p.ui.Note(label)
}

func (p *panels) showLink(label string, e ecs.Entity) {
	p.caption(label, 0)
	if !p.world.Alive(e) {
		p.ui.Label("none")
	} else if p.ui.Button(strings.TrimSpace(p.labels.Name(e)+" "+e.String()) + "##" + label) {
		p.Selected = e
	}
}

func (p *panels) showColor(f field, v reflect.Value) {
	color := draw.Color(v.Uint())
	p.caption(f.label, 0, p.ui.Theme.RowHeight)
	text := fmt.Sprintf("%08x", uint32(color))
	if p.ui.TextField(f.key(), &text) {
		text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "#"), "0x")
		if len(text) == 6 {
			text += "ff"
		}
		if n, err := strconv.ParseUint(text, 16, 32); err == nil && len(text) == 8 {
			p.propose(f, v, strconv.FormatUint(cmp.Or(n, uint64(draw.Clear)), 10))
		} else {
			p.lastError = f.Name + f.Path + ": write a colour as RRGGBB or RRGGBBAA"
		}
	}
	border := p.ui.Theme.Dim
	p.ui.Disabled(true, func() { // so that Tab goes from field to field
		p.ui.Custom("", p.ui.Theme.RowHeight, func(l *draw.List, cell geom.Rect) {
			l.Rect(cell.Grow(-3), draw.Fill(color))
			l.Rect(cell.Grow(-3), draw.Stroke(border, l.Pixel()))
		})
	})
}

// showNamedScalar adds what a number means, if its type can say.
func (p *panels) showNamedScalar(f field, v reflect.Value) {
	named, ok := reflect.TypeAssert[fmt.Stringer](v)
	if !ok {
		p.caption(f.label, 0)
		p.showScalar(f, v)
		return
	}
	p.caption(f.label, 0, 0)
	p.showScalar(f, v)
	p.ui.Note(fmt.Sprint(named)) // which survives a String method that panics
}

// showScalar keeps each entity's widgets apart, so that what is typed for one never
// lands in another.
func (p *panels) showScalar(f field, v reflect.Value) {
	p.ui.Scope(f.Entity.Bits(), func() { p.editScalar(f, v) })
}

func (p *panels) editScalar(f field, v reflect.Value) {
	const exact = 1 << 53
	u := p.ui
	v = p.pending(f, v)
	switch {
	case v.Kind() == reflect.Bool:
		if on := v.Bool(); u.Checkbox(f.key(), &on) {
			p.propose(f, v, strconv.FormatBool(on))
		}
	case v.CanFloat():
		if x := v.Float(); u.Number(f.key(), &x, p.dragStep(f, x)) {
			p.propose(f, v, strconv.FormatFloat(x, 'g', -1, 64))
		}
	case v.CanInt() && v.Int() > -exact && v.Int() < exact, v.CanUint() && v.Uint() < exact:
		if n := int(v.Convert(reflect.TypeFor[int64]()).Int()); u.Integer(f.key(), &n) {
			p.propose(f, v, strconv.Itoa(n))
		}
	default:
		if text := schema.FormatScalar(v); u.TextField(f.key(), &text) {
			p.propose(f, v, text)
		}
	}
}

// dragStep returns what a pixel of dragging adds to a number. It goes by the
// size that the number had when its field was first seen, since a step that
// followed the value would run away during a drag.
func (p *panels) dragStep(f field, x float64) float64 {
	if _, ok := p.steps[f.key()]; !ok {
		p.steps[f.key()] = 0.05
		if math.Abs(x) >= 10 {
			p.steps[f.key()] = 1
		}
	}
	return p.steps[f.key()]
}

// pending returns v, or the value that an edit is about to give it.
func (p *panels) pending(f field, v reflect.Value) reflect.Value {
	if text, ok := p.outbox.latest(f.edit); ok {
		if next := reflect.New(v.Type()).Elem(); parseInto(next, text) == nil {
			return next
		}
	}
	return v
}

// propose queues an edit, unless the text does not fit the field.
func (p *panels) propose(f field, v reflect.Value, text string) {
	if err := parseInto(reflect.New(v.Type()).Elem(), text); err != nil {
		p.lastError = f.Name + f.Path + ": " + err.Error()
		return
	}
	f.Value = text
	p.lastError = ""
	p.outbox.add(f.edit)
}

// showFixed shows what cannot be edited, without following where it leads.
func (p *panels) showFixed(label string, v reflect.Value) {
	p.caption(label, 0)
	switch t, kind := schema.Of(v.Type()), v.Kind(); {
	case t.Kind.IsScalar():
		p.ui.Note(schema.FormatScalar(v))
	case allFloats(t):
		p.ui.Note(fmt.Sprintf("%.5v", v))
	case kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array:
		p.ui.Note(counted(v.Len(), "item"))
	case kind != reflect.Struct && v.IsZero():
		p.ui.Note("nil")
	default:
		p.ui.Note(v.Type().String())
	}
}

func allFloats(t *schema.Type) bool {
	return t.Kind == schema.Struct && !slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return !f.Type.Kind.IsFloat() })
}

func isEditable(f schema.Field) bool { return f.Exported && !f.Transient }

// isVector reports whether a type is a struct of the floats X and Y, and perhaps Z.
func isVector(t *schema.Type) bool {
	if !allFloats(t) || len(t.Fields) < 2 || len(t.Fields) > 3 {
		return false
	}
	for i, f := range t.Fields {
		if f.GoName != "XYZ"[i:i+1] || f.Transient {
			return false
		}
	}
	return true
}

// isWrapper reports whether a type is a struct of one number, bool or string that
// can be edited.
func isWrapper(t *schema.Type) bool {
	return len(t.Fields) == 1 && isEditable(t.Fields[0]) && t.Fields[0].Type.Kind.IsScalar()
}
