package script

import (
	"cmp"
	"errors"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/scene"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/tilemap"
)

// host is what outlasts a reload: the app, and the handles on its world. Every
// system of the plugin holds the whole world, so they all share these.
type host struct {
	app      *app.App
	world    *ecs.World
	options  Options
	bindings []Binding
	goEvents map[string]*eventLink
	reserved []engineEvent
	files    *files
	tools    *tools

	// program is the code that runs. It is nil only if the first load failed.
	program *program
	// fault stops every script until a load succeeds. rejected is why the last load failed.
	fault, rejected *Error
	wasPaused       bool   // before the fault
	crashReport     string // where the report of a fault is, in a game that cannot be edited
	// owed is set-up, such as the start of the game, that a fault has put off.
	owed []func(*program)

	clock      *app.Clock
	calendar   *calendar
	sceneState *scene.State
	memory     *memory
	match      *matchState
	heap       *heap
	holders    []holder
	restores   uint64 // of the world, when the scripts last caught up with them
	started    bool

	network *network // nil until a script asks for one

	saves      *save.Saves
	stored     map[string]stored // by name
	unreported error             // of a migration or a hook, which no system was there to fail with

	physics      physicsSettings
	labels       *ecs.Labels
	tree         *ecs.Tree
	prefabs      *ecs.Prefabs
	scripted     *ecs.Store[scripted]
	states       *ecs.Store[ownState]
	newborns     *ecs.Store[newborn]
	timers       *ecs.Store[timer]
	positions    *ecs.Reader[motion.Position]
	places       *ecs.Store[motion.Position]
	teleports    *ecs.Sender[motion.Teleported]
	newTimers    *ecs.Bundle[struct{ Timer timer }]
	levels       *tilemap.Levels
	newbornStore *ecs.Dynamic
	scriptNames  *ecs.Reader[scripted]
	frozen       *ecs.Reader[ecs.Frozen]
	orders       input.Commands[command]

	// The random numbers of ticks, of the top level at each load, and of frames.
	tickRand            *geom.Rand
	loadRand, frameRand geom.Rand
	topLevelDrew        bool // as the game started; it is noted only in one for a network

	systems  []systemDeclaration       // those that are in the app
	versions map[string][]*ecs.Dynamic // of each component that scripts have defined
}

func newHost(a *app.App, options Options) (*host, error) {
	w := a.World()
	if !ecs.HasResource[asset.Store](w) || !ecs.HasResource[render.Canvas](w) {
		return nil, errors.New("script: the default plugins are missing: make the app with shoal.New or shoal.Main")
	}
	plugins := enginePlugins()
	bindings := engineBindings()
	if !options.NoKit {
		plugins = append(plugins, kitPlugins()...)
		bindings = append(bindings, kitBindings()...)
	}
	if err := a.Use(plugins...); err != nil {
		return nil, err
	}
	if ecs.HasResource[heap](w) {
		return nil, errors.New("script: this app has scripts already")
	}
	ecs.Register[newborn](w, ecs.Sparse)
	h := &host{
		app: a, world: w, options: options.withDefaults(), bindings: overlay(bindings, options.Expose),
		files: newFiles(ecs.ResourceOf[asset.Store](w)),
		clock: ecs.ReadResource[app.Clock](w), memory: ecs.ResourceOf[memory](w), sceneState: ecs.ReadResource[scene.State](w),
		labels: ecs.LabelsOf(w), tree: ecs.TreeOf(w), prefabs: ecs.PrefabsOf(w),
		scripted: ecs.StoreOf[scripted](w), states: ecs.StoreOf[ownState](w),
		newborns: ecs.StoreOf[newborn](w), timers: ecs.StoreOf[timer](w), orders: input.CommandsOf[command](w),
		versions: map[string][]*ecs.Dynamic{}, stored: map[string]stored{},
	}
	h.calendar = ecs.ResourceOf[calendar](w)
	h.calendar.Began = a.Began().Unix()
	h.saves = ecs.ResourceOf[save.Saves](w)
	h.match = ecs.ResourceOf[matchState](w)
	h.positions = ecs.ReaderOf[motion.Position](w)
	h.reserved = engineEvents()
	h.goEvents = linkEvents(h.bindings)
	h.frozen = ecs.ReaderOf[ecs.Frozen](w)
	h.heap = new(heap)
	ecs.ProvideSubsystem(w, h.heap)
	h.saves.AskForLosses(func() []string { return h.heap.news.Lost })
	seed := *ecs.RandOf(w)
	h.loadRand = seed.Fork(1)
	h.frameRand = seed.Fork(2)
	for _, b := range h.bindings {
		if b.component != nil {
			b.component.register(w)
		}
	}
	for _, name := range []string{ownState{}.StableName(), timer{}.StableName()} {
		store, err := ecs.DynamicOf(w, name)
		if err != nil {
			return nil, err
		}
		h.watchTables(store)
	}
	h.places = ecs.StoreOf[motion.Position](w)
	h.teleports = ecs.SenderOf[motion.Teleported](w)
	h.newTimers = ecs.BundleOf[struct{ Timer timer }](w)
	h.levels = tilemap.LevelsOf(w)
	var err error
	h.newbornStore, err = ecs.DynamicOf(w, newborn{}.StableName())
	if err != nil {
		return nil, err
	}
	h.scriptNames = ecs.ReaderOf[scripted](w)
	h.watchScripts()
	h.markRestoresSeen()
	return h, nil
}

func (h *host) install() (err error) {
	h.tools, err = newTools(h)
	if err != nil {
		return err
	}
	h.app.Add(app.Startup, "script.start", h.startSystem)
	h.app.Add(app.Poll, "script.reload", h.reloadSystem)
	h.app.Add(app.Tick, Update, h.updateSystem)
	h.app.Add(app.PostTick, Deliver, h.deliverSystem, app.After(collision.Detect))
	h.app.Add(app.Draw, "script.fault", h.faultSystem)
	h.app.OnFailure(h.takeFailure)
	p, err := h.load()
	if err == nil {
		err = cmp.Or(p.rehearse()...)
	}
	if err == nil {
		err = h.adopt(p)
	}
	if err == nil {
		return nil
	}
	if !h.options.WaitForFix {
		return asError(err)
	}
	h.halt(asError(err))
	return nil
}

// startSystem finishes the first load, now that every system has named its components.
func (h *host) startSystem(s *app.Setup) func() {
	s.World()
	h.tickRand = ecs.RandOf(s)
	return func() {
		again := h.started // after App.Restart
		h.started = true
		if again {
			s.Fail(h.reseed())
		} else if h.fault == nil {
			err := h.program.prepare()
			if err == nil {
				h.heap.takeOver(h.program)
			} else if err := h.absorb(err); err != nil {
				s.Fail(err)
				return
			}
		}
		h.app.MarkStart()
		s.Fail(h.setUp(func(p *program) { p.callHandlers(startEvent) }))
	}
}

// run runs the scripts in a mode, unless a fault has stopped them. It returns their
// error if there is no window to show it in.
func (h *host) run(mode bind.Mode, body func(p *program)) error {
	if h.fault != nil {
		return nil //nolint:nilerr // the fault is on show
	}
	if err := h.noticeRestore(); err != nil {
		return h.absorb(err)
	}
	return h.absorb(h.program.do(mode, body))
}

// setUp is run for what happens only once. After a fault, it is undone and owed.
func (h *host) setUp(body func(p *program)) error {
	if h.fault == nil {
		if !h.showsFaults() {
			return h.run(bind.Ticking, body)
		}
		var before ecs.Snapshot
		h.world.Snapshot(&before)
		if err := h.run(bind.Ticking, body); h.fault == nil {
			return err
		}
		h.world.Restore(&before)
	}
	h.owed = append(h.owed, body)
	return nil
}

func (h *host) markRestoresSeen() { h.restores = h.world.Restores() }

func (h *host) showsFaults() bool {
	return h.options.WaitForFix || ecs.ReadResource[render.Output](h.world).Size.X > 0
}

func (h *host) absorb(err error) error {
	switch {
	case err == nil:
		return nil
	case !h.showsFaults():
		return asError(err)
	}
	h.halt(asError(err))
	return nil
}

// takeFailure pauses for an error of one of Go's systems, whose cause may well be a
// name in a script. If frames still fail after that, the game has to end.
func (h *host) takeFailure(err error) bool {
	failure, ok := errors.AsType[*app.SystemError](err)
	if !ok || failure.Stack != "" || h.fault != nil || !h.options.WaitForFix {
		return false
	}
	h.halt(asError(err))
	return true
}

func (h *host) halt(fault *Error) {
	pace := h.app.Pace()
	if h.fault == nil {
		h.wasPaused = pace.Paused
	}
	h.fault = fault
	pace.Paused = true
	if h.files.editable() {
		h.logFault("the game is paused until a script is saved", fault)
	} else {
		h.logFault("the game has stopped", fault)
	}
}

func (h *host) logFault(what string, fault *Error) {
	h.app.Logger().Error(what + ": " + fault.Error() + "\n" + fault.Traceback())
}
