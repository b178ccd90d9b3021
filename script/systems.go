package script

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// phase is when a script's system runs.
type phase uint8

const (
	tickPhase phase = iota
	preTickPhase
	physicsPhase
	postTickPhase
	framePhase
	drawPhase // in the world's coordinates
	hudPhase  // in the screen's
)

func (ph phase) app() app.Phase {
	return [...]app.Phase{app.Tick, app.PreTick, app.Physics, app.PostTick, app.Frame, app.Draw, app.Draw}[ph]
}

type systemOptions struct {
	bind.ByName
	Phase phase
	// Names of systems, the game's or the engine's.
	After, Before []string `lua:"string|string[]"`
	// It runs only while one of these is on top, or if it draws, while one is open.
	Scene []string `lua:"string|string[]"`
	// Where a draw or hud system draws, among the layers of sprites.
	Layer int16
	// Where it runs in a game with a network.
	Side side
}

type systemDeclaration struct {
	place
	name          string
	phase         phase
	after, before []string
	scenes        []string
	layer         int16
	run           *bind.Held
	side          side
	// generator, unless nil, is the sound whose samples run returns.
	generator *generator
}

// sameRules reports whether the app need not hear of a change from d to e.
func (d systemDeclaration) sameRules(e systemDeclaration) bool {
	return d.name == e.name && d.phase == e.phase && d.side == e.side && slices.Equal(d.after, e.after) && slices.Equal(d.before, e.before)
}

func (d systemDeclaration) options() []app.Option {
	return []app.Option{app.After(d.after...), app.Before(d.before...)}
}

func (p *program) systemAPI() []bind.Func {
	return []bind.Func{
		def("shoal.system(name, options?, run: fun(dt: number))", bind.Loading,
			"Adds a function to run on each tick, or in another phase. Systems run as they were declared, unless\n"+
				"after and before name others, the game's or the engine's. With a scene, it runs only there.", p.declareSystem),
	}
}

func named(name string) func(systemDeclaration) bool {
	return func(d systemDeclaration) bool { return d.name == name }
}

// isGoSystem reports whether a name is that of a system or a set that no script declared.
func (h *host) isGoSystem(name string) bool {
	return h.app.Has(name) && !slices.ContainsFunc(h.systems, named(name))
}

func (p *program) declareSystem(name string, o systemOptions, run bind.LuaFunction) error {
	if name == "" || p.isGoSystem(name) || slices.ContainsFunc(p.systems, named(name)) {
		return fmt.Errorf("the name %q is empty or taken", name)
	}
	if o.Side != bothSides && p.network == nil {
		return errNoNetwork
	}
	p.checkScenes(o.Scene)
	p.systems = append(p.systems, systemDeclaration{p.here(), name, o.Phase, o.After, o.Before, o.Scene, o.Layer, p.Hold("system "+name, run.Value), o.Side, nil})
	return nil
}

// checkOrder finds the faults in the order of the systems on an app that is thrown
// away, so that they have a line and cannot stop a game that is being reloaded.
func (p *program) checkOrder() error {
	trial := app.New(app.Config{Workers: 1})
	defer trial.Close()
	idle := func(*app.Setup) func() { return func() {} }
	for _, s := range p.app.AppendSystems(nil) {
		if p.isGoSystem(s.Name) {
			trial.Add(s.Phase, s.Name, idle)
		}
	}
	for _, d := range p.systems {
		for _, name := range slices.Concat(d.after, d.before) {
			if !trial.Has(name) && p.isGoSystem(name) {
				trial.Configure(name)
			}
		}
		trial.Add(d.phase.app(), d.name, idle, d.options()...)
	}
	err := trial.Start()
	if fault, ok := errors.AsType[*app.OrderError](err); ok {
		return p.culprit(fault).blame(err)
	}
	return err
}

// scriptSystem runs the system that is at an index in whichever program is current.
//
//go:noinline
func (h *host) scriptSystem(index int, ph phase) app.System {
	return func(s *app.Setup) func() {
		s.World()
		frame := ecs.ReadResource[app.FrameClock](s)
		mode := bind.Ticking
		picture := (*drawing)(nil)
		if ph == framePhase {
			mode = bind.Framing
		} else if ph > framePhase {
			mode = bind.Drawing
			picture = newDrawing(s, ph == hudPhase)
		}
		body := func(p *program) {
			d := &p.systems[index]
			if d.generator != nil {
				p.generate(d)
				return
			}
			dt := h.step()
			if mode != bind.Ticking {
				dt = frame.Delta.Seconds()
			}
			if !p.inScenes(d.scenes, mode == bind.Drawing) {
				return
			}
			p.drawing = picture
			if picture != nil {
				picture.begin(d.layer)
			}
			mail := len(p.memory.Mail)
			p.invoke(d.run.Value(), vm.Number(dt))
			p.holdBack(mail)
		}
		return func() { s.Fail(h.run(mode, body)) }
	}
}

// updateSystem is [Update].
func (h *host) updateSystem(s *app.Setup) func() {
	w := s.World()
	awake := ecs.Without[ecs.Frozen]()
	outcomes := input.CommandsOf[save.Outcome](w)
	newborns := ecs.NodesOf[entityRow](w, ecs.With[newborn]())
	timers := ecs.NodesOf[entityRow](w, ecs.With[timer](), awake)
	scripts := ecs.NodesOf[scriptRow](w, awake)
	body := func(p *program) {
		p.awakenAll(newborns)
		p.runCommands()
		p.tellOutcomes(outcomes)
		p.visit(timers, p.advanceTimer)
		p.deliverMail()
		p.runTasks()
		p.tickScripts(scripts)
	}
	return func() {
		s.Fail(h.absorb(h.unreported))
		owed := h.owed
		h.owed = nil
		h.unreported = nil
		for _, setUp := range owed {
			s.Fail(h.setUp(setUp))
		}
		s.Fail(h.run(bind.Ticking, body))
	}
}

// culprit returns the place of a system at fault that has declared an order.
func (p *program) culprit(fault *app.OrderError) place {
	i := slices.IndexFunc(p.systems, func(d systemDeclaration) bool {
		return len(d.after)+len(d.before) > 0 && slices.Contains(fault.Systems, d.name)
	})
	return p.systems[i].place // only scripts' systems have an order in the trial
}
