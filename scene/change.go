package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/render"
)

// changer is the system [Change].
type changer struct {
	Director
	world     *ecs.World
	entities  *entities
	loading   *Loading
	input     *input.State
	inputMap  *input.Map
	commands  input.Commands[Request]
	entered   *ecs.Sender[Entered]
	left      *ecs.Sender[Left]
	particles *render.Particles // nil if nothing is drawn
}

func change(s *app.Setup) func() {
	w := s.World()
	c := &changer{
		Director: DirectorOf(s), world: w, entities: newEntities(w), loading: ecs.ResourceOf[Loading](s),
		input: ecs.ResourceOf[input.State](s), inputMap: ecs.ReadResource[input.Map](s), commands: input.CommandsOf[Request](s),
		entered: ecs.SenderOf[Entered](s), left: ecs.SenderOf[Left](s),
	}
	if ecs.HasResource[render.Particles](s) {
		c.particles = render.ParticlesOf(s)
	}
	return func() { s.Fail(c.tick()) }
}

func (c *changer) tick() error {
	c.blockInput()
	err := c.advance()
	if c.particles != nil {
		c.particles.SetSceneDepth(c.state.depth())
	}
	for player, r := range c.commands.All() {
		if player == 0 && err == nil {
			err = c.Request(r)
		}
	}
	return err
}

// blockInput hides the input during a fade. Afterwards it shows the tick before as
// it really was, so that a button held throughout is not pressed a second time.
func (c *changer) blockInput() {
	s, in := c.state, c.input
	if s.stage == steady {
		for i := range min(len(s.held), len(in.Before.Players)) {
			copy(in.Before.Players[i].Actions, s.held[i])
		}
		s.held = nil
		return
	}
	s.held = slices.Grow(s.held[:0], len(in.Now.Players))[:len(in.Now.Players)]
	for i := range in.Now.Players {
		p := &in.Now.Players[i]
		s.held[i] = append(s.held[i][:0], p.Actions...)
		clear(p.Actions)
		p.Commands = slices.DeleteFunc(p.Commands, func(sent input.Command) bool { return !c.inputMap.IsNotice(sent) })
	}
}

// advance moves the fade on, and carries out the requests that are due. Those that
// Enter and Exit make wait for the next tick, so scenes cannot chain for ever in one.
func (c *changer) advance() error {
	s := c.state
	due := len(s.due())
	switch {
	case s.stage == fadingOut && s.faded < s.fade:
		s.faded++
	case s.stage == fadingIn:
		s.faded--
		if s.faded == 0 {
			s.stage = steady
			s.fade = 0
		}
	}
	for ; due > 0 && len(s.due()) > 0; due-- {
		if err := c.applyFirst(); err != nil {
			return err
		}
	}
	return nil
}

// applyFirst carries out the oldest request. If its scenes cannot be opened, it stays in
// the queue for the next tick to try again.
func (c *changer) applyFirst() error {
	s := c.state
	r := s.waiting[0]

	// Load first, so that a missing file fails before anything has closed.
	var tags []string
	if r.opens() {
		var err error
		tags, err = c.loading.await(r.Scene)
		if err != nil {
			return err
		}
	}

	// Take the request off the queue, and put it back if Enter fails or panics.
	before := *s
	done := false
	defer func() {
		if !done {
			s.waiting = before.waiting
			s.stage = before.stage
			s.fade, s.faded = before.fade, before.faded
		}
	}()
	s.waiting = slices.Clone(s.waiting[1:])
	dark := r.restacks() && s.stage == fadingOut
	if dark {
		s.stage = steady // so that Enter may ask for the next change
	}

	// What has been spawned since the last change belongs to the scene that was current.
	c.entities.adopt(s.Current())
	exitErr := c.closeFor(r)
	if err := c.open(tags, r.Op == Push); err != nil {
		return errors.Join(exitErr, err)
	}
	done = true
	if dark && s.stage == steady {
		s.stage = fadingIn
	}
	return exitErr
}

// closeFor closes the scenes that a request removes, the newest first.
func (c *changer) closeFor(r Request) (err error) {
	s := c.state
	top := s.depth()
	for i, o := range slices.Backward(s.Open) {
		popped := r.Op == Pop && top > 0 && o.Depth == top
		removed := r.Op == Remove && o.Scene == r.Scene
		if r.Op != Switch && !popped && !removed {
			continue
		}
		if exit := c.catalog.scenes[o.Scene].Exit; exit != nil {
			if cause := exit(c.world); cause != nil && err == nil {
				err = fmt.Errorf("leaving scene %q: %w", o.Scene, cause)
			}
		}
		c.discard(i)
		c.left.Send(Left{o.Scene})
	}
	if r.Op == Switch {
		c.loading.store.Sweep()
		if c.particles != nil {
			c.particles.Clear()
		}
	}
	return err
}

// discard takes a scene off the stack, with its entities.
func (c *changer) discard(i int) {
	s := c.state
	tag := s.Open[i].Scene
	depth := s.depth()
	c.entities.adopt(tag) // what its Exit, or a failed Enter, has spawned
	c.entities.despawnScene(tag)
	s.Open = slices.Delete(s.Open, i, i+1)
	if s.depth() < depth {
		c.entities.thaw(s.depth())
	}
}

// open enters those of the scenes that are not open yet: all of them, or on failure none.
func (c *changer) open(tags []string, onTop bool) error {
	s := c.state
	tags = slices.DeleteFunc(tags, func(tag string) bool { return s.index(tag) >= 0 })
	if len(tags) == 0 {
		return nil
	}
	first := len(s.Open)
	depth := s.depth()
	if onTop && first > 0 {
		depth++
		c.entities.freeze(depth)
	}

	// The systems of a scene that opens must not read events from before.
	for _, g := range c.catalog.gates {
		g.skipEventsIfClosed(s)
	}

	done := false
	defer func() { // also if Enter panics
		for !done && len(s.Open) > first {
			c.discard(len(s.Open) - 1)
		}
	}()
	for _, tag := range tags {
		if err := c.enter(tag, depth); err != nil {
			return fmt.Errorf("entering scene %q: %w", tag, err)
		}
		c.entities.adopt(tag)
	}
	done = true
	for _, tag := range tags {
		c.entered.Send(Entered{tag})
	}
	return nil
}
