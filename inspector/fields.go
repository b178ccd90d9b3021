package inspector

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

const (
	labelShare   = 0.34 // of a row
	mostElements = 64   // of an array or slice
	longStruct   = 8    // fields, beyond which a component starts closed
)

// field is a place in a component: the edit that would set it, and its caption.
type field struct {
	edit
	label string
}

func (f field) child(name, label string) field {
	f.Path, f.label = f.Path+"."+name, label
	return f
}

// key is a widget's label that shows nothing, such as "##Velocity.X".
func (f field) key() string { return "##" + f.Name + f.Path }

// showValue shows any value with the widgets that suit it. It never writes to v.
func (p *panels) showValue(f field, v reflect.Value) {
	for v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Elem().Kind() != reflect.Pointer {
		v = v.Elem()
	}
	if p.showKnown(f, v) {
		return
	}
	switch kind := v.Kind(); {
	case isVector(v.Type()):
		p.caption(f.label, make([]float32, v.NumField())...)
		for i := range v.NumField() {
			p.showScalar(f.child(v.Type().Field(i).Name, ""), v.Field(i))
		}
	case isWrapper(v.Type()):
		p.showValue(f.child(v.Type().Field(0).Name, f.label), v.Field(0))
	case kind == reflect.Struct:
		p.ui.Tree(f.label+f.key(), f.Path == "" && v.NumField() <= longStruct, func() { p.showStruct(f, v) })
	case kind == reflect.Array || kind == reflect.Slice:
		p.ui.Tree(f.label+" ("+grouped(v.Len())+")"+f.key(), false, func() { p.showElements(f, v) })
	case isScalar(v):
		p.showNamedScalar(f, v)
	default:
		p.showFixed(f.label, v)
	}
}

func (p *panels) showStruct(f field, v reflect.Value) {
	for member, value := range v.Fields() {
		label := cmp.Or(member.Tag.Get("name"), member.Name)
		switch {
		case member.Name == "_":
		case !member.IsExported() || isTransient(member):
			p.showFixed(label, value)
		default:
			p.showValue(f.child(member.Name, label), value)
		}
	}
}

func (p *panels) showElements(f field, v reflect.Value) {
	for i := range min(v.Len(), mostElements) {
		p.showValue(f.child(strconv.Itoa(i), strconv.Itoa(i)), v.Index(i))
	}
	if more := v.Len() - mostElements; more > 0 {
		p.ui.Note("and " + grouped(more) + " more")
	}
}

// showKnown shows the engine's types whose numbers would say little.
func (p *panels) showKnown(f field, v reflect.Value) bool {
	switch v.Type() {
	case reflect.TypeFor[ecs.Entity]():
		e, _ := reflect.TypeAssert[ecs.Entity](v)
		p.showLink(f.label, e)
	case reflect.TypeFor[draw.Color]():
		p.ui.Scope(f.Entity.Bits(), func() { p.showColor(f, p.pending(f, v)) })
	case reflect.TypeFor[asset.ID]():
		name := "none"
		if id := asset.ID(v.Uint()); id != 0 {
			name = cmp.Or(ecs.ResourceOf[asset.Store](p.world).Name(id), "#"+strconv.FormatUint(v.Uint(), 16))
		}
		p.caption(f.label, 0)
		p.ui.Label(name)
	default:
		return false
	}
	return true
}

// caption begins a row with a label, for widgets of the given widths.
func (p *panels) caption(label string, widths ...float32) {
	p.ui.Row(append([]float32{labelShare}, widths...)...)
	p.ui.Note(label)
}

func (p *panels) showLink(label string, e ecs.Entity) {
	if p.caption(label, 0); !p.world.Alive(e) {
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
		if text = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(text), "#"), "0x"); len(text) == 6 {
			text += "ff"
		}
		if n, err := strconv.ParseUint(text, 16, 32); err == nil && len(text) == 8 {
			p.propose(f, v, strconv.FormatUint(n, 10))
		} else {
			p.lastError = f.Name + f.Path + ": write a colour as RRGGBB or RRGGBBAA"
		}
	}
	border := p.ui.Theme.Dim
	p.ui.Custom("", p.ui.Theme.RowHeight, func(l *draw.List, cell geom.Rect) {
		l.Rect(cell.Grow(-3), draw.Fill(color))
		l.Rect(cell.Grow(-3), draw.Stroke(border, l.Pixel()))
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
	switch v = p.pending(f, v); {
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
		if text := plain(v); u.TextField(f.key(), &text) {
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
	f.Value, p.lastError = text, ""
	p.outbox.add(f.edit)
}

// showFixed shows what cannot be edited, without following where it leads.
func (p *panels) showFixed(label string, v reflect.Value) {
	p.caption(label, 0)
	switch kind := v.Kind(); {
	case isScalar(v):
		p.ui.Note(plain(v))
	case kind == reflect.Struct && isFlat(v):
		p.ui.Note(fmt.Sprintf("%.5v", v))
	case kind == reflect.Map || kind == reflect.Slice || kind == reflect.Array:
		p.ui.Note(counted(v.Len(), "item"))
	case kind != reflect.Struct && v.IsZero():
		p.ui.Note("nil")
	default:
		p.ui.Note(v.Type().String())
	}
}

// plain writes a scalar as parseInto reads it, whatever methods its type has.
func plain(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.Kind() == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	}
	return v.String()
}

func isScalar(v reflect.Value) bool {
	return v.CanInt() || v.CanUint() || v.CanFloat() || v.Kind() == reflect.Bool || v.Kind() == reflect.String
}

func isFlat(v reflect.Value) bool {
	for _, member := range v.Fields() {
		if !member.CanFloat() {
			return false
		}
	}
	return true
}

// isVector reports whether a type is a struct of the floats X and Y, and perhaps Z.
func isVector(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.NumField() > 3 {
		return false
	}
	for i := range t.NumField() {
		f := t.Field(i)
		if kind := f.Type.Kind(); f.Name != "XYZ"[i:i+1] || isTransient(f) || kind != reflect.Float32 && kind != reflect.Float64 {
			return false
		}
	}
	return true
}

// isWrapper reports whether a type is a struct of one number, bool or string that
// can be edited.
func isWrapper(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() != 1 {
		return false
	}
	f := t.Field(0)
	return f.IsExported() && !isTransient(f) && isScalar(reflect.Zero(f.Type))
}
