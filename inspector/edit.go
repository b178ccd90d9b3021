package inspector

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
)

// edit is the one command that the inspector sends. Recordings hold it by these
// names, so they must not change.
type edit struct {
	Do     verb
	Entity ecs.Entity `json:",omitzero"`
	Name   string     `json:",omitzero"` // of a component, or a prefab
	Path   string     `json:",omitzero"` // field names and indexes, each after a dot
	Value  string     `json:",omitzero"`
	At     geom.Vec2  `json:",omitzero"`
}

func (edit) StableName() string { return "inspector.edit" }

type verb string

const (
	setField verb = "set"
	spawn    verb = "spawn"
	clone    verb = "clone"
	despawn  verb = "despawn"
	grab     verb = "grab"
	pull     verb = "pull"
	release  verb = "release"
)

// apply makes the system that carries out a tick's edits. It needs the whole world,
// since an edit may name any component.
func apply(s *app.Setup) func() {
	w := s.World()
	edits := input.CommandsOf[edit](s)
	in := ecs.ResourceOf[Inspector](s)
	return func() {
		for _, e := range edits.All() {
			made, err := e.apply(w)
			in.Selected = cmp.Or(made, in.Selected)
			in.lastError = ""
			if err != nil {
				in.lastError = err.Error()
				s.Logger().Warn("the inspector's edit was not applied", "error", err)
			}
		}
	}
}

// apply returns the entity that the edit made, if any.
func (e edit) apply(w *ecs.World) (made ecs.Entity, err error) {
	if e.Do != spawn && e.Do != release && !w.Alive(e.Entity) {
		return made, fmt.Errorf("entity %v is gone", e.Entity)
	}
	if match := online.MatchOf(w); match != nil && match.IsRemote(e.Entity) {
		return made, fmt.Errorf("entity %v is the server's: edit it there", e.Entity)
	}
	switch e.Do {
	case setField:
		err = e.set(w)
	case spawn:
		made, err = ecs.PrefabsOf(w).Spawn(e.Name)
		if at := ecs.StoreOf[motion.Position](w).Get(made); at != nil {
			*at = motion.Position(e.At)
		}
	case clone:
		made = ecs.PrefabsOf(w).Clone(e.Entity)
	case despawn:
		w.Despawn(e.Entity)
	case grab, pull, release:
		err = e.handle(w)
	default:
		err = fmt.Errorf("unknown edit %q", e.Do)
	}
	return made, err
}

func (e edit) set(w *ecs.World) error {
	store, err := ecs.DynamicOf(w, e.Name)
	if err != nil {
		return err
	}
	field, rest := follow(store.Get(e.Entity), e.Path)
	if !field.CanSet() {
		return fmt.Errorf("entity %v has no %s%s", e.Entity, e.Name, e.Path)
	}
	if t, ok := reflect.TypeAssert[editor](field.Addr()); ok {
		err = t.Edit(rest, func(dst any) error { return parseInto(reflect.ValueOf(dst).Elem(), e.Value) })
	} else {
		err = parseInto(field, e.Value)
	}
	if err != nil {
		return fmt.Errorf("%s%s: %w", e.Name, e.Path, err)
	}
	if store.Info().Type == reflect.TypeFor[motion.Position]() {
		ecs.SenderOf[motion.Teleported](w).Send(motion.Teleported{Entity: e.Entity})
	}
	return nil
}

// editor is a [table] that sets its own entries, by the paths that it lists.
type editor interface {
	Edit(path string, parse func(dst any) error) error
}

// follow returns the part of v at a path, or the zero Value. Unlike an ecs.Field it
// goes through slices and pointers, but not into what the hash leaves out. It stops at an
// editor, and returns the rest of the path.
func follow(v reflect.Value, path string) (part reflect.Value, rest string) {
	names := strings.Split(path, ".")[1:]
	for depth, name := range names {
		v = reflect.Indirect(v)
		if !v.IsValid() {
			break
		}
		if reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[editor]()) {
			return v, strings.Join(names[depth:], ".")
		}
		t := schema.Of(v.Type())
		if member, ok := t.Member(name); ok && !member.Transient {
			v = member.In(v)
		} else if i, err := strconv.Atoi(name); err == nil && t.Kind == schema.Slice && i >= 0 && i < v.Len() {
			v = v.Index(i)
		} else {
			return reflect.Value{}, ""
		}
	}
	return reflect.Indirect(v), ""
}

// parseInto sets a bool, a number or a string from text, or leaves it as it is.
func parseInto(dst reflect.Value, text string) error {
	number := strings.TrimSpace(text)
	switch {
	case dst.Kind() == reflect.String:
		dst.SetString(text)
		return nil
	case dst.Kind() == reflect.Bool:
		if v, err := strconv.ParseBool(number); err == nil {
			dst.SetBool(v)
			return nil
		}
	case dst.CanInt():
		if v, err := strconv.ParseInt(number, 10, dst.Type().Bits()); err == nil {
			dst.SetInt(v)
			return nil
		}
	case dst.CanUint():
		if v, err := strconv.ParseUint(number, 10, dst.Type().Bits()); err == nil {
			dst.SetUint(v)
			return nil
		}
	case dst.CanFloat():
		if v, err := strconv.ParseFloat(number, dst.Type().Bits()); err == nil && !math.IsNaN(v) && !math.IsInf(v, 0) {
			dst.SetFloat(v)
			return nil
		}
	default:
		return errors.New("only numbers, strings and bools can be set")
	}
	return fmt.Errorf("type %v cannot hold %s", dst.Kind(), text)
}
