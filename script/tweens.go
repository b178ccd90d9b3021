package script

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

func (p *program) tweenAPI() []bind.Func {
	return []bind.Func{
		def("Entity:tween(...)", bind.Ticking,
			"Plays steps such as { \"Position\", { 40, 0 }, 0.5, ease = \"out_back\" }, in turn unless one is together, beside any\n"+
				"other tweens. It returns an entity that lasts as long: despawn that to stop them, or wait for it.", in2out2(p.startTweens)),
	}
}

// tweenHolder is the child that plays the steps of one call.
type tweenHolder struct{ Tweens gameplay.Tweens }

func (p *program) startTweens(e bind.Living, steps []gameplay.Tween) (ecs.Entity, error) {
	if p.options.NoKit {
		return ecs.Entity{}, errors.New("this game has no gameplay kit")
	}
	for _, step := range steps {
		// The tween would find this out a tick later, with no line to show.
		name, rest, _ := strings.Cut(step.Field, ".")
		component, err := p.Component(name)
		if err != nil { // it may be the package of a name such as render.Bloom
			short, _, _ := strings.Cut(rest, ".")
			component, err = p.Component(name + "." + short)
		}
		if err == nil && step.Target == (ecs.Entity{}) && component.Store.Address(e.Entity) == nil {
			return ecs.Entity{}, fmt.Errorf("the entity has no %s", component.Name)
		}
	}
	p.VM.Charge(spawnCost)
	if p.newTweens == nil {
		p.newTweens = ecs.BundleOf[tweenHolder](p.world)
	}
	holder := p.newTweens.Spawn(tweenHolder{gameplay.Tweens{Steps: steps, Target: e.Entity, Despawn: true}})
	p.tree.Attach(holder, e.Entity)
	return holder, nil
}

// readTween lets a script name the field as it would reach it, as in "Sprite.tint", and
// give the field, the goal and the seconds with no names.
func (p *program) readTween(v vm.Value, dst *gameplay.Tween) error {
	if !v.IsTable() {
		return p.readTweenFields(v, dst)
	}
	l := p.VM
	field := l.Get(v, vm.Int(1))
	goal := l.Get(v, vm.Int(2))
	seconds := l.Get(v, vm.Int(3))
	if !field.IsString() || goal == vm.Nil {
		return p.readTweenFields(v, dst)
	}
	_, typ, err := p.tweenPath(p.Text(field))
	if err != nil {
		return err
	}
	if typ == reflect.TypeFor[render.Uniforms]() {
		typ = p.uniformTypeOf(goal)
	}
	named := p.Shallow(v)
	for i := 3; i > 0; i-- {
		l.Set(named, vm.Int(i), vm.Nil)
	}
	l.SetField(named, "field", field)
	l.SetField(named, goalOf(typ), goal)
	if seconds != vm.Nil {
		l.SetField(named, "seconds", seconds)
	}
	return p.readTweenFields(named, dst)
}

func (p *program) readTweenFields(v vm.Value, dst *gameplay.Tween) error {
	before := dst.Field
	err := bind.ReadFields(p.Codec, v, dst)
	if dst.Field == before {
		return err
	}
	field := dst.Field
	path, typ, fault := p.tweenPath(field)
	if fault != nil {
		return fault
	}
	dst.Field = path
	// A goal under the wrong name would be ignored, and the tween would go to zero.
	if v.IsTable() && typ != reflect.TypeFor[render.Uniforms]() && p.Field(v, goalOf(typ)) == vm.Nil {
		for _, goal := range [...]string{"to", "to_point", "to_color"} {
			if p.Field(v, goal) != vm.Nil {
				return fmt.Errorf("the goal of %s is %s, not %s", field, goalOf(typ), goal)
			}
		}
	}
	return err
}

// tweenPath returns Go's path to the field that a script names, and the field's type.
func (p *program) tweenPath(field string) (string, reflect.Type, error) {
	path, typ, err := p.ResolvePath(field)
	return path, typ, bind.Within("field", err)
}

func (p *program) readEase(v vm.Value, dst *gameplay.Ease) error {
	var name string
	if err := bind.Read(p.Codec, v, &name); err != nil {
		return err
	}
	if _, ok := gameplay.Ease(name).At(0); !ok {
		return unknown("ease", name, gameplay.Eases())
	}
	*dst = gameplay.Ease(name)
	return nil
}

// goalOf returns the field of a tween that says where a value of a type is to go.
func goalOf(typ reflect.Type) string {
	switch {
	case typ == reflect.TypeFor[draw.Color]():
		return "to_color"
	case typ.Kind() == reflect.Struct && typ.ConvertibleTo(reflect.TypeFor[geom.Vec2]()):
		return "to_point"
	}
	return "to"
}
