package input

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
)

// The names of the plugin's systems, to order others against.
const (
	// ReadDevices gathers the frame's events, in phase [app.Poll].
	ReadDevices = "input.poll"
	// MapActions turns those that nothing took into actions, and publishes each raw
	// [Event] on the app's bus, later in that phase.
	MapActions = "input.actions"
	// BeginTick puts the tick's input in [State], in phase [app.PreTick].
	BeginTick = "input.tick"
)

// Plugin provides the resources [Devices], [Map], [State] and [Stack], and
// declares the axis "move" on WASD, the arrows, a gamepad and a finger's drag.
// Using it again does nothing, and the other plugins of this package use it.
func Plugin(a *app.App) error {
	if ecs.HasResource[Map](a.World()) {
		return nil
	}
	m := newMap()
	ecs.Provide(a.World(), m)
	ecs.Provide(a.World(), m.devices)
	a.Add(app.Poll, ReadDevices, poll)
	a.Add(app.Poll, MapActions, makeActions, app.After(ReadDevices))
	a.Add(app.PreTick, BeginTick, makeTick)
	return m.define("move", true, "WASD Arrows LeftStick DPad Drag", nil)
}

func poll(s *app.Setup) func() {
	m := ecs.ResourceOf[Map](s)
	d := ecs.ResourceOf[Devices](s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		if m.file != nil {
			m.file.emitDue(clock.Tick, d)
		}
		d.beginFrame()
		d.Take(m.captureEvent)
	}
}

func makeActions(s *app.Setup) func() {
	m := ecs.ResourceOf[Map](s)
	d := ecs.ReadResource[Devices](s)
	stack := ecs.ReadResource[Stack](s)
	pace := ecs.ReadResource[app.Pace](s)
	bus := ecs.ResourceOf[event.Bus](s)
	return func() {
		s.Fail(m.reroute(stack.Layers))
		m.applyFrame(d)
		if pace.Paused && pace.Steps == 0 || pace.Hold || pace.Speed <= 0 { // no tick will come
			m.dropEdges()
		}
		for _, e := range d.events {
			event.Publish(bus, e)
		}
	}
}

func makeTick(s *app.Setup) func() {
	m := ecs.ResourceOf[Map](s)
	m.SetSource(fromDevices, m.deviceSource(ecs.ReadResource[Devices](s)))
	state := ecs.ResourceOf[State](s)
	clock := ecs.ReadResource[app.Clock](s)
	return func() {
		state.Before.CopyFrom(&state.Now)
		m.fill(s.Pass(), clock.Tick, &state.Now)
	}
}

func withMap(use func(*Map) error) app.Plugin {
	return func(a *app.App) error {
		if err := Plugin(a); err != nil {
			return err
		}
		return use(ecs.ResourceOf[Map](a.World()))
	}
}

// Button declares an action whose value runs from 0 to 1, with its bindings, such
// as "Space MouseLeft PadSouth". Declaring an action again replaces its bindings.
func Button(name, bindings string, options ...Option) app.Plugin {
	return declare(name, false, bindings, options)
}

// Axis is [Button] for an action whose value is a direction, no longer than 1,
// with bindings such as "WASD LeftStick". The wheel adds its notches on top.
func Axis(name, bindings string, options ...Option) app.Plugin {
	return declare(name, true, bindings, options)
}

func declare(name string, axis bool, bindings string, options []Option) app.Plugin {
	return withMap(func(m *Map) error {
		if err := m.define(name, axis, bindings, options); err != nil {
			return fmt.Errorf("action %q: %w", name, err)
		}
		return nil
	})
}

// Context declares a set of bindings for the [Stack]. They are lines as
// [Map.Decode] reads them, for actions that are already declared.
func Context(name, bindings string) app.Plugin {
	return withMap(func(m *Map) error {
		if err := checkName(name); err != nil {
			return fmt.Errorf("context %q: %w", name, err)
		}
		before := m.contexts
		if !slices.Contains(m.contexts, name) {
			m.contexts = append(m.contexts, name)
		}
		lists, err := m.parseBindingsFile("context "+name, []byte(bindings), name)
		if err != nil {
			m.contexts = before
			return err
		}
		maps.Copy(m.defaults, lists)
		maps.Copy(m.bound, lists)
		m.stale = true
		return nil
	})
}

// Play makes an input file, rather than the devices, supply each tick's actions
// and pointers. Use it after the game has declared its actions. A line is
//
//	TICK [pN] ACTION VALUE [VALUE]
//
// and its value holds until changed. The first tick is 0. The action "pointer"
// sets the pointer in the world. A player who is named is added. An error gives
// the file's name and the line.
func Play(name string, data []byte) app.Plugin {
	return withMap(func(m *Map) error {
		s, err := m.parseInputFile(name, data)
		if err != nil {
			return err
		}
		m.file = s
		m.SetSource(fromFile, m.fileSource)
		m.SetPlayers(max(m.Players(), s.players))
		return nil
	})
}
