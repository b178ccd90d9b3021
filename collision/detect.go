package collision

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/spare"
	"github.com/shoal/shoal/spatial"
)

// detectSystem is the system Detect. It finds candidate pairs in two ways. Moving
// colliders that can meet their own kind go through the broad phase. Those that
// cannot, as a crowd, would swamp it with pairs of no interest: their bins are
// searched instead, or do the searching. The static index is always searched.
type detectSystem struct {
	space    *Space
	workers  *workers
	contacts *Contacts
	byEntity *contactIndex
	began    *ecs.Sender[Began]
	stayed   *ecs.Sender[Stayed]
	ended    *ecs.Sender[Ended]

	frozen    *ecs.Reader[ecs.Frozen]
	allFrozen *ecs.Query[struct{ Entities []ecs.Entity }]

	bins       []*bin // of all that move, but for bullets: Move makes their contacts
	broad      spatial.Broadphase
	broadBins  []*bin      // those that go through the broad phase
	broadBoxes []geom.Rect // their boxes, end to end
	pairs      []spatial.Pair
	pairJobs   parallelFor[struct{}]
	searchJobs parallelFor[binSearch]
	sorter     contactSorter
	waste      spare.Watch // of the memory that grows with the contacts
}

// binSearch is a search for each proxy of one bin: in another bin, or if that is nil,
// in the static index.
type binSearch struct{ each, in *bin }

func (p *plugin) detect(s *app.Setup) func() {
	w := s.World()
	d := &detectSystem{
		space:     p.space,
		workers:   p.workers,
		contacts:  ecs.ResourceOf[Contacts](w),
		byEntity:  p.byEntity,
		broad:     spatial.Broadphase{Jobs: w.Jobs()},
		began:     ecs.SenderOf[Began](s),
		stayed:    ecs.SenderOf[Stayed](s),
		ended:     ecs.SenderOf[Ended](s),
		frozen:    ecs.ReaderOf[ecs.Frozen](w),
		allFrozen: ecs.QueryOf[struct{ Entities []ecs.Entity }](w, ecs.With[ecs.Frozen]()),
	}
	d.pairJobs.init(p.workers, d.testPairs)
	d.searchJobs.init(p.workers, d.search)
	return func() { s.Fail(d.run()) }
}

func (d *detectSystem) run() error {
	// The scratches already hold the contacts that Move made.
	d.space.Refresh()
	d.workers.budget.reset(d.space)
	for _, mem := range d.workers.scratches {
		mem.dropDead(d.space.world)
	}

	// Add those of all that overlap.
	d.bins = append(d.bins[:0], d.space.solids.bins...)
	d.bins = append(d.bins, d.space.children.bins...)
	d.bins = append(d.bins, d.space.others.bins...)
	d.broadBins = d.broadBins[:0]
	for i, b := range d.bins {
		d.plan(b, d.bins[:i])
	}
	d.planRigid()
	d.runBroadPhase()
	d.searchJobs.run()
	if err := d.workers.budget.err(); err != nil {
		return err
	}

	// Frozen entities are in no index, and keep the contacts that they had.
	anyFrozen := d.allFrozen.Count() > 0
	if anyFrozen {
		d.keepFrozen(d.workers.scratches[0])
	}

	d.sorter.collect(d.workers.scratches)
	d.sendEvents(d.contacts.All, anyFrozen)
	d.contacts.All = d.sorter.drain(d.contacts.All[:0])
	d.byEntity.invalidate()
	if d.waste.IsWasted(max(len(d.pairs), len(d.sorter.keys)), max(cap(d.pairs), cap(d.sorter.keys))) {
		d.shrink()
	}
	return nil
}

// shrink gives back the memory of a heap of colliders that has dispersed.
func (d *detectSystem) shrink() {
	d.broad = spatial.Broadphase{Jobs: d.broad.Jobs}
	d.pairs = nil
	d.sorter = contactSorter{}
	d.workers.scratches = []*scratch{new(scratch)}
	d.contacts.All = append([]Contact(nil), d.contacts.All...)
}

// dropDead forgets the contacts whose entities have been despawned since they were found.
func (mem *scratch) dropDead(world *ecs.World) {
	kept := mem.contacts[:0]
	for _, c := range mem.contacts {
		if world.Alive(c.A) && world.Alive(c.B) {
			kept = append(kept, c)
		}
	}
	mem.contacts = kept
}

func (d *detectSystem) isFrozen(c Contact) bool { return d.frozen.Has(c.A) || d.frozen.Has(c.B) }

func (d *detectSystem) keepFrozen(mem *scratch) {
	for _, c := range d.contacts.All {
		if d.isFrozen(c) {
			mem.contacts = append(mem.contacts, c)
		}
	}
	mem.dropDead(d.space.world)
}

// plan sees that b is tested against the static index, itself and some other bins.
func (d *detectSystem) plan(b *bin, others []*bin) {
	// A body's contacts with walls come from its move, so it searches only for sensors.
	filter := queryFilter{layer: b.layer, mask: b.mask}
	walls, sensors := &d.space.static.walls, &d.space.static.sensors
	meetsWalls := b.hasNonBodies && walls.len() > 0 && walls.matches(&filter)
	meetsSensors := sensors.len() > 0 && sensors.matches(&filter)
	if meetsWalls || meetsSensors {
		d.searchJobs.add(binSearch{each: b}, len(b.proxies))
	}

	if !b.noSelfPairs {
		d.broadBins = append(d.broadBins, b)
	}
	for _, other := range others {
		bothInBroadPhase := !b.noSelfPairs && !other.noSelfPairs
		bothCrowds := b.crowd && other.crowd
		if !bothInBroadPhase && !bothCrowds {
			d.planPair(b, other)
		}
	}
}

// planPair has the smaller of two bins search the other.
func (d *detectSystem) planPair(b, other *bin) {
	if !b.matches(&queryFilter{layer: other.layer, mask: other.mask}) {
		return
	}
	s := binSearch{each: b, in: other}
	if len(other.proxies) < len(b.proxies) {
		s = binSearch{each: other, in: b}
	}
	d.searchJobs.add(s, len(s.each.proxies))
}

// runBroadPhase finds the pairs of overlapping boxes in broadBins, and tests them.
func (d *detectSystem) runBroadPhase() {
	d.pairs = d.pairs[:0]
	if len(d.broadBins) == 0 {
		return
	}
	boxes := d.broadBins[0].boxes // a single bin needs no copy
	if len(d.broadBins) > 1 {
		d.broadBoxes = d.broadBoxes[:0]
		for _, b := range d.broadBins {
			d.broadBoxes = append(d.broadBoxes, b.boxes...)
		}
		boxes = d.broadBoxes
	}
	d.pairs = d.workers.budget.appendPairs(&d.broad, d.pairs, boxes)
	d.pairJobs.add(struct{}{}, len(d.pairs))
	d.pairJobs.run()
}

// proxyOf returns the proxy of one of the broad phase's boxes.
func (d *detectSystem) proxyOf(box uint32) *proxy {
	bins := d.broadBins
	for ; int(box) >= len(bins[0].proxies); bins = bins[1:] {
		box -= uint32(len(bins[0].proxies))
	}
	return &bins[0].proxies[box]
}

// testPairs is the job for a range of d.pairs.
func (d *detectSystem) testPairs(mem *scratch, _ struct{}, from, to int) {
	// Filter them all by layer first. This loop has no branch that is hard to predict,
	// so its many reads from far apart in memory overlap.
	var kept [jobSize][2]*proxy
	n := 0
	for _, pair := range d.pairs[from:to] {
		a, b := d.proxyOf(pair.A), d.proxyOf(pair.B)
		kept[n] = [2]*proxy{a, b}
		if min(a.layer&b.mask, a.mask&b.layer) != 0 {
			n++
		}
	}
	for _, pair := range kept[:n] {
		mem.narrowPhase(pair[0], pair[1])
	}
}

// search is the job for a range of the proxies of s.each.
func (d *detectSystem) search(mem *scratch, s binSearch, from, to int) {
	static := &d.space.static
	for i := from; i < to && !d.workers.budget.isSpent(); i++ {
		p := &s.each.proxies[i]
		box := s.each.boxes[i]
		filter := p.filter(0)
		mem.candidates = mem.candidates[:0]
		switch {
		case s.in != nil:
			s.in.gather(mem, box, &filter)
		case p.is(isRigid):
			d.searchFromRigid(mem, p)
		case p.is(isBody):
			static.gatherFrom(&static.sensors, mem, box, &filter)
		default:
			static.gather(mem, box, &filter)
		}
		d.workers.budget.spend(len(mem.candidates))
		for j := range mem.candidates {
			mem.narrowPhase(p, &mem.candidates[j])
		}
	}
}

// narrowPhase adds a contact if a, which moves, overlaps b.
func (mem *scratch) narrowPhase(a, b *proxy) {
	if a.is(isRigid) || b.is(isRigid) {
		mem.rigidPhase(a, b)
		return
	}
	if a.blocksOrIsBlockedBy(b) {
		return
	}
	// Test a pair the same way round, whichever found the other. Only b can be a hull.
	if b.hull == nil && b.entity.Index() < a.entity.Index() {
		a, b = b, a
	}
	q := a.asQuery()
	if normal, depth := q.overlap(&b.shape); depth > 0 {
		mem.addContact(a, b, normal, depth)
	}
}

// sendEvents merges the last tick's contacts with the sorter's, and sends the events
// that lead from the one list to the other.
func (d *detectSystem) sendEvents(before []Contact, anyFrozen bool) {
	// Make room for at least as many as must begin or end, and for all that may stay.
	now := len(d.sorter.keys)
	d.began.Grow(now - len(before))
	d.ended.Grow(len(before) - now)
	d.stayed.Grow(min(now, len(before)))

	for _, k := range d.sorter.keys {
		c := *d.sorter.contact(k)

		// Take the old contacts up to c's key. One with the same key has ended too, if
		// a new entity has taken over an index.
		stayed := false
		for ; len(before) > 0 && pairKey(before[0].A, before[0].B) <= k.key; before = before[1:] {
			stayed = before[0].A == c.A && before[0].B == c.B
			if !stayed {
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
