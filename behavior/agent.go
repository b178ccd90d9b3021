package behavior

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/vital"
	"github.com/shoal/shoal/online"
)

// Agent is the component that runs a tree on every tick, and starts it again when
// it ends. It holds the entity's place in the tree.
type Agent struct {
	// Tree is a name given to [Define]. Changing it starts the new tree from its
	// beginning, and with the empty name the agent does nothing.
	Tree string
	// Status is what the tree gave on the last tick. It is for reading.
	Status Status

	memory memory
}

// Call is what a leaf is told. It is good until the leaf returns.
type Call struct {
	Entity ecs.Entity
	// Value is that of the leaf's [Node].
	Value float32
	// Time is how long the leaf has been running. It is 0 when it starts.
	Time float32
}

type leaf = func(s *app.Setup) func(*Call) Status

// Action adds a leaf that may take many ticks, in place of any of that name. Like a
// system, it has a set-up that asks for what it needs, and returns the function to
// run. That is called for one agent after another, on one goroutine. An action is
// not told when it is interrupted: it is just no longer called. It must keep what
// it remembers in components.
func Action(name string, setup func(s *app.Setup) (act func(*Call) Status)) app.Plugin {
	return func(a *app.App) error {
		if _, taken := builtInKinds()[name]; taken || name == "" {
			return fmt.Errorf("an action or condition cannot be named %q", name)
		}
		l := libraryOf(a)
		l.leaves[name] = setup
		l.restart(a)
		return nil
	}
}

// Condition is [Action] for a leaf that succeeds or fails at once.
func Condition(name string, setup func(s *app.Setup) (holds func(*Call) bool)) app.Plugin {
	return Action(name, func(s *app.Setup) func(*Call) Status {
		holds := setup(s)
		return func(c *Call) Status { return statusOf(holds(c)) }
	})
}

// Define adds a tree under a name, for an [Agent], and fails if it is malformed. Its
// leaves may be added later: one that is missing is an error when the app next
// runs. The nodes must not change afterwards.
//
// It replaces any tree of that name, also while the game runs. If the shape has
// changed, its agents start again. One that a tick defines is state: it is saved and rewound.
func Define(name string, root Node) app.Plugin {
	return func(a *app.App) error {
		if name == "" {
			return errors.New("a behaviour tree needs a name")
		}
		if _, err := (&compiler{tick: 1}).compile(name, root); err != nil {
			return err
		}
		l := libraryOf(a)
		l.define(name, root, a.Pass())
		l.restart(a)
		return nil
	}
}

// TreePlugin adds the system [Think], which runs each [Agent]. [Define], [Action]
// and [Condition] use it. Using it again does nothing.
func TreePlugin(a *app.App) error {
	libraryOf(a)
	return nil
}

// library holds the definitions, which like systems are outside the world, but for
// the trees that ticks define.
type library struct {
	trees  map[string]Node
	leaves map[string]leaf

	made    *madeTrees // in the world
	inUse   []madeTree // those that the system has been set up with
	ticking bool
}

func libraryOf(a *app.App) *library {
	if w := a.World(); !ecs.HasResource[library](w) {
		l := &library{trees: map[string]Node{}, leaves: map[string]leaf{}, made: ecs.ResourceOf[madeTrees](w)}
		l.watch(a)
		ecs.Provide(w, l)
		ecs.Register[Agent](w)
		declareSets(a)
		l.restart(a)
	}
	return ecs.ResourceOf[library](a.World())
}

// addDefaults adds those of the leaves whose names are free.
func (l *library) addDefaults(a *app.App, leaves map[string]leaf) {
	before := len(l.leaves)
	maps.Copy(leaves, l.leaves) // those already there win
	l.leaves = leaves
	if len(leaves) > before {
		l.restart(a)
	}
}

// restart has the system set up again, as its access is that of its leaves.
func (l *library) restart(a *app.App) {
	l.copyMade()
	if a.Has(Think) {
		_ = a.Remove(Think) // it is there
	}
	a.Add(app.Tick, Think, l.think, app.In(thinking), app.After(looking), app.Needs[Agent]())
	online.Share[Agent](a.World(), online.Acts)
}

// compile sets up the leaves that the trees use, and makes their programs.
func (l *library) compile(s *app.Setup, tick float32) (map[string]*program, error) {
	// A leaf is set up when a tree first names it, so an unused one declares no access.
	calls := map[string]func(*Call) Status{}
	setUpLeaf := func(name string) func(*Call) Status {
		if setup := l.leaves[name]; setup != nil && calls[name] == nil {
			calls[name] = setup(s)
		}
		return calls[name]
	}
	c := compiler{tick: tick, leaves: slices.Collect(maps.Keys(l.leaves)), leaf: setUpLeaf}
	programs := map[string]*program{}
	trees := maps.Clone(l.trees)
	for _, made := range l.inUse {
		trees[made.Name] = made.Root
	}
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		p, err := c.compile(name, trees[name])
		if err != nil {
			return nil, err
		}
		programs[name] = p
	}
	return programs, nil
}

// thinkSystem is the system [Think].
type thinkSystem struct {
	runner
	programs map[string]*program
	agents   *ecs.Store[Agent]
	isDead   vital.Test
	tree     string // the name of the runner's program
}

func (l *library) think(s *app.Setup) func() {
	t := &thinkSystem{agents: ecs.StoreOf[Agent](s), isDead: vital.DeathTestOf(s)}
	t.rand = ecs.RandOf(s)
	t.step = ecs.ReadResource[app.Clock](s).Step
	var err error
	t.programs, err = l.compile(s, t.step)
	s.Fail(err)
	q := ecs.QueryOf[struct{ Entities []ecs.Entity }](s, ecs.With[Agent](), ecs.Without[online.Replica]())
	var entities []ecs.Entity
	return func() {
		// List the agents first, as a leaf may spawn and despawn.
		entities = entities[:0]
		for c := range q.Chunks() {
			entities = append(entities, c.Entities...)
		}
		for _, e := range entities {
			s.Fail(t.think(e))
		}
	}
}

// think holds no pointer to the agent while leaves run, because one that has the
// whole world may move or despawn it.
func (t *thinkSystem) think(e ecs.Entity) error {
	agent := t.agents.Get(e)
	if agent == nil {
		return nil
	}
	if agent.Tree == "" || t.isDead(e) {
		*agent = Agent{Tree: agent.Tree}
		return nil
	}
	if agent.Tree != t.tree {
		p := t.programs[agent.Tree]
		if p == nil {
			return fmt.Errorf("entity %v: no behaviour tree is named %q%s", e, agent.Tree,
				suggest.Hint(agent.Tree, slices.Collect(maps.Keys(t.programs))))
		}
		t.tree = agent.Tree
		t.program = p
	}

	// Run on a copy of its memory, and then find the agent again.
	t.memory = agent.memory
	t.call.Entity = e
	status := t.tick()
	agent = t.agents.Get(e)
	if agent != nil {
		agent.Status = status
		agent.memory = t.memory
	}
	return nil
}
