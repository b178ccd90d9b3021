package netplay

import (
	"cmp"
	"testing"
	"time"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
)

// The test game: each player walks in a walled yard.
type (
	score struct{ Points int }
	purse struct{ Coins int }
	cargo struct {
		Label  string
		Target ecs.Entity
		Stops  []stop
		Cache  map[int]int `net:"-"`
	}
	stop struct {
		At ecs.Entity
		N  int16
	}
	news struct {
		About     ecs.Entity
		Points, N int
		To        int
	}
	poke struct {
		Target ecs.Entity
		Text   string
	}
	footstep struct{}
	thing    struct {
		Replicated
		Position motion.Position
	}
	wall struct {
		Position motion.Position
		Collider collision.Collider
	}
	hero struct {
		Replicated
		Owner
		Avatar
		Purse    purse
		Position motion.Position
		Velocity motion.Velocity
		Collider collision.Collider
		Body     collision.Body
	}
	walker struct {
		Entity   ecs.Entity
		Owner    *Owner `ecs:"read"`
		Position *motion.Position
		Velocity *motion.Velocity
	}
)

func (n news) Recipient() int { return n.To }

func yard(options Options) app.Plugin {
	return func(a *app.App) error {
		err := a.Use(Plugin(options), Resource[score](), Component[cargo](), Component[purse](OwnerOnly()), Message[news](), Command[poke]())
		if err != nil {
			return err
		}
		walls := ecs.BundleOf[wall](a.World())
		walls.Spawn(wall{motion.Position{X: 100}, collision.Box(20, 400)})
		walls.Spawn(wall{motion.Position{Y: 120}, collision.Circle(60)})
		a.Add(app.PreTick, "welcome", welcome, app.After(Admit), OnServer())
		a.Add(app.Tick, "walk", walk, Predicted())
		return nil
	}
}

func welcome(s *app.Setup) func() {
	joins, heroes := ecs.ReceiverOf[Joined](s), ecs.BundleOf[hero](s)
	return func() {
		for _, j := range joins.Read() {
			if !j.Back {
				heroes.Spawn(hero{Owner: Owner{j.Player}, Purse: purse{10 + j.Player}, Collider: collision.Circle(8)})
			}
		}
	}
}

// walk has inertia, so that a wrong replay shows.
func walk(s *app.Setup) func() {
	walkers, move, steps := ecs.NodesOf[walker](s, ecs.With[Avatar]()), input.ActionOf(s, "move"), ecs.SenderOf[footstep](s)
	return func() {
		for n := range walkers.All() {
			v := geom.Vec2(*n.Velocity).Lerp(move.For(n.Owner.Player).Axis().Scale(130), 0.3)
			if v.Len() < 1 {
				v = geom.Vec2{}
			}
			*n.Velocity = motion.Velocity(v)
			steps.Send(footstep{})
		}
	}
}

// rig is a server and its clients, which tick in turn on a clock of their own.
type rig struct {
	t       testing.TB
	options Options
	more    []app.Plugin // of the game
	hub     Loopback
	through func(Conn) Conn // what clients dial through, if anything
	ticks   int
	server  *node
	clients []*node
}

type node struct {
	*app.App
	*Session
	w      *ecs.World
	asleep bool
	conn   Conn
}

func newNode(t testing.TB, plugins ...app.Plugin) *node {
	t.Helper()
	a := app.New(app.Config{Workers: 1})
	t.Cleanup(a.Close)
	if err := a.Use(plugins...); err != nil {
		t.Fatal(err)
	}
	return &node{App: a, Session: ecs.ReadResource[Session](a.World()), w: a.World()}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRig(t testing.TB, options Options, more ...app.Plugin) *rig {
	r := &rig{t: t, options: options, more: more}
	r.server = newNode(t, append(r.game(), Serve(&r.hub, ServeOptions{Dedicated: true}))...)
	return r
}

func (r *rig) game() []app.Plugin { return append([]app.Plugin{yard(r.options)}, r.more...) }

func (r *rig) now() time.Duration { return time.Duration(r.ticks) * time.Second / 60 }

func (r *rig) join(options JoinOptions, plugins ...app.Plugin) *node {
	if len(plugins) == 0 {
		plugins = r.game()
	}
	options.Link.Now = r.now
	var n *node
	through := r.through
	dial := func() Conn {
		if n.conn = r.hub.Dial(); through != nil {
			return through(n.conn)
		}
		return n.conn
	}
	n = newNode(r.t, append(plugins, Join(dial, options))...)
	r.clients = append(r.clients, n)
	return n
}

func (r *rig) try(ticks int) error {
	for range ticks {
		r.ticks++
		err := r.server.play()
		for _, n := range r.clients {
			err = cmp.Or(err, n.play())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) run(ticks int) {
	r.t.Helper()
	if err := r.try(ticks); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) spawn(x, y float32) ecs.Entity {
	return ecs.BundleOf[thing](r.server.w).Spawn(thing{Position: motion.Position{X: x, Y: y}})
}

func (r *rig) mustAgree() {
	r.t.Helper()
	for i, c := range r.clients {
		if !c.asleep && (Hash(c.w) != Hash(r.server.w) || c.w.Len() != r.server.w.Len()) {
			r.t.Fatalf("client %d, with %d entities, differs from the server, with %d", i, c.w.Len(), r.server.w.Len())
		}
	}
}

func (n *node) play() error {
	if n.asleep {
		return nil
	}
	return n.Play()
}

func (n *node) quit() {
	n.Close()
	n.asleep = true
}

func (n *node) hold(keys ...input.Control) {
	devices := ecs.ResourceOf[input.Devices](n.w)
	for _, key := range []input.Control{input.KeyLeft, input.KeyRight, input.KeyUp, input.KeyDown} {
		down := false
		for _, k := range keys {
			down = down || k == key
		}
		devices.SetButton(key, down)
	}
}

func (n *node) heroOf(player int) walker {
	for h := range ecs.NodesOf[walker](n.w).All() {
		if h.Owner.Player == player {
			return h
		}
	}
	return walker{}
}

func (n *node) match() *match { return ecs.ResourceOf[match](n.w) }

// copyOf returns a client's copy of one of the server's entities.
func (n *node) copyOf(e ecs.Entity) ecs.Entity { return n.match().client.refs(e) }

func get[T any](n *node, e ecs.Entity) *T { return ecs.StoreOf[T](n.w).Get(e) }

// collect gathers a node's events.
func collect[T any](n *node) *[]T {
	all, receiver := new([]T), ecs.ReceiverOf[T](n.w)
	event.Subscribe(n.Bus(), func(app.Ticked) { *all = append(*all, receiver.Read()...) })
	return all
}
