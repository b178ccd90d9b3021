package parcel

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// updateParcel moves a parcel on: from the ground to a courier, into the air, or to its door.
func (r *referee) updateParcel(p parcelNode) {
	it := p.Parcel
	if it.Taken && r.round.Ticks%second == 0 {
		it.Due--
	}
	carrier, employed := r.couriers.Get(it.Carrier)
	switch {
	case it.Height > 0 && !employed: // its carrier has left the game
		it.Height = 0
	case it.Height > 0 && r.isAtDoor(p, geom.Vec2(*carrier.Position)), it.Flight > 0 && employed && r.isAtDoor(p, geom.Vec2(*p.Position)):
		r.deliver(p, carrier)
	case it.Height > 0 && !r.isActive(carrier): // dropped
		r.launch(p, carrier, geom.Heading(r.rand.Range(0, 6.28)).Scale(110))
	case it.Height > 0 && it.Height == carrier.Courier.Load && r.toss.For(carrier.Owner.Player).Pressed(): // thrown from the top
		r.launch(p, carrier, geom.Heading(carrier.Rotation.Angle).Scale(tossSpeed))
	case it.Height == 0:
		r.fall(p)
		r.pickUp(p)
	}
}

func (r *referee) isAtDoor(p parcelNode, place geom.Vec2) bool {
	return place.Sub(houseOf(p.Parcel.House).mat).Len() < reach+6
}

func (r *referee) launch(p parcelNode, from courierNode, velocity geom.Vec2) {
	p.Parcel.Height = 0
	p.Parcel.Flight = flightTicks
	*p.Position = *from.Position
	*p.Velocity = motion.Velocity(velocity)
	r.jumps.Send(motion.Teleported{Entity: p.Entity})
}

// fall ends a parcel's flight when its time is up, or short of where nobody could fetch it.
func (r *referee) fall(p parcelNode) {
	if p.Parcel.Flight == 0 {
		return
	}
	ahead := geom.Vec2(*p.Position).Add(geom.Vec2(*p.Velocity).Scale(2.0 / second))
	blocked := depot().Contains(ahead) || ahead.Sub(pond()).Len() < pondRadius ||
		!(geom.Rect{Min: at(0, barHeight), Max: at(width, height)}).Contains(ahead)
	for i := range houseCount {
		blocked = blocked || houseOf(i).roof.Contains(ahead)
	}
	p.Parcel.Flight--
	if p.Parcel.Flight == 0 || blocked {
		*p.Velocity = motion.Velocity{}
		p.Parcel.Broken = p.Parcel.Broken || p.Parcel.Flight == 0 && p.Parcel.Kind == vase
	}
}

// pickUp gives a loose parcel to a courier within reach. One in flight is for others to catch.
func (r *referee) pickUp(p parcelNode) {
	for c := range r.couriers.All() {
		if r.isActive(c) && c.Courier.Load < maxLoad && (p.Parcel.Flight == 0 || p.Parcel.Carrier != c.Entity) &&
			geom.Vec2(*c.Position).Sub(geom.Vec2(*p.Position)).Len() < reach {
			c.Courier.Load++
			p.Parcel.Carrier = c.Entity
			p.Parcel.Height = c.Courier.Load
			p.Parcel.Flight = 0
			p.Parcel.Taken = true
			*p.Velocity = motion.Velocity{}
			r.lifts.Send(lifted{c.Owner.Player})
			return
		}
	}
}

func (r *referee) deliver(p parcelNode, by courierNode) {
	points := p.Parcel.worth(by.Courier.Combo)
	late := p.Parcel.Due < 0
	by.Courier.Combo = min(by.Courier.Combo+1, maxCombo)
	if late {
		by.Courier.Combo = 0
	}
	by.Courier.Score += points
	r.round.Score = r.round.Score + points
	r.round.Delivered = r.round.Delivered + 1
	r.deliveries.Send(delivered{houseOf(p.Parcel.House).mat, p.Parcel.House, points, by.Courier.Combo, late})
	p.Parcel.Height = 0
	r.scope.Despawn(p.Entity)
}

// restack closes the gaps in a courier's stack, and weighs it.
func (r *referee) restack(c courierNode) {
	c.Courier.Load = 0
	c.Legs.Burden = 0
	for level := 1; level <= maxLoad; level++ {
		for p := range r.parcels.All() {
			if p.Parcel.Carrier == c.Entity && p.Parcel.Height == level {
				c.Courier.Load++
				p.Parcel.Height = c.Courier.Load
				c.Legs.Burden = c.Legs.Burden + p.Parcel.Kind.terms().burden
			}
		}
	}
}
