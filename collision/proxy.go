package collision

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
)

// proxy is a collider, or one piece of a terrain, as the indexes hold it: a copy of
// all that a test needs, so that no test reads the world.
type proxy struct {
	shape
	entity      ecs.Entity
	layer, mask Layers    // with the defaults filled in
	moved       geom.Vec2 // a Solid's Moved; in a player's view, the way from there to the present
	piece       int32     // 0 for a collider; those of a terrain count from 1
	flags       proxyFlags
}

type proxyFlags uint8

const (
	isSensor proxyFlags = 1 << iota
	isOneWay
	isStatic
	isSolid
	isBody
	isCrowd
	isRigid  // and a solid too
	willRide // a crate that stands on a solid, and has not yet moved in this tick
)

func flagIf(condition bool, flag proxyFlags) proxyFlags {
	if condition {
		return flag
	}
	return 0
}

// fill makes p the box or circle of an entity's collider.
func (p *proxy) fill(e ecs.Entity, c *Collider, at, scale geom.Vec2, flags proxyFlags) {
	p.core, p.radius = c.place(at, scale)
	p.hull = nil
	p.entity = e
	p.layer, p.mask = c.layers()
	p.moved = geom.Vec2{}
	p.piece = 0
	p.flags = flags | c.flags()
}

func (c *Collider) flags() proxyFlags { return flagIf(c.Sensor, isSensor) | flagIf(c.OneWay, isOneWay) }

// is reports whether p has any of the flags.
func (p *proxy) is(flags proxyFlags) bool { return p.flags&flags != 0 }

// stopsBodies reports whether p is something that a Body cannot enter.
func (p *proxy) stopsBodies() bool { return p.is(isStatic|isSolid) && !p.is(isSensor) }

// blocksOrIsBlockedBy reports whether one of the two is a Body that the other stops.
// Whether they meet is for the body's move to say: elsewhere, rounding would decide.
func (p *proxy) blocksOrIsBlockedBy(other *proxy) bool {
	return p.is(isBody) && other.stopsBodies() || other.is(isBody) && p.stopsBodies()
}

// compare orders proxies by what the world holds, and not by where an index put them.
func (p *proxy) compare(other *proxy) int {
	return cmp.Or(cmp.Compare(p.entity.Index(), other.entity.Index()), cmp.Compare(p.piece, other.piece))
}

func sortProxies(proxies []proxy) {
	if len(proxies) > 1 {
		slices.SortFunc(proxies, func(a, b proxy) int { return a.compare(&b) })
	}
}

// queryFilter says which proxies a search accepts.
type queryFilter struct {
	layer, mask Layers     // of whoever asks
	exclude     proxyFlags // a proxy with any of these is left out
	skip        ecs.Entity
	viewer      Viewer // a player who lags, or zero
	anyMask     bool   // a query asks, which also finds what meets nothing
}

// suits reports whether the filter lets through what has a layer and a mask.
func (f *queryFilter) suits(layer, mask Layers) bool {
	return layer&f.mask != 0 && (mask&f.layer != 0 || f.anyMask)
}

// filter returns the filter for what p can meet.
func (p *proxy) filter(exclude proxyFlags) queryFilter {
	return queryFilter{layer: p.layer, mask: p.mask, exclude: exclude, skip: p.entity}
}

func (f *queryFilter) accepts(p *proxy) bool {
	return f.suits(p.layer, p.mask) && !p.is(f.exclude) && p.entity != f.skip
}
