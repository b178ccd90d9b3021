package script

import (
	"errors"
	"io/fs"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/nav"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua51"
)

// program is one load of the scripts: a VM, and what its files declared.
type program struct {
	*host
	*bind.Codec

	systems    []systemDeclaration
	handlers   map[string][]handler
	listeners  []listener
	commands   map[string]*lua.LFunction
	scripts    map[string]map[string]*lua.LFunction
	blueprints []*blueprint
	hasID      bool // shoal.set_id has named the saves
	migrations []migration
	watchers   []watcher
	defined    []*bind.Component
	assets     map[string]asset.ID // the names that are known to be good
	declared   map[string]assetDeclaration
	scenes     map[string]sceneSpec
	leaves     map[string]leaf
	layers     []string // of collision, by bit
	// plugins are applied when the program is adopted.
	plugins []app.Plugin
	// checks wait until every file has run and every component is known.
	checks []check
	// rehearsals need only the former.
	rehearsals []check

	rand     geom.Rand // of the top level
	tasks    []*task
	task     *task // that is running
	queries  map[string]*query
	spare    [][]entityRow
	drawing  *drawing
	finder   nav.Finder
	building bool // the entities being made are the models of prefabs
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
		p.taskAPI(),
		p.inputAPI(),
		p.soundAPI(),
		p.cameraAPI(),
		p.mapAPI(),
		p.spaceAPI(),
		p.physicsAPI(),
		p.sceneAPI(),
		p.behaviorAPI(),
		p.drawAPI(),
		costing(layoutCost, p.uiAPI()),
		costing(fileCost, p.saveAPI()),
		p.storageAPI(),
		p.networkAPI(),
	)
}

// newProgram returns a VM with the API in it.
func (h *host) newProgram() (*program, error) {
	p := &program{
		host: h, rand: h.loadRand,
		handlers: map[string][]handler{}, commands: map[string]*lua.LFunction{}, scripts: map[string]map[string]*lua.LFunction{},
		assets: map[string]asset.ID{}, declared: map[string]assetDeclaration{}, queries: map[string]*query{},
		scenes: map[string]sceneSpec{}, leaves: map[string]leaf{}, layers: []string{"default"},
	}
	vm := lua51.New(lua51.Config{Output: h.options.Output, Read: h.files.source, Rand: p.currentRand, Budget: h.options.Budget, Resumed: h.usesCoroutine})
	p.Codec = bind.NewCodec(vm, h.world)
	p.Private = privateComponents()
	p.convertEngineTypes()
	p.Aliases = componentAliases(h.bindings)
	p.addProperties()
	for _, f := range p.functions() {
		if err := p.Install(f); err != nil {
			return nil, err
		}
	}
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
	case bind.Loading:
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
	main, err := p.VM.LoadFile(h.options.Main)
	if errors.Is(err, fs.ErrNotExist) {
		return p, &Error{File: h.options.Main, Message: "a game starts with this file, but it is missing"}
	} else if err != nil {
		return p, err
	}
	return p, p.do(bind.Loading, func(_ *program, l *lua.LState) { lua51.Call(l, main) })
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

func (p *program) do(mode bind.Mode, body func(p *program, l *lua.LState)) error {
	outer := p.Mode
	p.Mode = mode
	p.Moves++
	err := p.VM.Do(func(l *lua.LState) { body(p, l) })
	p.Mode = outer
	return err
}

// place is the line of a declaration.
type place struct {
	file string
	line int
}

func placeOf(l *lua.LState) place {
	file, line := lua51.Place(l)
	return place{file, line}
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
func (p *program) later(l *lua.LState, run func() error) {
	p.checks = append(p.checks, check{placeOf(l), run})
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
	return nil
}

// afterRestore drops what belonged to the world as it was, and tells the scripts.
func (p *program) afterRestore() error {
	p.Restores++
	p.tasks = nil
	p.migrate()
	return p.do(bind.Restoring, func(p *program, l *lua.LState) { p.callHandlers(l, restoredEvent) })
}
