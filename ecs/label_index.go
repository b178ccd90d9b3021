package ecs

// labelIndex has the entities of each label. A list that falls empty stays until the index
// is next swept, so a label that comes and goes in each tick costs one lookup at most.
type labelIndex struct {
	lists [labelKinds]map[string]*[]Entity
	count int // of lists
	// sweepAt is the count at which the empty lists are dropped.
	sweepAt int
	spare   []*[]Entity

	// The last list that was edited, or nil. Readers leave these alone, as they may run in parallel.
	last      *[]Entity
	lastLabel label
}

// minSweep is the fewest lists that are worth a sweep. It also bounds those that are kept spare.
const minSweep = 256

func (x *labelIndex) members(l label) []Entity {
	if list := x.lists[l.kind][l.text]; list != nil {
		return *list
	}
	return nil
}

// edit returns a label's list, which lasts until the next call.
func (x *labelIndex) edit(l label) *[]Entity {
	if x.last != nil && x.lastLabel == l {
		return x.last
	}
	list := x.lists[l.kind][l.text]
	if list == nil {
		list = x.add(l)
	}
	x.last = list
	x.lastLabel = l
	return list
}

func (x *labelIndex) add(l label) *[]Entity {
	if x.count >= max(x.sweepAt, minSweep) {
		x.sweep()
	}
	if x.lists[l.kind] == nil {
		x.lists[l.kind] = map[string]*[]Entity{}
	}
	var list *[]Entity
	if last := len(x.spare) - 1; last >= 0 {
		list = x.spare[last]
		x.spare = x.spare[:last]
	} else {
		list = new([]Entity)
	}
	x.lists[l.kind][l.text] = list
	x.count++
	return list
}

func (x *labelIndex) sweep() {
	const maxSpareCapacity = 64
	for _, lists := range x.lists {
		for text, list := range lists {
			if len(*list) > 0 {
				continue
			}
			delete(lists, text)
			x.count--
			if len(x.spare) < minSweep && cap(*list) <= maxSpareCapacity {
				x.spare = append(x.spare, list)
			}
		}
	}
	x.sweepAt = 2 * x.count
	x.last = nil
}

// empty takes every entity out.
func (x *labelIndex) empty() {
	for _, lists := range x.lists {
		for _, list := range lists {
			*list = (*list)[:0]
		}
	}
}
