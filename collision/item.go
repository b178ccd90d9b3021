package collision

import (
	"cmp"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// item is a collider, or one piece of a terrain, as the indexes hold it.
type item struct {
	shape
	entity      ecs.Entity
	layer, mask Layers
	moved       geom.Vec2 // of a solid
	piece       int32     // 0 for a collider; those of a terrain count from 1
	traits      traits
}

type traits uint8

const (
	isSensor traits = 1 << iota
	isOneWay
	isStill
	isSolid
	isBody
	isCrowd
	willRide // a crate that stands on a solid, and has not yet had its turn
)

func traitIf(holds bool, t traits) traits {
	if holds {
		return t
	}
	return 0
}

// fill makes it the collider of an entity.
func (it *item) fill(e ecs.Entity, c *Collider, at, scale geom.Vec2, t traits) {
	it.core, it.radius = c.place(at, scale)
	it.hull, it.entity, it.layer, it.mask = nil, e, c.Layer.or(Default), c.Mask.or(All)
	it.moved, it.piece = geom.Vec2{}, 0
	it.traits = t | c.traits()
}

func (c *Collider) traits() traits { return traitIf(c.Sensor, isSensor) | traitIf(c.OneWay, isOneWay) }

func (it *item) is(t traits) bool { return it.traits&t != 0 }

// stopsBodies reports whether it is something that a Body cannot enter.
func (it *item) stopsBodies() bool { return it.is(isStill|isSolid) && !it.is(isSensor) }

// compare orders items by what the world holds, and not by where an index put them.
func (it *item) compare(other *item) int {
	return cmp.Or(cmp.Compare(it.entity.Index(), other.entity.Index()), cmp.Compare(it.piece, other.piece))
}

// sieve says which items a search wants.
type sieve struct {
	layer, mask Layers
	ban         traits
	skip        ecs.Entity
}

// sieve returns what it can meet.
func (it *item) sieve(ban traits) sieve { return sieve{it.layer, it.mask, ban, it.entity} }

func (s *sieve) passes(it *item) bool {
	return it.layer&s.mask != 0 && it.mask&s.layer != 0 && !it.is(s.ban) && it.entity != s.skip
}

// scratch is the memory of one goroutine's searches.
type scratch struct {
	items         []item // what a search found
	slots, pieces []int32
	runs          []spatial.Run
	pushers       []item
	strikes       []target
	hits          []Hit
	bullet        bullet
	struck        []Struck
	found         []Contact // on their way to Detect
}

func newScratch() *scratch {
	const room = 32
	return &scratch{
		items: make([]item, 0, room), pushers: make([]item, 0, room), slots: make([]int32, 0, room), pieces: make([]int32, 0, room),
		runs: make([]spatial.Run, 0, room), found: make([]Contact, 0, partSize),
	}
}

// note records a contact, with the normal pointing from b to a.
func (w *scratch) note(a, b *item, normal vec, depth float64) {
	c := Contact{a.entity, b.entity, a.layer, b.layer, normal.narrow(), float32(depth)}
	if c.A.Index() > c.B.Index() {
		c = c.turned()
	}
	w.found = append(w.found, c)
}
