package ecs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// The checks that stand between a file and the invariants on which this package's
// pointer arithmetic rests.

const (
	// maxRetired bounds the indexes that are neither alive nor free. Each takes 131,071
	// despawns to come by in a world with scripts, so this is over 500 billion.
	maxRetired    = 1 << 22
	maxArchetypes = 1 << 16
	maxStreams    = 1 << 16
)

// componentSet is a node in a trie of sets of chunked components: its parent's set, and
// one more. It stands for an archetype until the input is known to be sound.
type componentSet struct {
	parent, child *componentSet // the child is the latest made
	last          *component
	entities      int
	room          int // in the last of their chunks
	archetype     *archetype
}

func (s *componentSet) components() (list []*component) {
	for ; s.parent != nil; s = s.parent {
		list = append(list, s.last)
	}
	return list
}

// checkContents returns the component set of each entity, if p is sound.
func (w *World) checkContents(p *Contents) ([]*componentSet, error) {
	if err := checkIDs(p); err != nil {
		return nil, err
	}
	if len(p.Streams) > maxStreams {
		return nil, fmt.Errorf("it has %d streams of random numbers, and the most is %d", len(p.Streams), maxStreams)
	}
	for kind, lists := range p.Lists {
		seen := map[string]bool{}
		for _, list := range lists {
			err := w.checkList(ListKind(kind), list, p)
			if seen[list.Name] {
				err = errors.New("it is there twice")
			}
			if err != nil {
				return nil, fmt.Errorf("%v %s: %w", ListKind(kind), list.Name, err)
			}
			seen[list.Name] = true
		}
	}
	if err := w.checkStoredPrefabs(p.Lists[PrefabList]); err != nil {
		return nil, err
	}
	return w.componentSetsOf(p)
}

func checkIDs(p *Contents) error {
	listed := uint64(len(p.Entities) + len(p.Free))
	if p.Issued < listed || p.Issued > listed+maxRetired || p.Issued >= 1<<31 {
		return fmt.Errorf("it says that %d ids were issued, and lists %d", p.Issued, listed)
	}
	taken := make([]bool, p.Issued)
	for _, list := range [...][]Entity{p.Entities, p.Free} {
		for _, e := range list {
			switch {
			case e == Entity{} || uint64(e.Index()) >= p.Issued:
				return fmt.Errorf("entity %v was never issued", e)
			case taken[e.Index()]:
				return fmt.Errorf("entity %v shares its index with another", e)
			default:
				taken[e.Index()] = true
			}
		}
	}
	return nil
}

func (w *World) checkList(kind ListKind, list List, p *Contents) error {
	// A list is of a type that the world knows, or else stands in for one that it does not.
	typ := w.ListType(kind, list.Name)
	if list.StandIn && typ == nil && p.Convert != nil {
		typ = list.Values.Type().Elem()
	} else if list.StandIn {
		return errors.New("it cannot have a stand-in")
	}
	if typ == nil || list.Values.Type() != reflect.SliceOf(typ) {
		return errors.New("the world does not know it")
	}
	switch count := list.Values.Len(); {
	case kind == ResourceList && count != 1:
		return fmt.Errorf("it has %d values, not 1", count)
	case kind != ComponentList:
		return nil
	}
	if err := checkRuns(list, len(p.Entities)); err != nil {
		return err
	}
	if list.StandIn || !w.componentNamed(list.Name).internal {
		return nil
	}

	// This package's own components must agree with one another.
	var owners []Entity
	for _, e := range p.Owners(list) {
		owners = append(owners, e)
	}
	switch values := list.Values.Interface().(type) {
	case []family:
		return checkFamilies(owners, values)
	case []labelled:
		return checkLabels(owners, values)
	case []identified:
		return checkUUIDs(owners, values)
	}
	return nil
}

// checkRuns checks that a component's values belong to as many distinct entities.
func checkRuns(list List, entities int) error {
	taken := make([]bool, entities)
	count := 0
	for _, run := range list.Runs {
		if run.First < 0 || run.Len < 0 || run.Len > entities-run.First {
			return fmt.Errorf("row %d is no entity's", run.First+run.Len-1)
		}
		for row := run.First; row < run.First+run.Len; row++ {
			if taken[row] {
				return fmt.Errorf("row %d has two values", row)
			}
			taken[row] = true
		}
		count += run.Len
	}
	if count != list.Values.Len() {
		return fmt.Errorf("it has %d values, not %d", list.Values.Len(), count)
	}
	return nil
}

func (w *World) componentSetsOf(p *Contents) ([]*componentSet, error) {
	sets := slices.Repeat([]*componentSet{new(componentSet)}, len(p.Entities))
	made := 0
	tooMany := errors.New("its entities have more sets of components than a world can hold")

	// Each component moves its entities one level down the trie.
	for _, list := range p.Lists[ComponentList] {
		c := w.homeOf(list)
		if c.pooled {
			continue
		}
		for _, run := range list.Runs {
			owners := sets[run.First:][:run.Len]
			for i, s := range owners {
				if s.child == nil || s.child.last != c {
					s.child = &componentSet{parent: s, last: c}
					made++
				}
				owners[i] = s.child
			}
			if made > 16*maxArchetypes {
				return nil, tooMany
			}
		}
	}

	// Count the archetypes and chunks that those sets would need.
	kinds := 0
	chunks := len(w.chunks)
	for _, s := range sets {
		if s.entities == 0 {
			kinds++
		}
		if s.room == 0 {
			chunks++
			s.room = w.chunkRows
		}
		s.entities++
		s.room--
	}
	if kinds > maxArchetypes || chunks > maxChunks {
		return nil, tooMany
	}
	return sets, nil
}

// checkFamilies walks down from the roots, and must meet every member once.
func checkFamilies(owners []Entity, values []family) error {
	var none Entity
	var met []int // indexes into both slices
	unmet := make(map[Entity]int, len(owners))
	for i, e := range owners {
		switch f := &values[i]; {
		case f.parent != none:
			unmet[e] = i
		case f.first == none || f.previous != none || f.next != none:
			return fmt.Errorf("%v has no parent, and yet has siblings or no child", e)
		default:
			met = append(met, i)
		}
	}

	// Breadth first from the roots, checking each list of children in both directions.
	for n := 0; n < len(met); n++ {
		parent := owners[met[n]]
		above := values[met[n]]
		previous := none
		for child := above.first; child != none; {
			i, ok := unmet[child]
			if !ok || values[i].parent != parent || values[i].previous != previous {
				return fmt.Errorf("%v and its child %v disagree", parent, child)
			}
			delete(unmet, child)
			met = append(met, i)
			previous = child
			child = values[i].next
		}
		if above.last != previous {
			return fmt.Errorf("the children of %v do not end at its last", parent)
		}
	}
	if len(unmet) > 0 {
		return errors.New("some parents form a cycle, or lack a child that names them")
	}
	return nil
}

func checkLabels(owners []Entity, values []labelled) error {
	type holders struct {
		slots  []int32
		latest Entity
	}
	all := map[label]holders{}
	for i, e := range owners {
		names := 0
		for _, link := range values[i].links {
			if link.kind == nameLabel {
				names++
			}
			h := all[link.label]
			if link.kind > groupLabel || names > 1 || h.latest == e || link.kind == tagLabel && len(h.slots) > 0 {
				return fmt.Errorf("%v cannot have the label %q", e, link.text)
			}
			all[link.label] = holders{append(h.slots, link.slot), e}
		}
	}
	for _, h := range all {
		slices.Sort(h.slots)
		for i, slot := range h.slots {
			if int(slot) != i {
				return errors.New("the holders of a label are not numbered in turn")
			}
		}
	}
	return nil
}

func checkUUIDs(owners []Entity, values []identified) error {
	taken := map[UUID]bool{{}: true}
	for i, v := range values {
		if taken[v.id] {
			return fmt.Errorf("%v has the UUID %v, which is zero or another's", owners[i], v.id)
		}
		taken[v.id] = true
	}
	return nil
}
