package gameplay

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/ticks"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/render"
)

// Tween is the component that changes a field of any component over time, from the
// value that it has as the tween starts. To start again, set a new Tween. For several,
// in turn or at once, see [Tweens].
type Tween struct {
	// Field is a component and a path into it: "Position", "Rotation.Angle" or
	// "Sprite.Tint". It holds a float, a pair of X and Y, or a draw.Color, or is a
	// uniform, as in "Material.Uniforms.Share". With the empty name the tween does nothing.
	Field string
	// Target is the entity whose field it is. Zero means the tween's own. If it dies,
	// the tween finishes.
	Target ecs.Entity

	// To, ToPoint or ToColor is the last value, whichever suits the field. With no
	// colour it goes to white, which as a tint is none.
	To      float32
	ToPoint geom.Vec2
	ToColor draw.Color
	// Relative adds To or ToPoint to the first value.
	Relative bool

	// Seconds is how long it takes, after a Delay.
	Seconds, Delay float32
	Ease           Ease
	// Return makes it go back to the first value, in as long again.
	Return bool
	// Loop makes it start again for ever, from the first value.
	Loop bool
	// Despawn despawns the tween's entity when it finishes, or in a step of [Tweens], the one that it changes.
	Despawn bool
	// Together, in a step of [Tweens], makes it start with the step before.
	Together bool
	// Name is passed on to [TweenFinished].
	Name string
	// Finished is for reading.
	Finished bool

	started   bool    // from or fromColor has been read
	played    int32   // ticks
	carried   float32 // the seconds that rounding has taken from the passes of a Loop
	from      geom.Vec2
	fromColor draw.Color
}

// TweenFinished is the event for a [Tween] that has ended, or for [Tweens].
type TweenFinished struct {
	Entity ecs.Entity
	Name   string
}

// TweenPlugin adds the systems of [Tween] and [Tweens], in phase [app.Tick].
func TweenPlugin(a *app.App) error {
	add[Tween](a, app.Tick, "gameplay.tweens", tween)
	add[Tweens](a, app.Tick, "gameplay.sequences", playSequences)
	online.ShareEvent[TweenFinished](a.World(), online.Witnesses)
	return nil
}

// tweenField is a field that tweens have named.
type tweenField struct {
	name      string // of the component
	component *ecs.Dynamic
	field     *ecs.Field
	box       *ecs.Field // the optional box that holds the field, or nil
	write     func(t *Tween, field reflect.Value, progress float32)
}

// tweenSystem has the whole world, since a tween may name any component.
type tweenSystem struct {
	world  *ecs.World
	step   float32
	fields map[string]*tweenField
}

func tween(s *app.Setup) func() {
	tw := &tweenSystem{s.World(), stepOf(s), map[string]*tweenField{}}
	finished := ecs.SenderOf[TweenFinished](s)
	authority := online.AuthorityOf[Tween](s)
	all := ecs.NodesOf[struct {
		Entity ecs.Entity
		Tween  *Tween
	}](s)
	return func() {
		for n := range all.All() {
			t := n.Tween
			if t.Field == "" || t.Finished || !authority.Decides(n.Entity) {
				continue
			}
			if err := tw.advance(t, cmp.Or(t.Target, n.Entity)); err != nil {
				s.Fail(fmt.Errorf("the tween of entity %v: %w", n.Entity, err))
			}
			if t.Finished {
				finished.Send(TweenFinished{n.Entity, t.Name})
				if t.Despawn {
					s.Despawn(n.Entity)
				}
			}
		}
	}
}

// advance moves a tween on by a tick.
func (tw *tweenSystem) advance(t *Tween, target ecs.Entity) error {
	f, err := tw.find(t.Field)
	switch {
	case err != nil:
		return err
	case !tw.world.Alive(target):
		t.Finished = true
		return nil
	case t.Delay > 0:
		ticks.Down(&t.Delay, tw.step)
		return nil
	case !f.component.Get(target).IsValid(): // which also counts as a change of it
		return fmt.Errorf("entity %v has no %s", target, f.name)
	}

	// The ticks count up to length, and for a Return on to twice that.
	length := min(max(ticks.In(t.Seconds+t.carried, tw.step), 1), 1<<29)
	if !t.started {
		f.component.FillLiteral(target)
	}
	t.played++
	share := float32(min(t.played, 2*length-t.played)) / float32(length)
	progress, ok := t.Ease.At(share)
	if !ok {
		return fmt.Errorf("no ease is named %q%s", t.Ease, suggest.Hint(string(t.Ease), Eases()))
	}
	f.write(t, f.field.Get(target), progress)
	if f.box != nil {
		keepGiven(f.box.Get(target).Addr().Interface().(*geom.Rect))
	}
	t.started = true
	if t.played >= 2*length || t.played >= length && !t.Return {
		t.played = 0
		t.Finished = !t.Loop
		if t.Loop {
			t.carried = geom.Clamp(t.Seconds+t.carried-float32(float32(length)*tw.step), -tw.step, tw.step)
		}
	}
	return nil
}

// find resolves a Tween.Field, once for each path.
func (tw *tweenSystem) find(path string) (*tweenField, error) {
	f := tw.fields[path]
	if f != nil {
		return f, nil
	}
	name, rest := tw.splitPath(path)
	component, err := ecs.DynamicOf(tw.world, name)
	if err != nil {
		return nil, err
	}
	f = &tweenField{name: name, component: component}
	if isUniform, err := f.findUniform(rest); err != nil {
		return nil, err
	} else if isUniform {
		tw.fields[path] = f
		return f, nil
	}
	f.field, err = component.Field(rest)
	if err != nil {
		return nil, err
	}
	switch typ := f.field.Type(); {
	case typ.Kind() == reflect.Float32 || typ.Kind() == reflect.Float64:
		f.write = (*Tween).writeNumber
	case typ == reflect.TypeFor[draw.Color]():
		f.write = (*Tween).writeColor
	case typ.ConvertibleTo(reflect.TypeFor[geom.Vec2]()):
		f.write = (*Tween).writePoint
	default:
		return nil, fmt.Errorf("%s is of type %v, and only a float, a point or a colour can be tweened", path, typ)
	}
	if box := optionalBox(component.Info().Type); box != "" && strings.HasPrefix(rest, box+".") {
		f.box, err = component.Field(box)
	}
	tw.fields[path] = f
	return f, err
}

// splitPath returns the name of the component that a path begins with, and the rest. A name
// such as render.Bloom may be given without its package, unless a component has that name itself.
func (tw *tweenSystem) splitPath(path string) (name, rest string) {
	first, afterFirst, _ := strings.Cut(path, ".")
	second, afterSecond, _ := strings.Cut(afterFirst, ".")
	name, rest = first, afterFirst
	for _, c := range tw.world.ComponentTypes() {
		switch {
		case c.Name == first:
			return first, afterFirst
		case c.Name == first+"."+second:
			name, rest = c.Name, afterSecond
		case strings.HasSuffix(c.Name, "."+first):
			name, rest = c.Name, afterFirst
		}
	}
	return name, rest
}

// optionalBox returns the box of a component whose zero means that none is given, or "".
func optionalBox(component reflect.Type) string {
	switch component {
	case reflect.TypeFor[render.Sprite](), reflect.TypeFor[render.Rope](), reflect.TypeFor[render.Trail](),
		reflect.TypeFor[render.NineSlice](), reflect.TypeFor[render.Mask]():
		return "Src"
	case reflect.TypeFor[render.Emitter]():
		return "Particle.Src"
	case reflect.TypeFor[render.Camera]():
		return "Bounds"
	case reflect.TypeFor[Bounded]():
		return "Area"
	}
	return ""
}

// keepGiven makes a box that has shrunk to zero a speck, so that it does not jump to everything.
func keepGiven(box *geom.Rect) {
	const speck = 0x1p-40
	*box = cmp.Or(*box, geom.Rect{Max: geom.XY(speck, speck)})
}

func (t *Tween) writeNumber(field reflect.Value, progress float32) {
	t.write(field, &t.from.X, t.To, progress)
}

func (t *Tween) writePoint(field reflect.Value, progress float32) {
	t.write(field.Field(0), &t.from.X, t.ToPoint.X, progress)
	t.write(field.Field(1), &t.from.Y, t.ToPoint.Y, progress)
}

func (t *Tween) write(field reflect.Value, from *float32, to, progress float32) {
	if !t.started {
		*from = float32(field.Float())
	}
	if math.IsInf(float64(*from), 0) { // no limit, from which there is no way but a jump
		if !t.Relative {
			field.SetFloat(float64(to))
		}
		return
	}
	if t.Relative {
		to += *from
	}
	field.SetFloat(float64(float32(*from*(1-progress)) + float32(to*progress))) // exact at both ends
}

func (t *Tween) writeColor(field reflect.Value, progress float32) {
	if !t.started {
		t.fromColor = cmp.Or(draw.Color(field.Uint()), draw.White)
	}
	goal := cmp.Or(t.ToColor, draw.White)
	if goal == draw.Clear {
		goal = 0
	}
	var mixed uint64
	for shift := 0; shift < 32; shift += 8 {
		from, to := uint8(t.fromColor>>shift), uint8(goal>>shift)
		channel := geom.Lerp(float32(from), float32(to), progress)
		rounded := geom.Int32(geom.Clamp(channel+0.5, 0, 255)) // an ease may overshoot
		mixed |= uint64(rounded) << shift
	}
	field.SetUint(cmp.Or(mixed, uint64(draw.Clear)))
}
