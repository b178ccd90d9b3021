package ecs

import (
	"reflect"
	"slices"
)

// Names, tags and groups are one relation between entities and strings, with
// different limits. An entity's side is a pooled component; the strings' side is
// an index. Each link records its slot in the index, so that the index can be
// rebuilt in the same order, and a link removed at once.

type label struct {
	kind labelKind
	text string
}

type labelKind uint8

const (
	nameLabel labelKind = iota
	tagLabel
	groupLabel
	labelKinds
)

type labelled struct{ links []labelLink }

// StableName keeps the name clear of a game's own.
func (labelled) StableName() string { return "ecs.labels" }

type labelLink struct {
	label
	slot int32
}

type labelChange struct {
	label
	remove bool
}

// Labels gives entities strings to be found by, of three kinds:
//
//   - a name: an entity has at most one, and several may share it;
//   - tags: an entity may have several, and each has one owner;
//   - groups: any number of entities in any number of groups.
//
// Changing one is a structural change, so any system may read them. A despawned
// entity loses all its labels.
type Labels struct {
	scope   *scope
	changes *commandBuffer[labelChange]
}

// LabelsOf returns the scope's handle on names, tags and groups.
func LabelsOf(s Scope) *Labels {
	return handle(s, func(s *scope) *Labels {
		s.world.register(reflect.TypeFor[labelled](), Sparse)
		return &Labels{s, newCommandBuffer(s.world.relabel)}
	})
}

// SetName names e. The empty string takes its name away.
func (l *Labels) SetName(e Entity, name string) { l.change(e, nameLabel, name, name == "") }

// Name returns the name of e, or the empty string.
func (l *Labels) Name(e Entity) string {
	for _, link := range l.scope.world.links(e) {
		if link.kind == nameLabel {
			return link.text
		}
	}
	return ""
}

// Named returns the first entity that AppendNamed would append, or the zero Entity. It
// takes the same time however many share the name.
func (l *Labels) Named(name string) Entity { return l.first(label{nameLabel, name}) }

// AppendNamed appends the entities that have the name, in a reproducible order.
func (l *Labels) AppendNamed(dst []Entity, name string) []Entity {
	return append(dst, l.scope.world.labels.members(label{nameLabel, name})...)
}

// Tag makes e the owner of a tag, and takes it from its last owner.
func (l *Labels) Tag(e Entity, tag string) { l.change(e, tagLabel, tag, false) }

// Untag takes a tag from e, if it owns it.
func (l *Labels) Untag(e Entity, tag string) { l.change(e, tagLabel, tag, true) }

// Tagged returns the owner of a tag, or the zero Entity.
func (l *Labels) Tagged(tag string) Entity { return l.first(label{tagLabel, tag}) }

func (l *Labels) first(key label) Entity {
	if members := l.scope.world.labels.members(key); len(members) > 0 {
		return members[0]
	}
	return Entity{}
}

// AppendTags appends the tags of e, oldest first.
func (l *Labels) AppendTags(dst []string, e Entity) []string { return l.appendTexts(dst, e, tagLabel) }

// Join puts e in a group.
func (l *Labels) Join(e Entity, group string) { l.change(e, groupLabel, group, false) }

// Leave takes e out of a group, if it is in it.
func (l *Labels) Leave(e Entity, group string) { l.change(e, groupLabel, group, true) }

// InGroup reports whether e is in a group.
func (l *Labels) InGroup(e Entity, group string) bool {
	return l.scope.world.linkIndex(e, label{groupLabel, group}) >= 0
}

// AppendMembers appends the entities of a group, in a reproducible order.
func (l *Labels) AppendMembers(dst []Entity, group string) []Entity {
	return append(dst, l.scope.world.labels.members(label{groupLabel, group})...)
}

// AppendGroups appends the groups of e, oldest first.
func (l *Labels) AppendGroups(dst []string, e Entity) []string {
	return l.appendTexts(dst, e, groupLabel)
}

func (l *Labels) change(e Entity, kind labelKind, text string, remove bool) {
	l.scope.mustBeSerial("a method of Labels that changes them", "Task.Later")
	change := labelChange{label{kind, text}, remove}
	if w := l.scope.world; w.isIdleRoot(l.scope) {
		w.relabel(e, &change)
	} else {
		l.changes.submit(l.scope, e, change)
	}
}

func (l *Labels) appendTexts(dst []string, e Entity, kind labelKind) []string {
	for _, link := range l.scope.world.links(e) {
		if link.kind == kind {
			dst = append(dst, link.text)
		}
	}
	return dst
}

func (w *World) links(e Entity) []labelLink {
	if l := internalValue[labelled](w.labelled, e); l != nil {
		return l.links
	}
	return nil
}

func (w *World) linkIndex(e Entity, l label) int {
	return slices.IndexFunc(w.links(e), func(link labelLink) bool { return link.label == l })
}

func (w *World) relabel(e Entity, change *labelChange) {
	// If e has the label already, or is dead, only a removal can do anything.
	if at := w.linkIndex(e, change.label); at >= 0 || !w.Alive(e) {
		if change.remove {
			w.dropLink(e, at)
		}
		return
	}

	// A new name replaces the old one.
	if change.kind == nameLabel {
		w.dropLink(e, slices.IndexFunc(w.links(e), func(link labelLink) bool { return link.kind == nameLabel }))
	}
	if change.remove {
		return
	}

	// A tag leaves its last owner.
	if change.kind == tagLabel {
		if owners := w.labels.members(change.label); len(owners) > 0 {
			w.dropLink(owners[0], w.linkIndex(owners[0], change.label))
		}
	}

	// Record the link on both sides.
	l := ensureInternal[labelled](w.labelled, e)
	if l.links == nil {
		l.links = takeSpare(&w.spareLinks)
	}
	members := w.labels.edit(change.label)
	l.links = append(l.links, labelLink{change.label, int32(len(*members))})
	*members = append(*members, e)
}

// dropLink removes the link of e at an index, unless that is negative.
func (w *World) dropLink(e Entity, at int) {
	if at < 0 {
		return
	}
	l := internalValue[labelled](w.labelled, e)
	link := l.links[at]

	// Remove e from the label's members by moving the last one into its slot.
	members := w.labels.edit(link.label)
	last := len(*members) - 1
	if moved := (*members)[last]; moved != e {
		w.links(moved)[w.linkIndex(moved, link.label)].slot = link.slot
		(*members)[link.slot] = moved
	}
	*members = (*members)[:last]
	l.links = slices.Delete(l.links, at, at+1)
	if len(l.links) == 0 {
		keepSpare(&w.spareLinks, l.links)
		w.labelled.poolRemove(e)
	}
}

func (w *World) forgetLabels(e Entity) {
	for n := len(w.links(e)); n > 0; n-- {
		w.dropLink(e, n-1)
	}
}

// indexLabels rebuilds the index from the entities' links, after a restore.
func (w *World) indexLabels() {
	w.labels.empty()
	if w.labelled == nil {
		return
	}
	for _, e := range w.labelled.members {
		for _, link := range w.links(e) {
			members := w.labels.edit(link.label)
			*members = append(*members, make([]Entity, max(int(link.slot)+1-len(*members), 0))...)
			(*members)[link.slot] = e
		}
	}
}

// keepSpare keeps a short list that is no longer used, so that labelling what is spawned and
// despawned in each tick allocates nothing.
func keepSpare[T any](spare *[][]T, list []T) {
	const maxLists, maxCapacity = 1024, 64
	if len(*spare) < maxLists && cap(list) <= maxCapacity {
		*spare = append(*spare, list[:0])
	}
}

func takeSpare[T any](spare *[][]T) (list []T) {
	if last := len(*spare) - 1; last >= 0 {
		list = (*spare)[last]
		*spare = (*spare)[:last]
	}
	return list
}
