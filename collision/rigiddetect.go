package collision

import "math"

// The contacts of rigid bodies with each other and with the ground are package physics's.
// Detect finds the rest: those with sensors, and with the colliders that move in other ways.

// planRigid sees that rigid bodies are tested against all that package physics does not.
func (d *detectSystem) planRigid() {
	rigid := &d.space.rigid
	searchesStatic := rigid.hasSensors || d.space.static.sensors.len() > 0
	if rigid.bodies == 0 || !searchesStatic && len(d.bins) == 0 {
		return
	}
	for _, b := range rigid.get().bins {
		if searchesStatic {
			d.searchJobs.add(binSearch{each: b}, len(b.proxies))
		}
		for _, other := range d.bins {
			d.planPair(b, other)
		}
	}
}

// searchFromRigid tests a rigid shape against static sensors, or if it is a sensor itself,
// against all that is static or rigid.
func (d *detectSystem) searchFromRigid(mem *scratch, p *proxy) {
	static := &d.space.static
	filter := p.filter(0)
	box := p.bounds()
	box = box.Union(box.Move(p.moved.Scale(-1)))
	if p.is(isSensor) {
		static.gather(mem, box, &filter)
		d.space.rigid.index.gather(mem, box, &filter)
	} else {
		static.gatherFrom(&static.sensors, mem, box, &filter)
	}
}

// rigidPhase is narrowPhase for two proxies of which one is rigid.
func (mem *scratch) rigidPhase(a, b *proxy) {
	if b.compare(a) < 0 {
		a, b = b, a
	}
	if a.hull != nil {
		a, b = b, a
	}
	var normal vec
	var depth float64
	if a.hull != nil {
		normal, depth = a.hull.overlap(b.hull)
	} else {
		q := a.asQuery()
		normal, depth = q.overlap(&b.shape)
	}
	if depth > 0 {
		mem.addContact(a, b, normal, depth)
	} else if a.is(isSensor) || b.is(isSensor) {
		mem.crossRigid(a, b)
		mem.crossRigid(b, a)
	}
}

// crossRigid adds a contact of no depth if the middle of a rigid shape went through a static
// proxy in this tick.
func (mem *scratch) crossRigid(p, other *proxy) {
	if !p.is(isRigid) || !other.is(isStatic) {
		return
	}
	way := toVec(p.moved)
	middle := castShape{queryShape: queryShape{at: toVec(p.core.Center()).sub(way)}}
	if hit, ok := middle.timeOfImpact(way, 1, &other.shape, false); ok && !hit.inside {
		mem.addContact(p, other, hit.normal, 0)
	}
}

// overlap is queryShape.overlap for two hulls.
func (h *hull) overlap(other *hull) (normal vec, depth float64) {
	normal, depth = other.leastDepth(h)
	if back, shallower := h.leastDepth(other); shallower < depth {
		return back.neg(), shallower
	}
	return normal, depth
}

// leastDepth returns the normal of the edge of h that another hull is least far behind.
func (h *hull) leastDepth(other *hull) (normal vec, least float64) {
	least = math.Inf(1)
	for i := range h.edges {
		e := &h.edges[i]
		depth := math.Inf(-1)
		for j := range other.edges {
			depth = max(depth, e.from.sub(other.edges[j].from).dot(e.normal))
		}
		if depth < least {
			normal, least = e.normal, depth
		}
	}
	return normal, least
}
