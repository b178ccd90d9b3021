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
	maxCombo     = 8
	maxParcels   = 40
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
	courierNode struct {
		Entity   ecs.Entity
		Owner    *netplay.Owner `ecs:"read"`
		Courier  *courier
		Legs     *legs
		Position *motion.Position
		Velocity *motion.Velocity
		Rotation *motion.Rotation `ecs:"read"`
	}
	parcelNode struct {
		Entity   ecs.Entity
		Parcel   *parcel
		Position *motion.Position
		Velocity *motion.Velocity
	}
	hazardNode struct {
		Position *motion.Position `ecs:"read"`
		Velocity *motion.Velocity `ecs:"read"`
		Car      *car             `ecs:"read,optional"`
		Goose    *goose           `ecs:"optional"`
	}
	parcelBundle struct {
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
	couriers *ecs.Nodes[courierNode]
	parcels  *ecs.Nodes[parcelNode]
	hazards  *ecs.Nodes[hazardNode]
	stock    *ecs.Bundle[parcelBundle]

	deliveries *ecs.Sender[delivered]
	bumps      *ecs.Sender[bumped]
	lifts      *ecs.Sender[lifted]
	ends       *ecs.Sender[ended]
	jumps      *ecs.Sender[motion.Teleported]
}

func judge(s *app.Setup) func() {
	r := &referee{
		scope:      s,
		round:      ecs.ResourceOf[round](s),
		roster:     ecs.ReadResource[netplay.Roster](s),
		rand:       ecs.RandOf(s),
		toss:       input.ActionOf(s, "toss"),
		couriers:   ecs.NodesOf[courierNode](s),
		parcels:    ecs.NodesOf[parcelNode](s),
		hazards:    ecs.NodesOf[hazardNode](s),
		stock:      ecs.BundleOf[parcelBundle](s),
		deliveries: ecs.SenderOf[delivered](s),
		bumps:      ecs.SenderOf[bumped](s),
		lifts:      ecs.SenderOf[lifted](s),
		ends:       ecs.SenderOf[ended](s),
		jumps:      ecs.SenderOf[motion.Teleported](s),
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
	r.keepTime(present)
	if r.round.Over {
		return
	}
	for c := range r.couriers.All() {
		r.updateCourier(c)
	}
	for p := range r.parcels.All() {
		r.updateParcel(p)
	}
	for c := range r.couriers.All() {
		r.restack(c)
	}
}

// keepTime runs the clock, and goes from a round to its break and back.
func (r *referee) keepTime(players int) {
	now := r.round
	now.Ticks++
	if now.Ticks%second == 0 {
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
		now.Over = true
		now.Seconds = breakSeconds
		now.Ticks = 0
		now.Best = max(now.Best, now.Score)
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
		empty := r.parcels.Count() < maxParcels
		for p := range r.parcels.All() {
			empty = empty && (p.Parcel.Taken || geom.Vec2(*p.Position) != pad(i))
		}
		for c := range r.couriers.All() {
			empty = empty && geom.Vec2(*c.Position).Sub(pad(i)).Len() > reach
		}
		if empty {
			p := parcel{Kind: kind(r.rand.IntN(kindCount)), House: r.rand.IntN(houseCount)}
			r.round.Made++
			if r.round.Made == 1 {
				p = parcel{Kind: letter, House: 5}
			}
			p.Due = p.Kind.terms().seconds
			r.stock.Spawn(parcelBundle{Parcel: p, Position: motion.Position(pad(i))})
			return
		}
	}
}

func (r *referee) respawn(c courierNode) {
	score := c.Courier.Score
	*c.Courier = freshCourier()
	*c.Legs = legs{}
	c.Courier.Score = score
	*c.Position = motion.Position(start(c.Owner.Player))
	*c.Velocity = motion.Velocity{}
	r.jumps.Send(motion.Teleported{Entity: c.Entity})
}

func (r *referee) isActive(c courierNode) bool {
	return c.Courier.Hearts > 0 && c.Legs.Stun == 0 && !r.roster.Seats[c.Owner.Player].Away
}

// updateCourier runs a courier's timer, and sees what hits it.
func (r *referee) updateCourier(c courierNode) {
	c.Courier.Timer = max(c.Courier.Timer-1, 0)
	if c.Courier.Timer == 0 && c.Courier.Hearts == 0 {
		r.respawn(c)
	}
	c.Courier.Shielded = c.Courier.Timer > 0
	if c.Courier.Shielded || !r.isActive(c) {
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

func (r *referee) hurt(c courierNode, knock geom.Vec2) {
	c.Courier.Combo = 0
	c.Courier.Timer = 2 * second
	c.Legs.Stun = second / 2
	c.Legs.Rest = 0
	c.Courier.Hearts--
	if c.Courier.Hearts == 0 {
		c.Courier.Timer = downTicks
		c.Legs.Stun = downTicks + 1
	}
	*c.Velocity = motion.Velocity(knock)
	r.bumps.Send(bumped{geom.Vec2(*c.Position)})
}
