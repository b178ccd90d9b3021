package physics

import (
	"fmt"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/physics/internal/solver"
)

// Step is the name of the system that moves rigid bodies. It runs in phase [app.Physics],
// after [motion.Move] and before [collision.Move].
const Step = "physics.step"

// Plugin adds the system [Step] and [collision.Plugin]. Using it again does nothing.
func Plugin(a *app.App) error {
	if a.Has(Step) {
		return nil
	}
	if err := a.Use(collision.Plugin); err != nil {
		return err
	}
	w := newWorld(a.World())
	online.Share[RigidBody](a.World(), online.Acts|online.Sent)
	online.Share[Shape](a.World(), online.Sent)
	needs := app.All(app.Needs[RigidBody](), app.Needs[collision.Rigid](),
		app.Needs[Hinge](), app.Needs[Slider](), app.Needs[Distance](), app.Needs[Weld](), app.Needs[Wheel](), app.Needs[Drag]())
	a.Add(app.Physics, Step, w.system, app.After(motion.Move), app.Before(collision.Move), needs)
	return nil
}

// world is the solver, and all that joins it to the entities.
type world struct {
	solver   *solver.Solver
	link     *collision.RigidLink
	declared Settings
	changed  *Settings // the resource, which is zero until the game asks for it
	clock    *app.Clock
	tree     *ecs.Tree
	frozen   *ecs.Reader[ecs.Frozen]
	pushers  *ecs.Reader[Pusher]
	bodies   *Bodies

	companions companions
	mirror     mirror
	proxies    proxies
	ground     ground
	joints     joints
	shown      shown

	stepped bool // the solver's last step was this world's, and not one from before a restore
	family  []ecs.Entity
	stayed  []collision.Contact
}

func newWorld(e *ecs.World) *world {
	w := &world{
		declared: Defaults(),
		changed:  ecs.ResourceOf[Settings](e),
		clock:    ecs.ReadResource[app.Clock](e),
		tree:     ecs.TreeOf(e),
		frozen:   ecs.ReaderOf[ecs.Frozen](e),
		pushers:  ecs.ReaderOf[Pusher](e),
		ground:   ground{plain: ecs.WithDefaults(Surface{}), surfaces: ecs.ReaderOf[Surface](e), all: ecs.QueryOf[surfaceChunk](e)},
	}
	w.solver = solver.New(w, e.Jobs())
	w.companions.init(e)
	w.mirror.init(e, w.solver)
	w.proxies.init(e)
	w.joints.init(e, w)
	w.link = collision.SpaceOf(e).Link(w)
	ecs.ProvideSubsystem(e, &subsystem{world: w})
	w.bodies = BodiesOf(e)
	return w
}

func blame(component string, e ecs.Entity, err error) error {
	return fmt.Errorf("the %s of entity %v: %w", component, e, err)
}

// worldOf declares a read of the solver.
func worldOf(s ecs.Scope) *world {
	if !ecs.HasResource[subsystem](s) {
		panic("physics: the world has no rigid bodies: call App.Use(physics.Plugin) first")
	}
	return ecs.ReadResource[subsystem](s).world
}

func (w *world) settings() *Settings {
	if *w.changed == (Settings{}) {
		return &w.declared
	}
	return w.changed
}

func (w *world) config() solver.Config {
	s := w.settings()
	return solver.Config{Gravity: s.Gravity, Meter: s.Meter, Step: w.clock.Step, SubSteps: s.SubSteps, Sleep: s.Sleep}
}

// refreshBodies brings the mirror up to date. It changes no state.
func (w *world) refreshBodies() {
	count := w.mirror.all.Count()
	if count == 0 && w.mirror.bodies == 0 {
		return
	}
	config := w.config()
	if config != w.solver.Config() && w.settings().Check() != nil {
		return // the step reports it
	}
	w.mirror.rebuild = w.mirror.rebuild || config.Meter != w.solver.Config().Meter
	w.solver.Configure(config)
	w.mirror.refresh(count)
}

// events is what the system Step sends.
type events struct {
	began  *ecs.Sender[collision.Began]
	stayed *ecs.Sender[collision.Stayed]
	ended  *ecs.Sender[collision.Ended]
	broke  *ecs.Sender[Broke]
}

func (w *world) system(s *app.Setup) func() {
	s.World()
	out := events{ecs.SenderOf[collision.Began](s), ecs.SenderOf[collision.Stayed](s), ecs.SenderOf[collision.Ended](s), ecs.SenderOf[Broke](s)}
	return func() {
		if w.companions.count() > 0 || !w.solver.Idle() || w.joints.count() > 0 {
			s.Fail(w.step(&out))
		}
	}
}

func (w *world) step(out *events) error {
	if err := w.settings().Check(); err != nil {
		return err
	}
	if err := w.companions.refresh(); err != nil {
		return err
	}
	w.refreshBodies()
	if err := w.mirror.fault(); err != nil {
		return err
	}
	if err := w.refreshGround(); err != nil {
		return err
	}
	w.refreshProxies()
	if err := w.joints.refresh(); err != nil {
		return err
	}

	if err := w.solver.Step(uint64(w.clock.Tick)); err != nil {
		return err
	}
	w.stepped = true
	w.mirror.writeBack()
	w.sendContacts(out)
	w.joints.breakOff(out.broke)
	return nil
}

// sendContacts sends the events of a step. What touches, and has not just begun to, has stayed.
func (w *world) sendContacts(out *events) {
	for _, c := range w.solver.Ended {
		out.ended.Send(collision.Ended{Contact: c})
	}
	for _, c := range w.solver.Began {
		out.began.Send(collision.Began{Contact: c})
	}
	if !out.stayed.Heard() {
		return // a pile has thousands
	}
	w.stayed = w.solver.AppendTouches(w.stayed[:0], func(a, b ecs.Entity) bool { return !w.frozen.Has(a) && !w.frozen.Has(b) })

	// Both lists are in the order of their pairs.
	began := w.solver.Began
	for _, c := range w.stayed {
		if len(began) > 0 && began[0].A == c.A && began[0].B == c.B {
			began = began[1:]
		} else {
			out.stayed.Send(collision.Stayed{Contact: c})
		}
	}
}
