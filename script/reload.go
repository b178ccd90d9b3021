package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/luatools"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/script/internal/bind"
)

// reloadSystem loads all the scripts again when the store has reloaded one. After an
// error it does so for any file, as the cure may be a picture or a map.
func (h *host) reloadSystem(s *app.Setup) func() {
	s.App()
	seen := h.files.store.Version()
	return func() {
		if h.fault != nil {
			h.app.Pace().Paused = true // whatever a debugging panel has asked for
			h.reportCrash()
		}
		if h.files.store.Version() == seen {
			return
		}
		if h.fault != nil || h.rejected != nil || h.files.changed() {
			s.Fail(h.reload())
		}
		seen = h.files.store.Version()
	}
}

// reportCrash reports a fault that no edit can cure, once.
func (h *host) reportCrash() {
	w := h.app.World()
	if h.files.editable() || !ecs.HasResource[luatools.Link](w) {
		return
	}
	if link := ecs.ResourceOf[luatools.Link](w); link.ReportCrash != nil {
		h.crashReport = link.ReportCrash(h.fault)
		link.ReportCrash = nil
	}
}

// reload runs the scripts in a new VM, and only if that goes well drops the old one.
func (h *host) reload() error {
	p, err := h.load()
	if err == nil {
		err = cmp.Or(p.rehearse()...)
	}
	if err == nil {
		err = p.prepare()
	}
	if err == nil {
		err = h.adopt(p)
	}
	if err != nil {
		h.rejected = asError(err)
		h.logFault("kept the old scripts", h.rejected)
		return nil
	}
	if h.fault != nil {
		h.app.Pace().Paused = h.wasPaused
	}
	h.fault = nil
	h.rejected = nil
	h.heap.takeOver(p)
	p.migrate()
	h.markRestoresSeen()
	event.Publish(h.app.Bus(), app.Edited{Why: "reloaded the scripts"})
	return h.run(bind.Ticking, func(p *program) {
		h.app.Logger().Info("reloaded the scripts")
		if len(h.owed) == 0 {
			p.callHandlers(reloadedEvent)
		}
	})
}

// adopt makes p the program that runs.
func (h *host) adopt(p *program) error {
	for _, plugin := range p.plugins {
		if err := plugin(h.app); err != nil {
			return err
		}
	}
	if !slices.EqualFunc(h.systems, p.systems, systemDeclaration.sameRules) {
		for _, d := range h.systems {
			if err := h.app.Remove(d.name); err != nil {
				return err
			}
		}
		for i, d := range p.systems {
			h.app.Add(d.phase.app(), d.name, h.scriptSystem(i, d.phase), append(d.options(), d.side.option())...)
		}
	}
	h.program = p
	h.systems = p.systems
	return nil
}

// faultSystem shows an error over everything else.
func (h *host) faultSystem(s *app.Setup) func() {
	canvas := render.CanvasOf(s)
	fonts := render.FontsOf(s)
	paint := func(l *draw.List, _ *render.View) { h.paintFault(l, fonts, canvas.Size()) }
	return func() {
		if h.fault != nil || h.rejected != nil {
			canvas.Over(paint)
		}
	}
}

func (h *host) paintFault(l *draw.List, fonts *render.Fonts, screen geom.Vec2) {
	fault := h.fault
	advice := "Paused. Save a file to go on."
	if h.rejected != nil {
		fault = h.rejected
	}
	if h.fault == nil {
		advice = "Not reloaded: the old code is still running."
	} else if !h.files.editable() {
		advice = "The game has stopped because of a fault in it."
	}
	size := min(screen.X/56, screen.Y/30)
	style := render.TextStyle{Font: render.MonoFont, Size: size, Width: screen.X - float32(2*size)}
	paragraphs := []struct {
		text  string
		color draw.Color
	}{
		{fault.Error(), 0xff9d8aff},
		{h.files.line(fault.File, fault.Line), draw.White},
		{strings.ReplaceAll(strings.TrimSpace(fault.Traceback()), "\t", "  "), 0xb4bccdff},
		{advice, 0xffd479ff},
		{h.crashReport, 0xb4bccdff},
	}
	height := size
	for _, p := range paragraphs {
		if p.text != "" {
			height += fonts.Measure(p.text, style).Y + size
		}
	}
	l.Rect(geom.Rect{Max: geom.Vec2{X: screen.X, Y: height}}, draw.Fill(0x1b1420f0))
	at := geom.Vec2{X: size, Y: size}
	for _, p := range paragraphs {
		style.Color = p.color
		if p.text != "" {
			at.Y = fonts.Draw(l, p.text, at, style).Max.Y + size
		}
	}
}
