package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// A prefab that a tick has defined is state, so it is stored as a save has it: among the
// kept lists, where snapshots share it and migrations reach it. One list has the members of
// all such prefabs, each prefab's together and parents first. Each other list has the values
// of one component, and a run of one for the member that has each. Defining a prefab makes
// all the lists afresh.

// memberList is the name of the list of members.
const memberList = "ecs.members"

// storedMember is a prefabMember in that list.
type storedMember struct {
	Prefab   string
	Parent   int // within its prefab
	Original Entity
}

// unpackedPrefabs is a cache of the stored prefabs in the form that can be spawned.
type unpackedPrefabs struct {
	source *List // the first of the lists that they came from
	byName map[string]*prefab
}

func storedMembers(lists []List) []storedMember {
	i := slices.IndexFunc(lists, func(l List) bool { return l.Name == memberList })
	if i < 0 {
		return nil
	}
	values := lists[i].Values
	return unsafe.Slice((*storedMember)(values.UnsafePointer()), values.Len()) // Interface would allocate
}

// storedRange returns where a prefab's members are in their list. If there are none, that is its end.
func (w *World) storedRange(name string) (from, to int) {
	members := storedMembers(w.kept[PrefabList])
	for from < len(members) && members[from].Prefab != name {
		from++
	}
	for to = from; to < len(members) && members[to].Prefab == name; {
		to++
	}
	return from, to
}

func (w *World) isStored(name string) bool {
	from, to := w.storedRange(name)
	return from < to
}

// storePrefab replaces the stored prefab of a name. One with no members is only removed.
func (w *World) storePrefab(name string, p *prefab) {
	// Copy the lists without the old one.
	from, to := w.storedRange(name)
	next := len(storedMembers(w.kept[PrefabList])) - (to - from)
	var lists []List
	for _, old := range w.kept[PrefabList] {
		for i, run := range old.Runs {
			switch {
			case run.First < from:
				lists = w.appendStored(lists, old, run.First, old.Values.Index(i))
			case run.First >= to:
				lists = w.appendStored(lists, old, run.First-(to-from), old.Values.Index(i))
			}
		}
	}

	// Add the new one at the end.
	for i, m := range p.members {
		member := storedMember{name, m.parent, m.original}
		lists = w.appendStored(lists, List{ListHeader: ListHeader{Name: memberList}}, next+i, reflect.ValueOf(member))
		for _, v := range m.values {
			like := List{ListHeader: ListHeader{Name: v.name, Storage: v.config().storage}, StandIn: v.standIn}
			lists = w.appendStored(lists, like, next+i, v.Value(v.value))
		}
	}
	w.kept[PrefabList] = lists
}

// appendStored adds a member's value to the list that is named like another.
func (w *World) appendStored(lists []List, like List, member int, value reflect.Value) []List {
	i, found := findByName(lists, like.Name)
	if !found {
		like.Runs = nil
		like.Values = reflect.Zero(reflect.SliceOf(value.Type()))
		lists = slices.Insert(lists, i, like)
	}
	list := &lists[i]
	list.Values = w.valuesAs(*list, value.Type())
	list.StandIn = like.StandIn
	list.Values = reflect.Append(list.Values, value)
	list.Runs = append(list.Runs, Run{member, 1})
	return lists
}

// valuesAs returns the values of a list as a slice of a type. They are stand-ins if they came
// from a save before the game had used their component.
func (w *World) valuesAs(list List, typ reflect.Type) reflect.Value {
	if list.Values.Type().Elem() == typ {
		return list.Values
	}
	values, err := w.convertList(PrefabList, list.Name, list.Values, typ)
	mustWake(err)
	return values
}

// wakePrefabs gives each stand-in among the stored prefabs the type that it stood in for, if
// the game has used that by now.
func (w *World) wakePrefabs() {
	for i, list := range w.kept[PrefabList] {
		if c := w.componentNamed(list.Name); list.StandIn && c != nil {
			list.Values = w.valuesAs(list, c.Go)
			list.StandIn = false
			w.kept[PrefabList] = slices.Clone(w.kept[PrefabList]) // snapshots share the old one
			w.kept[PrefabList][i] = list
		}
	}
}

// unpack returns the stored prefab of a name, or nil. It may add components and archetypes, so
// no system may be running beside the caller.
func (w *World) unpack(name string) *prefab {
	w.wakePrefabs()
	lists := w.kept[PrefabList]
	if len(lists) == 0 {
		return nil
	}
	if w.unpacked.source != &lists[0] {
		w.unpacked = unpackedPrefabs{&lists[0], map[string]*prefab{}}
	}
	if p := w.unpacked.byName[name]; p != nil {
		return p
	}

	// Make the members.
	from, to := w.storedRange(name)
	if from == to {
		return nil
	}
	p := newFamilyPrefab()
	for i, m := range storedMembers(lists)[from:to] {
		p.members = append(p.members, prefabMember{parent: m.Parent, original: m.Original})
		if m.Original != (Entity{}) {
			p.index[m.Original] = i
		}
	}

	// Give them their values, and then their archetypes.
	chunked := make([][]*component, len(p.members))
	for _, list := range lists {
		for i, run := range list.Runs {
			if list.Name == memberList || run.First < from || run.First >= to {
				continue
			}
			c := w.storedComponent(list)
			at := run.First - from
			p.members[at].values = append(p.members[at].values, componentValue{c, c.At(list.Values.UnsafePointer(), i)})
			if !c.pooled {
				chunked[at] = append(chunked[at], c)
			}
		}
	}
	for i := range p.members {
		p.members[i].archetype = w.archetypeOf(chunked[i])
	}
	w.unpacked.byName[name] = p
	return p
}

// storedComponent returns the component of a list. It goes by the type alone: the game may
// have changed the component's storage since the list was saved.
func (w *World) storedComponent(list List) *component {
	if list.StandIn {
		return w.homeOf(list)
	}
	return w.component(list.schema().Go)
}

// checkStoredPrefabs checks lists that have come from a file.
func (w *World) checkStoredPrefabs(lists []List) error {
	members := storedMembers(lists)
	first := map[string]int{} // the index of each prefab's root
	for i, m := range members {
		root, begun := first[m.Prefab]
		isRoot := !begun && m.Parent == -1
		isChild := begun && members[i-1].Prefab == m.Prefab && m.Parent >= 0 && m.Parent < i-root
		if !isRoot && !isChild {
			return fmt.Errorf("the members of prefab %q do not make a family", m.Prefab)
		}
		if isRoot {
			first[m.Prefab] = i
		}
	}
	for _, list := range lists {
		c := w.componentNamed(list.Name)
		sound := len(list.Runs) == list.Values.Len() && (c == nil || !c.internal)
		last := -1
		for _, run := range list.Runs {
			sound = sound && run.Len == 1 && run.First > last && run.First < len(members)
			last = run.First
		}
		if !sound {
			return fmt.Errorf("%v %s does not belong to members of prefabs", PrefabList, list.Name)
		}
	}
	return nil
}
