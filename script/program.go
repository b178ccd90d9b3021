package script

import (
	"errors"
	"io/fs"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/online"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// program is one load of the scripts: a VM, and what its files declared.
type program struct {
	*host
	*bind.Codec

	systems    []systemDeclaration
	handlers   map[string][]handler
	listeners  []listener
	topics     map[string]*topic
	lastTopic  *topic
	heard      map[string]bool // the events that have a handler
	waitedFor  *waitedFor      // nil until it is needed
	commands   map[string]*bind.Held
	scripts    map[string]map[string]*bind.Held
	ticks      map[string]*bind.Held // of the scripts that have one
	blueprints []*blueprint
	hasID      bool // shoal.set_id has named the saves
	migrations []migration
	watchers   []watcher
	defined    []*bind.Component
	assets     map[string]asset.ID // the names that are known to be good
	declared   map[string]assetDeclaration
	resources  map[string]vm.Value // views, which outlast a collection
	scenes     map[string]sceneHooks
	leaves     map[string]leaf
	layers     []string // of collision, by bit
	// plugins are applied when the program is adopted.
	plugins []app.Plugin
	// checks wait until every file has run and every component is known.
	checks []check
	// rehearsals need only the former.
	rehearsals []check

	rand     geom.Rand      // of the top level
	budget   int64          // of each run
	depth    int            // how many runs are under way
	body     func(*program) // of the run that is beginning
	callBody func()
	task     vm.Value // that is running, if it is a table
	thread   vm.Value // of that task, even if it has been cancelled
	resumer  *bind.Held
	taskArgs []vm.Value // scratch
	ownNoise vm.NativeID
	queries  map[string]*query
	spare    [][]entityRow
	actions  map[string]*knownActions
	found    []ecs.Entity  // the result of a search, on its way to Lua
	hit      collision.Hit // likewise
	texts    []string      // likewise
	points   []geom.Vec2   // likewise
	family   []ecs.Entity  // a stack of those that are awaking
	pass     tickPass
	keys     keys
	drawing  *drawing
	finder   nav.Finder

	widgetBody widgetBody
	fillWidget func()                   // runWidgetBody, made once
	newTweens  *ecs.Bundle[tweenHolder] // nil until it is needed
}

// keys are the names that ticks often look for in tables.
type keys struct {
	prefab, children, entity, other vm.Name
	// These are of the registry.
	tasks, taskMeta, awaited, ticks, ticked, callEach vm.Name
}

func newKeys() keys {
	name := func(text string) vm.Name { return vm.Name{Text: text} }
	return keys{
		prefab: name("prefab"), children: name("children"), entity: name("entity"), other: name("other"),
		tasks: name("tasks"), taskMeta: name("task metatable"), awaited: name("awaited"),
		ticks: name("ticks"), ticked: name("ticked"), callEach: name(lib.CallEach),
	}
}

// api lists every function that scripts can call. A new part of the API is a file
// with a method that returns its functions, and a line here.
func (p *program) api() []bind.Func {
	return slices.Concat(
		p.gameAPI(),
		p.assetAPI(),
		p.componentAPI(),
		p.entityAPI(),
		p.queryAPI(),
		p.systemAPI(),
		p.eventAPI(),
		p.timerAPI(),
		p.taskAPI(),
		p.waitAPI(),
		p.tweenAPI(),
		p.dataAPI(),
		p.noiseAPI(),
		p.inputAPI(),
		p.soundAPI(),
		p.cameraAPI(),
		p.mapAPI(),
		p.spaceAPI(),
		p.physicsAPI(),
		p.sceneAPI(),
		p.behaviorAPI(),
		p.navAPI(),
		p.drawAPI(),
		p.textAPI(),
		p.imageAPI(),
		costing(layoutCost, p.uiAPI()),
		costing(fileCost, p.saveAPI()),
		p.storageAPI(),
		p.networkAPI(),
	)
}

// newProgram returns a VM with the API in it.
func (h *host) newProgram() (*program, error) {
	p := &program{
		host: h, rand: h.loadRand, keys: newKeys(), ticks: map[string]*bind.Held{},
		handlers: map[string][]handler{}, commands: map[string]*bind.Held{}, scripts: map[string]map[string]*bind.Held{},
		assets: map[string]asset.ID{}, declared: map[string]assetDeclaration{}, queries: map[string]*query{},
		scenes: map[string]sceneHooks{}, leaves: map[string]leaf{}, resources: map[string]vm.Value{},
		heard: map[string]bool{}, topics: map[string]*topic{}, actions: map[string]*knownActions{}, layers: []string{"default"},
	}
	var err error
	quota := online.QuotaOf(h.world)
	config := vm.Config{Source: h.files.chunk, Require: p.requireAgain, MaxHeap: quota.Memory, Poll: quota.Poll}
	if h.options.NoJIT {
		config.Tier = vm.Interpreted
	}
	p.Codec, err = bind.NewCodec(h.world, lib.Options{Write: h.print, Read: h.files.source, Rand: p.currentRand, Time: p.time}, config)
	if err != nil {
		return nil, err
	}
	p.budget = int64(h.options.Budget)
	p.callBody = p.beginRun
	p.fillWidget = p.runWidgetBody
	p.VM.Register("math.randomseed", p.randomSeed)
	p.ownNoise = p.VM.Register("shoal.new_noise.at", sampleOwnNoise)
	p.Private = privateComponents()
	p.convertEngineTypes()
	p.Aliases = componentAliases(h.bindings)
	p.addProperties()
	for _, b := range p.bindings { // a test does the same for the engine's
		if b.function != nil {
			err = errors.Join(err, b.function.Check())
		}
	}
	if err != nil {
		return nil, err
	}
	for _, f := range p.functions() {
		if err := p.Install(f); err != nil {
			return nil, err
		}
	}
	p.openTasks()
	p.pass.nothing = p.Hold("nothing", p.Native("vm.nothing", func(*vm.VM) int { return 0 }))
	for _, v := range p.values() {
		if err := p.Publish(v.path, v.value); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *program) functions() []bind.Func {
	all := p.api()
	for _, b := range p.bindings {
		if b.function != nil {
			all = append(all, *b.function)
		}
	}
	return all
}

func (p *program) currentRand() *geom.Rand {
	switch p.Mode {
	case bind.Ticking:
		return p.tickRand
	case bind.Loading, bind.Restoring:
		return &p.rand
	}
	return &p.frameRand
}

// load runs the main file in a new program.
func (h *host) load() (*program, error) {
	clear(h.files.read)
	p, err := h.newProgram()
	if err != nil {
		return nil, err
	}
	h.tools.attach(p)
	main, err := h.files.chunk(h.options.Main)
	if errors.Is(err, fs.ErrNotExist) {
		return p, &Error{File: h.options.Main, Message: "a game starts with this file, but it is missing"}
	} else if err != nil {
		return p, err
	}
	return p, p.do(bind.Loading, func(_ *program) { p.invoke(p.VM.Load(main)) })
}

// rehearse tries on apps that are thrown away what could stop the real one from
// starting. Each of its errors may be nil.
func (p *program) rehearse() []error {
	faults := []error{p.checkOrder()}
	for _, c := range p.rehearsals {
		faults = append(faults, c.blame(c.run()))
	}
	return faults
}

// do runs Go code that may call Lua and raise errors. The outermost run has a budget of its own.
func (p *program) do(mode bind.Mode, body func(p *program)) error {
	if p.depth == 0 {
		if mode&outside != 0 {
			p.VM.EnterFrame()
			defer p.VM.EnterTick() // Go reads tables too, for dumps and for the network
		}
		p.VM.SetBudget(p.budget)
	}
	outer := p.Mode
	p.Mode = mode
	p.body = body
	p.depth++
	err := p.VM.Protect(p.callBody)
	p.depth--
	p.Mode = outer
	p.tools.endRun(p)
	p.VM.Unbind()
	return err
}

func (p *program) beginRun() {
	if p.network != nil && p.heap.program == p {
		p.Fixed(&p.match.Table, matchSlot) // which may have come from the server since the last run
	}
	p.body(p)
}

// place is the line of a declaration.
type place struct {
	file string
	line int
}

// here returns the line that is running.
func (p *program) here() place {
	f := p.VM.Place()
	return place{f.File, f.Line}
}

// blame puts an error, if there is one, at the place.
func (at place) blame(err error) error {
	if err == nil {
		return nil
	}
	return &Error{File: at.file, Line: at.line, Message: err.Error(), missing: missingFile(err)}
}

// plugin puts a plugin's error at the place.
func (at place) plugin(plugin app.Plugin) app.Plugin {
	return func(a *app.App) error { return at.blame(plugin(a)) }
}

type check struct {
	place
	run func() error
}

// later has a declaration checked once all the others are known.
func (p *program) later(run func() error) {
	p.checks = append(p.checks, check{p.here(), run})
}

// prepare checks the declarations against each other and makes the prefabs. It
// returns the first fault.
func (p *program) prepare() error {
	for _, c := range p.checks {
		if err := c.run(); err != nil {
			return c.blame(err)
		}
	}
	if faults := p.makePrefabs(); len(faults) > 0 {
		return faults[0]
	}
	for _, component := range p.defined { // for the fields that a save lacks
		component.Store.SetDefaults(component.Defaults)
	}
	for _, b := range p.bindings { // for the views of them that a save holds
		if r := b.resource; r != nil && r.pointer(p.world).Elem().Kind() == reflect.Struct {
			p.ViewResource(r.name, r.pointer(p.world), bind.Ticking)
		}
	}
	p.VM.Settle(p.files.dataHash())
	return nil
}

// invoke calls a script's function from Go, which may then move components.
func (p *program) invoke(fn vm.Value, args ...vm.Value) {
	l := p.VM
	l.Push(fn)
	l.CallTop(l.Return(args...), 0)
	l.Unbind()
}
