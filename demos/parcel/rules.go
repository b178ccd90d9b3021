package parcel

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/netplay"
)

const (
	roundSeconds = 120
	breakSeconds = 8
	flightTicks  = 30
	tossSpeed    = 400
	reach        = 30
	mostCombo    = 8
	mostParcels  = 40
)

// round is the state that all players share.
type round struct {
	Seconds               int // left of the round, or of the break
	Over                  bool
	Score, Best           int
	Delivered, Goal, Made int
	Ticks, Quota          int `net:"-"`
}

type kind uint8

const (
	letter kind = iota
	crate
	vase
	express
	kindCount = iota
)

type terms struct {
	points, seconds int
	burden          float32
}

func (k kind) terms() terms {
	return [kindCount]terms{{10, 30, 0}, {30, 35, 0.2}, {25, 30, 0.05}, {40, 9, 0}}[k%kindCount]
}

type parcel struct {
	Kind    kind
	House   int
	Carrier ecs.Entity // or who threw it, while it flies
	Height  int        // in its carrier's stack, from 1
	Flight  int        // ticks until it lands
	Due     int        // seconds; below zero it is late
	Taken   bool       // it has left the depot, and so its time runs
	Broken  bool
}

// The messages.
type (
	delivered struct {
		At                   geom.Vec2
		House, Points, Combo int
		Late                 bool
	}
	bumped struct{ At geom.Vec2 }
	lifted struct{ Player int }
	ended  struct{ Won bool }
)

// Recipient keeps the message from the other players.
func (l lifted) Recipient() int { return l.Player }

// worth returns the points for a delivery: those of its kind, halved if it is broken,
// and a quarter more for each in the combo, less two for each second that it is late.
func (p *parcel) worth(combo int) int {
	points := p.Kind.terms().points
	if p.Broken {
		points /= 2
	}
	return max(points*(4+combo)/4+2*min(p.Due, 0), 1)
}

type (
	employee struct {
		Entity   ecs.Entity
		Owner    *netplay.Owner `ecs:"read"`
		Courier  *courier
		Legs     *legs
		Position *motion.Position
		Velocity *motion.Velocity
		Rotation *motion.Rotation `ecs:"read"`
	}
	item struct {
		Entity   ecs.Entity
		Parcel   *parcel
		Position *motion.Position
		Velocity *motion.Velocity
	}
	hazard struct {
		Position *motion.Position `ecs:"read"`
		Velocity *motion.Velocity `ecs:"read"`
		Car      *car             `ecs:"read,optional"`
		Goose    *goose           `ecs:"optional"`
	}
	newItem struct {
		netplay.Replicated
		Parcel   parcel
		Position motion.Position
		Velocity motion.Velocity
	}
)

// referee is the server's system that judges a tick.
type referee struct {
	scope    ecs.Scope
	round    *round
	roster   *netplay.Roster
	rand     *geom.Rand
	toss     input.Action
	couriers *ecs.Nodes[employee]
	parcels  *ecs.Nodes[item]
	hazards  *ecs.Nodes[hazard]
	stock    *ecs.Bundle[newItem]

	deliveries *ecs.Sender[delivered]
	bumps      *ecs.Sender[bumped]
	lifts      *ecs.Sender[lifted]
	ends       *ecs.Sender[ended]
	jumps      *ecs.Sender[motion.Teleported]
}

func judge(s *app.Setup) func() {
	r := &referee{
		s, ecs.ResourceOf[round](s), ecs.ReadResource[netplay.Roster](s), ecs.RandOf(s), input.ActionOf(s, "toss"),
		ecs.NodesOf[employee](s), ecs.NodesOf[item](s), ecs.NodesOf[hazard](s), ecs.BundleOf[newItem](s),
		ecs.SenderOf[delivered](s), ecs.SenderOf[bumped](s), ecs.SenderOf[lifted](s), ecs.SenderOf[ended](s), ecs.SenderOf[motion.Teleported](s),
	}
	return r.run
}

func (r *referee) run() {
	present := 0
	for c := range r.couriers.All() {
		if !r.roster.Seats[c.Owner.Player].Away {
			present++
		}
	}
	if present == 0 { // the round waits for them
		return
	}
	if r.keepTime(present); r.round.Over {
		return
	}
	for c := range r.couriers.All() {
		r.mind(c)
	}
	for p := range r.parcels.All() {
		r.handle(p)
	}
	for c := range r.couriers.All() {
		r.restack(c)
	}
}

func (r *referee) keepTime(players int) {
	now := r.round
	if now.Ticks++; now.Ticks%second == 0 {
		now.Seconds--
	}
	if !now.Over {
		now.Goal = now.Quota * players
	}
	switch {
	case now.Over && now.Seconds == 0:
		*now = round{Seconds: roundSeconds, Quota: now.Quota, Goal: now.Goal, Best: now.Best}
		for c := range r.couriers.All() {
			c.Courier.Score = 0
			r.respawn(c)
		}
	case !now.Over && (now.Seconds == 0 || now.Delivered >= now.Goal):
		now.Score += 5 * now.Seconds // for time to spare
		now.Over, now.Seconds, now.Ticks, now.Best = true, breakSeconds, 0, max(now.Best, now.Score)
		r.parcels.DespawnAll()
		r.ends.Send(ended{now.Delivered >= now.Goal})
	case !now.Over && now.Ticks%(second/3) == 1:
		r.restock()
	}
}

// restock puts a parcel on the first empty pad. The first of a round is for the house
// across the street.
func (r *referee) restock() {
	for i := range padCount {
		empty := r.parcels.Count() < mostParcels
		for p := range r.parcels.All() {
			empty = empty && (p.Parcel.Taken || geom.Vec2(*p.Position) != pad(i))
		}
		for c := range r.couriers.All() {
			empty = empty && geom.Vec2(*c.Position).Sub(pad(i)).Len() > reach
		}
		if empty {
			p := parcel{Kind: kind(r.rand.IntN(kindCount)), House: r.rand.IntN(houseCount)}
			if r.round.Made++; r.round.Made == 1 {
				p = parcel{Kind: letter, House: 5}
			}
			p.Due = p.Kind.terms().seconds
			r.stock.Spawn(newItem{Parcel: p, Position: motion.Position(pad(i))})
			return
		}
	}
}

func (r *referee) respawn(c employee) {
	score := c.Courier.Score
	*c.Courier, *c.Legs = freshCourier(), legs{}
	c.Courier.Score, *c.Position, *c.Velocity = score, motion.Position(start(c.Owner.Player)), motion.Velocity{}
	r.jumps.Send(motion.Teleported{Entity: c.Entity})
}

func (r *referee) isActive(c employee) bool {
	return c.Courier.Hearts > 0 && c.Legs.Stun == 0 && !r.roster.Seats[c.Owner.Player].Away
}

// mind runs a courier's timer, and sees what hits it.
func (r *referee) mind(c employee) {
	if c.Courier.Timer = max(c.Courier.Timer-1, 0); c.Courier.Timer == 0 && c.Courier.Hearts == 0 {
		r.respawn(c)
	}
	if c.Courier.Shielded = c.Courier.Timer > 0; c.Courier.Shielded || !r.isActive(c) {
		return
	}
	for h := range r.hazards.All() {
		away := geom.Vec2(*c.Position).Sub(geom.Vec2(*h.Position))
		if h.Goose != nil && h.Goose.Angry && away.Len() < 24 {
			h.Goose.Calm = 4 * second
		} else if h.Car == nil || !box(geom.Vec2{}, 70, 44).Contains(away) {
			continue
		}
		r.hurt(c, away.Unit().Scale(300).Add(geom.Vec2(*h.Velocity).Scale(0.5)))
		return
	}
}

func (r *referee) hurt(c employee, knock geom.Vec2) {
	c.Courier.Combo, c.Courier.Timer, c.Legs.Stun, c.Legs.Rest = 0, 2*second, second/2, 0
	if c.Courier.Hearts--; c.Courier.Hearts == 0 {
		c.Courier.Timer, c.Legs.Stun = downTicks, downTicks+1
	}
	*c.Velocity = motion.Velocity(knock)
	r.bumps.Send(bumped{geom.Vec2(*c.Position)})
}

// handle moves a parcel on: from the ground to a courier, into the air, or to its door.
func (r *referee) handle(p item) {
	it := p.Parcel
	if it.Taken && r.round.Ticks%second == 0 {
		it.Due--
	}
	carrier, employed := r.couriers.Get(it.Carrier)
	switch {
	case it.Height > 0 && !employed:
		it.Height = 0
	case it.Height > 0 && r.isAtDoor(p, geom.Vec2(*carrier.Position)), it.Flight > 0 && employed && r.isAtDoor(p, geom.Vec2(*p.Position)):
		r.deliver(p, carrier)
	case it.Height > 0 && !r.isActive(carrier):
		r.launch(p, carrier, geom.Heading(r.rand.Range(0, 6.28)).Scale(110))
	case it.Height > 0 && it.Height == carrier.Courier.Load && r.toss.For(carrier.Owner.Player).Pressed():
		r.launch(p, carrier, geom.Heading(carrier.Rotation.Angle).Scale(tossSpeed))
	case it.Height == 0:
		r.fall(p)
		r.offer(p)
	}
}

func (r *referee) isAtDoor(p item, place geom.Vec2) bool {
	return place.Sub(houseOf(p.Parcel.House).mat).Len() < reach+6
}

func (r *referee) launch(p item, from employee, velocity geom.Vec2) {
	p.Parcel.Height, p.Parcel.Flight = 0, flightTicks
	*p.Position, *p.Velocity = *from.Position, motion.Velocity(velocity)
	r.jumps.Send(motion.Teleported{Entity: p.Entity})
}

// fall ends a parcel's flight when its time is up, or short of where nobody could fetch it.
func (r *referee) fall(p item) {
	if p.Parcel.Flight == 0 {
		return
	}
	ahead := geom.Vec2(*p.Position).Add(geom.Vec2(*p.Velocity).Scale(2.0 / second))
	blocked := depot().Contains(ahead) || ahead.Sub(pond()).Len() < pondRadius ||
		!(geom.Rect{Min: at(0, barHeight), Max: at(width, height)}).Contains(ahead)
	for i := range houseCount {
		blocked = blocked || houseOf(i).roof.Contains(ahead)
	}
	if p.Parcel.Flight--; p.Parcel.Flight == 0 || blocked {
		*p.Velocity = motion.Velocity{}
		p.Parcel.Broken = p.Parcel.Broken || p.Parcel.Flight == 0 && p.Parcel.Kind == vase
	}
}

// offer gives a loose parcel to a courier within reach. One in flight is for others to catch.
func (r *referee) offer(p item) {
	for c := range r.couriers.All() {
		if r.isActive(c) && c.Courier.Load < mostLoad && (p.Parcel.Flight == 0 || p.Parcel.Carrier != c.Entity) &&
			geom.Vec2(*c.Position).Sub(geom.Vec2(*p.Position)).Len() < reach {
			c.Courier.Load++
			p.Parcel.Carrier, p.Parcel.Height, p.Parcel.Flight, p.Parcel.Taken = c.Entity, c.Courier.Load, 0, true
			*p.Velocity = motion.Velocity{}
			r.lifts.Send(lifted{c.Owner.Player})
			return
		}
	}
}

func (r *referee) deliver(p item, by employee) {
	points, late := p.Parcel.worth(by.Courier.Combo), p.Parcel.Due < 0
	if by.Courier.Combo = min(by.Courier.Combo+1, mostCombo); late {
		by.Courier.Combo = 0
	}
	by.Courier.Score += points
	r.round.Score, r.round.Delivered = r.round.Score+points, r.round.Delivered+1
	r.deliveries.Send(delivered{houseOf(p.Parcel.House).mat, p.Parcel.House, points, by.Courier.Combo, late})
	p.Parcel.Height = 0
	r.scope.Despawn(p.Entity)
}

// restack closes the gaps in a courier's stack, and weighs it.
func (r *referee) restack(c employee) {
	c.Courier.Load, c.Legs.Burden = 0, 0
	for level := 1; level <= mostLoad; level++ {
		for p := range r.parcels.All() {
			if p.Parcel.Carrier == c.Entity && p.Parcel.Height == level {
				c.Courier.Load++
				p.Parcel.Height, c.Legs.Burden = c.Courier.Load, c.Legs.Burden+p.Parcel.Kind.terms().burden
			}
		}
	}
}
