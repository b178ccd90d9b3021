package save

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
)

// Outcome answers [Saves.SaveLater] or [Saves.LoadLater], in the order of asking. It reaches
// a tick as a command, to be read with [input.CommandsOf], so that a recording holds it.
// It is also published on the app's bus.
type Outcome struct {
	Slot string
	// Load is false for a save.
	Load bool
	// Error is empty if all went well.
	Error string
	// Unused is [Saves.Unused] of a load, joined by ", ".
	Unused string `json:",omitempty"`
	// Lost is [Saves.Lost] of a load, joined by "; ".
	Lost string `json:",omitempty"`
}

// String gives the fields by name, and leaves out an empty Unused or Lost.
func (o Outcome) String() string {
	text := fmt.Sprintf("{Slot:%s Load:%t Error:%s", o.Slot, o.Load, o.Error)
	if o.Unused != "" {
		text += " Unused:" + o.Unused
	}
	if o.Lost != "" {
		text += " Lost:" + o.Lost
	}
	return text + "}"
}

// StableName is what recordings know the command by.
func (Outcome) StableName() string { return "save.Outcome" }

// Plugin provides the resources [Saves] and [Settings], and uses input.Plugin. It is one of the
// default plugins, where [Saves.Game] is the game's id or title. Using it again does nothing.
func Plugin(a *app.App) error {
	if a.Has(serveSystem) {
		return nil
	}
	if err := a.Use(input.Notice[Outcome]); err != nil {
		return err
	}
	w := a.World()
	s := &Saves{app: a}
	ecs.Provide(w, s)
	ecs.Provide(w, &Settings{saves: s, tables: map[string]*storedTable{}})
	event.Subscribe(a.Bus(), func(app.Ticked) {
		if s.writing != nil {
			s.writing.ticks++
		}
		s.serve()
	})
	event.Subscribe(a.Bus(), func(app.Settled) { s.serve() })
	a.Add(app.Poll, serveSystem, func(setup *app.Setup) func() {
		setup.World()
		return s.serve
	})
	a.OnClose(func() { // a menu may save and quit in one frame
		s.requests = slices.DeleteFunc(s.requests, func(o Outcome) bool { return o.Load })
		s.serve()
		s.answerWrite()
	})
	return nil
}

const serveSystem = "save.serve"

// SaveLater is [Saves.Save] for any system. The world is copied when the tick ends or, from
// a per-frame system, before the next tick. In real time, or if it is large, the copy is
// encoded and written while the game goes on. A failure is also logged.
func (s *Saves) SaveLater(slot string) { s.request(Outcome{Slot: slot}) }

// LoadLater is [Saves.Load] for any system. It takes place when SaveLater would copy the
// world, once any earlier save is written.
func (s *Saves) LoadLater(slot string) { s.request(Outcome{Slot: slot, Load: true}) }

func (s *Saves) request(o Outcome) {
	if s.app == nil {
		panic("save: the plugin is missing: use save.Plugin")
	}
	outlet := s.app.Outlet()
	if o.Load && outlet.Predicts() {
		return // the world is the server's, and only the server's load counts
	}
	outlet.DoAtRest(func() { s.requests = append(s.requests, o) })
}

func (s *Saves) serve() {
	requests := s.requests
	s.requests = nil
	if _, muted := s.Storage.(nowhere); muted {
		return
	}
	if s.writing != nil && s.isWriteDue() {
		s.answerWrite()
	}
	for _, o := range requests {
		s.answerWrite()
		if !o.Load {
			s.beginWrite(o)
			continue
		}
		err := s.Load(o.Slot)
		if err == nil {
			o.Unused = strings.Join(s.unused, ", ")
			o.Lost = strings.Join(s.lost, "; ")
		}
		s.answer(o, err)
	}
}

// answer sends the outcome of a request.
func (s *Saves) answer(o Outcome, err error) {
	if err != nil {
		o.Error = err.Error()
		s.app.Logger().Warn(o.Error)
	}
	if err := input.SenderOf[Outcome](s.app.World()).Send(o); err != nil {
		s.app.Logger().Warn(err.Error())
	}
	event.Publish(s.app.Bus(), o)
}
