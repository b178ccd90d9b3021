package ecs

import (
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/schema"
)

// keptLists are the resources, subsystems and events of a save that the game has not used
// yet, and the prefabs that ticks have defined, by their ListKind and in name order. They
// are state, and hash as they will once they wake. Neither the slices nor the values ever
// change, so snapshots share them.
type keptLists [ListKinds][]List

// splitKept takes the prefabs, and the stand-ins of resources and events, from the other lists.
func splitKept(all [ListKinds][]List) (known [ListKinds][]List, kept keptLists) {
	for kind, lists := range all {
		for _, list := range lists {
			if ListKind(kind) == PrefabList || list.StandIn && ListKind(kind) != ComponentList {
				kept[kind] = insertByName(kept[kind], list)
			} else {
				known[kind] = append(known[kind], list)
			}
		}
	}
	return known, kept
}

// takeKept returns the kept list of a name, if there is one, with values of a type. It
// panics if they do not fit.
func (w *World) takeKept(kind ListKind, name string, typ reflect.Type) (list List, found bool) {
	i, found := findByName(w.kept[kind], name)
	if !found {
		return list, false
	}
	list = w.kept[kind][i]
	values, err := w.convertList(kind, name, list.Values, typ)
	mustWake(err)
	list.Values = values
	w.kept[kind] = slices.Concat(w.kept[kind][:i], w.kept[kind][i+1:])
	return list, true
}

// wakeResource gives a resource of the simulation what was kept for it.
func (w *World) wakeResource(r *resource) {
	list, found := w.takeKept(ResourceList, r.name, r.listedType())
	switch {
	case !found:
	case r.state != nil:
		r.state.Copy(r.value, list.Values.UnsafePointer(), 1)
	case list.Values.Index(0).Len() > 0:
		state, err := r.subsystem.decode(list.Values.Index(0).Bytes())
		if err != nil {
			panic("ecs: resource " + r.name + " of the loaded save: " + err.Error())
		}
		r.subsystem.restore(state)
	}
}

// wakeChannel gives a channel what was kept for it.
func (w *World) wakeChannel(ch channel) {
	list, found := w.takeKept(EventList, ch.key(), ch.eventType())
	if found {
		ch.fill(list)
	}
}

// restoreKept takes a snapshot's kept lists, and wakes what the game has used since.
func (w *World) restoreKept(kept keptLists) {
	w.kept = kept
	for _, list := range kept[ResourceList] {
		if i, ok := findByName(w.resources, list.Name); ok && w.resources[i].isState() {
			w.wakeResource(w.resources[i])
		}
	}
	for _, list := range kept[EventList] {
		if i, ok := findByName(w.channels, list.Name); ok {
			w.wakeChannel(w.channels[i])
		}
	}
}

// trimKept forgets the kept events that nobody has yet to read.
func (w *World) trimKept() {
	if !slices.ContainsFunc(w.kept[EventList], func(list List) bool { return list.Batch > 0 }) {
		return
	}
	var trimmed []List
	for _, list := range w.kept[EventList] {
		unread := 0
		for _, u := range list.Unread {
			unread = max(unread, u.Count)
		}
		if n := list.Values.Len(); unread > 0 {
			list.Values = list.Values.Slice(max(n-unread, 0), n)
			list.Batch = 0
			trimmed = append(trimmed, list)
		}
	}
	w.kept[EventList] = trimmed
}

// lastName sorts after every stable name.
const lastName = "\xff"

// appendKeptParts hashes the lists whose names come before a name, and takes them off.
func (w *World) appendKeptParts(parts []HashPart, kind ListKind, lists *[]List, before string) []HashPart {
	for ; len(*lists) > 0 && (*lists)[0].Name < before; *lists = (*lists)[1:] {
		list := (*lists)[0]
		t := list.schema()
		var d schema.Digest
		switch {
		case list.Sum != 0:
			parts = append(parts, HashPart{"subsystem", list.Name, list.Sum})
		case list.Fresh:
		case kind == ResourceList:
			w.hasher.Hash(&d, t, list.Values.UnsafePointer(), 1)
			parts = append(parts, HashPart{"resource", list.Name, uint64(d)})
		case kind == PrefabList:
			w.hasher.Hash(&d, t, list.Values.UnsafePointer(), list.Values.Len())
			for _, run := range list.Runs {
				d.Add(uint64(run.First))
			}
			parts = append(parts, HashPart{"prefabs", list.Name, uint64(d)})
		default:
			d.Add(uint64(list.Values.Len()))
			w.hasher.Hash(&d, t, list.Values.UnsafePointer(), list.Values.Len())
			for _, u := range list.Unread {
				d.AddString(u.System)
				d.Add(uint64(u.Count))
			}
			parts = append(parts, HashPart{"events", list.Name, uint64(d)})
		}
	}
	return parts
}
