package ecs

import "slices"

// Import replaces the world's state as [World.Restore] does, and takes over what the values
// lead to. A type that has no list is left empty, or zero. If the contents do not make a
// sound world, Import says why and changes nothing.
func (w *World) Import(p *Contents) error {
	w.syncSystems("Import")
	w.registerOwn()
	sets, err := w.checkContents(p)
	if err != nil {
		return err
	}
	known, kept := splitKept(p.Lists)
	for _, r := range w.resources {
		if r.isState() && slices.Contains(p.Untouched, r.name) {
			known[ResourceList] = append(known[ResourceList], w.resourceList(r))
		}
	}
	subsystems, err := w.decodeSubsystems(known[ResourceList])
	if err != nil {
		return err
	}

	// Nothing can fail from here on. Empty the world, place the entities, and fill in the values.
	w.restoreStores(&Snapshot{world: w, chunkEpoch: w.chunkEpoch, seed: p.Seed})
	w.importEntities(p, sets)
	for _, list := range known[ComponentList] {
		w.importComponent(p, list)
	}
	for _, list := range known[ResourceList] {
		i, _ := findByName(w.resources, list.Name)
		if r := w.resources[i]; r.state != nil {
			r.state.Copy(r.value, list.Values.UnsafePointer(), 1)
		}
	}
	for _, list := range known[EventList] {
		i, _ := findByName(w.channels, list.Name)
		w.channels[i].fill(list)
	}
	for _, s := range p.Streams {
		*stateOf(&w.stream(s.System).rand) = s.State
	}
	w.kept = kept
	if p.Convert != nil {
		w.convert = p.Convert
	}
	w.indexLabels()
	w.indexUUIDs()
	w.restoreSubsystems(subsystems)
	return nil
}

// importEntities gives each entity a row, a stretch of those with one set at a time.
func (w *World) importEntities(p *Contents, sets []*componentSet) {
	w.ids.issued = int(p.Issued)
	w.growRecords(w.ids.issued)
	w.ids.free = append(w.ids.free, p.Free...)
	for from := 0; from < len(sets); {
		s := sets[from]
		if s.archetype == nil {
			s.archetype = w.archetypeOf(s.components())
		}
		n := 1
		for n < w.chunkRows && from+n < len(sets) && sets[from+n] == s {
			n++
		}
		_, _, count := s.archetype.appendRows(p.Entities[from : from+n])
		from += count
	}
}

// importComponent copies the values of a list to their entities.
func (w *World) importComponent(p *Contents, list List) {
	c := w.homeOf(list)
	values := list.Values.UnsafePointer()
	if c.pooled {
		for _, e := range p.Owners(list) {
			c.poolAdd(e)
		}
		c.Copy(c.values.base, values, len(c.members))
		return
	}
	done := 0
	for _, run := range list.Runs {
		for owners := p.Entities[run.First:][:run.Len]; len(owners) > 0; {
			// Copy at once all those that are neighbours in a chunk too.
			k, row := w.locate(owners[0])
			n := 1
			for n < min(len(owners), k.rows-row) && k.entities[row+n] == owners[n] {
				n++
			}
			c.Copy(c.find(owners[0], true), c.At(values, done), n)
			owners = owners[n:]
			done += n
		}
	}
}

// homeOf returns the component that a checked list fills.
func (w *World) homeOf(list List) *component {
	if list.StandIn {
		return w.standIn(list.schema(), componentConfig{list.Name, list.Storage})
	}
	return w.componentNamed(list.Name)
}
