package collision

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/spatial"
)

// detector is the system Detect. Moving colliders that can meet their own kind go
// through the broad phase. Those that cannot, as a crowd, would swamp it with pairs
// of no interest: their bins are searched instead, or do the searching.
type detector struct {
	space    *Space
	crew     *crew
	contacts *Contacts
	began    *ecs.Sender[Began]
	stayed   *ecs.Sender[Stayed]
	ended    *ecs.Sender[Ended]

	frozen   *ecs.Reader[ecs.Frozen]
	sleepers *ecs.Query[struct{ Entities []ecs.Entity }]

	bins     []*bin
	broad    spatial.Broadphase
	boxes    []geom.Rect
	social   []*bin // whose boxes those are
	pairs    []spatial.Pair
	pairing  parts[struct{}]
	searches parts[search]
	sorter   sorter
}

// search is each item of one bin against another bin, or if that is nil, the stills.
type search struct{ each, in *bin }

func (p *plugin) detect(s *app.Setup) func() {
	w := s.World()
	d := &detector{
		space: p.space, crew: p.crew, contacts: ecs.ResourceOf[Contacts](w), broad: spatial.Broadphase{Jobs: w.Jobs()},
		began: ecs.SenderOf[Began](s), stayed: ecs.SenderOf[Stayed](s), ended: ecs.SenderOf[Ended](s),
		frozen: ecs.ReaderOf[ecs.Frozen](w), sleepers: ecs.QueryOf[struct{ Entities []ecs.Entity }](w, ecs.With[ecs.Frozen]()),
	}
	d.pairing.init(p.crew, d.testPairs)
	d.searches.init(p.crew, d.search)
	return d.run
}

func (d *detector) run() {
	d.space.Refresh()
	for _, w := range d.crew.scratches {
		w.dropDead(d.space.world)
	}
	d.bins = append(append(append(d.bins[:0], d.space.solids.bins...), d.space.children.bins...), d.space.others.bins...)
	d.social = d.social[:0]
	for i, b := range d.bins {
		d.plan(b, d.bins[:i])
	}
	d.findPairs()
	d.searches.run()
	anyFrozen := d.sleepers.Count() > 0
	if anyFrozen {
		d.keepFrozen(d.crew.scratches[0])
	}
	now := d.sorter.collect(d.crew.scratches)
	d.report(d.contacts.All, now, anyFrozen)
	d.contacts.All = append(d.contacts.All[:0], now...)
}

// dropDead forgets the contacts whose entities have been despawned since they were found.
func (w *scratch) dropDead(world *ecs.World) {
	kept := w.found[:0]
	for _, c := range w.found {
		if world.Alive(c.A) && world.Alive(c.B) {
			kept = append(kept, c)
		}
	}
	w.found = kept
}

func (d *detector) isFrozen(c Contact) bool { return d.frozen.Has(c.A) || d.frozen.Has(c.B) }

func (d *detector) keepFrozen(w *scratch) {
	for _, c := range d.contacts.All {
		if d.isFrozen(c) {
			w.found = append(w.found, c)
		}
	}
	w.dropDead(d.space.world)
}

// plan sees that b is tested against itself, the stills and some other bins.
func (d *detector) plan(b *bin, others []*bin) {
	want, walls, sensors := sieve{layer: b.layer, mask: b.mask}, &d.space.stills.walls, &d.space.stills.sensors
	if walls.len() > 0 && walls.suits(&want) && b.loose || sensors.len() > 0 && sensors.suits(&want) {
		d.searches.add(search{each: b}, len(b.items))
	}
	if !b.aloof {
		d.social = append(d.social, b)
	}
	for _, o := range others {
		if (b.aloof || o.aloof) && (!b.crowd || !o.crowd) && b.suits(&sieve{layer: o.layer, mask: o.mask}) {
			s := search{each: b, in: o}
			if len(o.items) < len(b.items) {
				s = search{each: o, in: b}
			}
			d.searches.add(s, len(s.each.items))
		}
	}
}

func (d *detector) findPairs() {
	if len(d.social) == 0 {
		return
	}
	boxes := d.social[0].boxes
	if len(d.social) > 1 {
		d.boxes = d.boxes[:0]
		for _, b := range d.social {
			d.boxes = append(d.boxes, b.boxes...)
		}
		boxes = d.boxes
	}
	d.pairs = d.broad.AppendPairs(d.pairs[:0], boxes)
	d.pairing.add(struct{}{}, len(d.pairs))
	d.pairing.run()
}

// owner returns the item of one of the broad phase's boxes.
func (d *detector) owner(box uint32) *item {
	bins := d.social
	for ; int(box) >= len(bins[0].items); bins = bins[1:] {
		box -= uint32(len(bins[0].items))
	}
	return &bins[0].items[box]
}

// testPairs sifts all its pairs by layer first. That loop has no branch that is hard
// to predict, so its many reads from far apart in memory overlap.
func (d *detector) testPairs(w *scratch, _ struct{}, from, to int) {
	var kept [partSize][2]*item
	n := 0
	for _, pair := range d.pairs[from:to] {
		a, b := d.owner(pair.A), d.owner(pair.B)
		kept[n] = [2]*item{a, b}
		if min(a.layer&b.mask, a.mask&b.layer) != 0 {
			n++
		}
	}
	for _, pair := range kept[:n] {
		w.test(pair[0], pair[1])
	}
}

func (d *detector) search(w *scratch, s search, from, to int) {
	stills := &d.space.stills
	for i := from; i < to; i++ {
		it, box := &s.each.items[i], s.each.boxes[i]
		want := it.sieve(0)
		w.items = w.items[:0]
		switch {
		case s.in != nil:
			s.in.gather(w, box, &want)
		case it.is(isBody):
			stills.gatherFrom(&stills.sensors, w, box, &want)
		default:
			stills.gather(w, box, &want)
		}
		for j := range w.items {
			w.test(it, &w.items[j])
		}
	}
}

// test notes a contact if a, which moves, overlaps b. Whether a body meets what
// stops it is for its move to say: here, rounding would decide.
func (w *scratch) test(a, b *item) {
	if a.is(isBody) && b.stopsBodies() || b.is(isBody) && a.stopsBodies() {
		return
	}
	if b.hull == nil && b.entity.Index() < a.entity.Index() {
		a, b = b, a
	}
	f := a.figure()
	if normal, depth := f.overlap(&b.shape); depth > 0 {
		w.note(a, b, normal, depth)
	}
}

// report sends the events that lead from one sorted list of contacts to the next.
func (d *detector) report(before, now []Contact, anyFrozen bool) {
	for _, c := range now {
		key, stayed := pairKey(c.A, c.B), false
		for ; len(before) > 0 && pairKey(before[0].A, before[0].B) <= key; before = before[1:] {
			if stayed = before[0].A == c.A && before[0].B == c.B; !stayed {
				d.ended.Send(Ended{before[0]})
			}
		}
		if !stayed {
			d.began.Send(Began{c})
		} else if !anyFrozen || !d.isFrozen(c) {
			d.stayed.Send(Stayed{c})
		}
	}
	for _, c := range before {
		d.ended.Send(Ended{c})
	}
}
