package app

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/graph"
	"github.com/shoal/shoal/internal/suggest"
)

// plan is how one phase runs. Its systems are sorted into one serial order, which is
// cut into blocks at the sync points, and each block is layered into waves. Running
// the waves in parallel gives the same result as running the serial order.
type plan struct {
	blocks []*block
	edges  [][2]*system // declared with After and Before: {first, then}
}

// block is the systems between two sync points: one exclusive system, or any number
// of others.
type block struct {
	awake   []*system // those of the systems that are not dormant
	systems []*system // in serial order
	waves   []*wave
	run     func() // runs them, inside the world's guard
}

// wave is systems that may run together, once the waves before it are done.
type wave struct {
	systems []*system
	step    func(int) // runs systems[i]; made once, so that a tick allocates nothing
}

// prepare sets up new systems, plans the phases again, and runs Startup.
func (a *App) prepare() error {
	for a.stale {
		if err := a.replan(); err != nil {
			return err
		}
		if a.beginning != nil && !a.beginning.marked {
			a.MarkStart()
		}
		err := a.runPlan(a.plans[Startup])
		a.plans[Startup] = plan{}
		if err != nil {
			a.stale = true
			return err
		}
	}
	return nil
}

// replan sets up the systems that are new, and makes every phase's plan.
func (a *App) replan() error {
	for i := 0; i < len(a.systems); i++ { // a set-up may add more
		if s := a.systems[i]; !s.ready && !s.retired {
			if err := a.setUp(s); err != nil {
				return err
			}
		}
	}
	for phase := range Phase(phaseCount) {
		p, err := a.plan(phase)
		if err != nil {
			return err
		}
		a.plans[phase] = p
	}
	for _, s := range a.systems {
		s.planned = true
	}
	a.listAwake()
	a.stale = false
	return nil
}

// setUp runs a system's set-up function. If that fails, the system is left as it was
// added, and the next run tries again.
func (a *App) setUp(s *system) error {
	// Merge in the options that Configure gave to the system and to its sets.
	own := s.rules
	for _, o := range a.sets[s.name] {
		o.apply(&s.rules)
	}
	for i := 0; i < len(s.sets); i++ { // a set may be in another
		if slices.Index(s.sets, s.sets[i]) == i && s.sets[i] != s.name {
			for _, o := range a.sets[s.sets[i]] {
				o.apply(&s.rules)
			}
		}
	}

	// Run the set-ups of the conditions and of the system, which record its access.
	if s.phase.simulates() {
		s.access = a.world.NewAccess(s.name)
	} else {
		s.access = a.world.NewObserver(s.name)
	}
	setup := &Setup{s.access, a, s}
	s.protect(func() {
		for _, condition := range s.conditions {
			s.predicates = append(s.predicates, condition(setup))
		}
		s.run = s.setup(setup)
		if s.run == nil {
			setup.Fail(errors.New("its set-up returned no function to run"))
		}
	})
	s.access.Seal()

	// Check the access, and apply what the set-up spawned.
	if name, ok := s.access.WritesState(); ok && s.phase.draws() {
		setup.Fail(fmt.Errorf("it asks to write %s, but phase %v only reads the simulation: "+
			`use ReaderOf, ReadResource or the tag ecs:"read", or a resource from Provide`, name, s.phase))
	}
	if s.failure == nil {
		a.sync(s)
	}
	if s.failure != nil {
		s.protect(a.world.Recover)
		s.access.Close()
		s.rules = own
		s.predicates = nil
		return takeFailure([]*system{s})
	}
	s.reads, s.writes = s.access.Uses()
	s.inlined = inlinedIn(funcName(s.run), append(s.callers, funcName(s.setup)))
	s.callers = nil
	s.ready = true
	return nil
}

// plan orders the systems of a phase.
func (a *App) plan(phase Phase) (plan, error) {
	// Sort topologically by the declared edges.
	var p plan
	var g graph.Graph[*system]
	for _, s := range a.systems {
		if s.phase != phase {
			continue
		}
		g.Add(s)
		for i, name := range slices.Concat(s.after, s.before) {
			edges, err := a.edges(s, name, i < len(s.after))
			if err != nil {
				return p, &OrderError{Systems: []string{s.name}, Err: err}
			}
			p.edges = append(p.edges, edges...)
		}
	}
	for _, e := range p.edges {
		g.Order(e[0], e[1])
	}
	order, err := g.Sort()
	if err != nil {
		fault := &OrderError{Err: fmt.Errorf("systems of phase %v: %w", phase, err)}
		if cycle, ok := errors.AsType[*graph.CycleError[*system]](err); ok {
			for _, s := range cycle.Path[1:] { // it ends where it starts
				fault.Systems = append(fault.Systems, s.name)
			}
		}
		return p, fault
	}

	// Cut the order into blocks: each exclusive system, and each run between two.
	for len(order) > 0 {
		n := slices.IndexFunc(order, func(s *system) bool { return s.exclusive && !s.retired })
		if n < 0 {
			n = len(order)
		}
		n = max(n, 1)
		if b := a.newBlock(order[:n], p.edges); len(b.systems) > 0 {
			p.blocks = append(p.blocks, b)
		}
		order = order[n:]
	}
	return p, nil
}

// edges returns the edges within s's phase that put it after, or before, the systems
// of a name. Those in other phases need no edge, but must be on the right side.
func (a *App) edges(s *system, name string, after bool) (edges [][2]*system, err error) {
	relation := "before"
	if after {
		relation = "after"
	}
	if !a.knows(name) {
		return nil, fmt.Errorf("system %q runs %s %q, which does not exist%s", s, relation, name, suggest.Hint(name, a.names()))
	}
	for _, other := range a.named(name) {
		first, then := s, other
		if after {
			first, then = other, s
		}
		switch {
		case other == s && name != s.name: // a member ordered against the rest of its set
		case first.phase == then.phase:
			edges = append(edges, [2]*system{first, then})
		case first.phase > then.phase && !s.retired && !other.retired:
			return nil, fmt.Errorf("system %q of phase %v cannot run %s %q of phase %v", s, s.phase, relation, other, other.phase)
		}
	}
	return edges, nil
}

// newBlock puts each system in the wave after the last one that it must follow, by a
// declared edge or by a conflict of access. A retired system is in no wave, but
// passes on the order of its neighbours.
func (a *App) newBlock(order []*system, edges [][2]*system) *block {
	b := new(block)
	earliest := map[*system]int{}
	for _, s := range order {
		next := earliest[s] // the first wave for what follows s
		if !s.retired {
			for _, before := range b.systems {
				if before.access.Conflicts(s.access) {
					earliest[s] = max(earliest[s], earliest[before]+1)
				}
			}
			if earliest[s] == len(b.waves) {
				w := new(wave)
				w.step = func(i int) { a.runSystem(w.systems[i], a.stopwatch()) }
				b.waves = append(b.waves, w)
			}
			w := b.waves[earliest[s]]
			w.systems = append(w.systems, s)
			b.systems = append(b.systems, s)
			next = earliest[s] + 1
		}
		for _, e := range edges {
			if e[0] == s {
				earliest[e[1]] = max(earliest[e[1]], next)
			}
		}
	}
	b.awake = awakeOf(b.systems)
	b.run = func() { a.runBlock(b) }
	return b
}

func (s *system) String() string { return s.name }
