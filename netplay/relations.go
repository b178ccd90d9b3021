package netplay

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// An entity's parent and labels travel as two components that only a client stores.
// The server makes them up as it reads. Each also remembers what it last did to the
// client's world, so that the client's own labels are left alone.

// links is what depends on other entities, and so is applied again when those change.
type links struct {
	Parent ecs.Entity
	Tags   []string

	attached ecs.Entity `net:"-"`
	tagged   []string   `net:"-"`
}

func (links) StableName() string { return "netplay.ties" }

type labels struct {
	Name   string
	Groups []string

	named  string   `net:"-"`
	joined []string `net:"-"`
}

func (labels) StableName() string { return "netplay.labels" }

type relations struct {
	*match
	tree   *ecs.Tree
	labels *ecs.Labels
}

func declareRelations(m *match) error {
	r := &relations{m, ecs.TreeOf(m.world), ecs.LabelsOf(m.world)}
	return cmp.Or(declareRelation(m, r.readLinks, r.applyLinks), declareRelation(m, r.readLabels, r.applyLabels))
}

// declareRelation declares a T that read makes up, unless there is nothing to send.
func declareRelation[T any](m *match, read func(ecs.Entity, *T) bool, apply func(ecs.Entity, *T)) error {
	ecs.Register[T](m.world, ecs.Sparse)
	k, err := componentKind[T](m.world)
	if err != nil {
		return err
	}
	stored, store, scratch := k.read, ecs.StoreOf[T](m.world), new(T)
	k.read = func(e ecs.Entity) wire.Value {
		if m.client != nil {
			return stored(e)
		} else if !read(e, scratch) {
			return wire.Value{}
		}
		return wire.At(scratch)
	}
	k.apply = func(e ecs.Entity) {
		if value := store.Get(e); value != nil {
			apply(e, value)
		}
	}
	return m.declare(k, k.typ)
}

func (r *relations) readLinks(e ecs.Entity, t *links) bool {
	t.Parent, t.Tags = r.tree.Parent(e), r.labels.AppendTags(t.Tags[:0], e)
	return t.Parent != ecs.Entity{} || len(t.Tags) > 0
}

func (r *relations) readLabels(e ecs.Entity, l *labels) bool {
	l.Name, l.Groups = r.labels.Name(e), r.labels.AppendGroups(l.Groups[:0], e)
	return l.Name != "" || len(l.Groups) > 0
}

// applyLinks puts off a parent that would make a circle: a link of that is out of date,
// and the update that mends it has all ties applied again.
func (r *relations) applyLinks(e ecs.Entity, t *links) {
	was := *t
	t.attached, t.tagged = t.Parent, t.Tags
	if now := r.tree.Parent(e); now != was.Parent && (now == was.attached || was.Parent != ecs.Entity{}) {
		if r.tree.Detach(e); !r.isAtOrBelow(was.Parent, e) {
			r.tree.Attach(e, was.Parent)
		}
	}
	relabel(e, was.tagged, was.Tags, r.labels.Untag, r.labels.Tag)
}

func (r *relations) isAtOrBelow(e, top ecs.Entity) bool {
	for e != top && e != (ecs.Entity{}) {
		e = r.tree.Parent(e)
	}
	return e == top
}

func (r *relations) applyLabels(e ecs.Entity, l *labels) {
	was := *l
	l.named, l.joined = l.Name, l.Groups
	if was.Name != was.named {
		r.labels.SetName(e, was.Name)
	}
	relabel(e, was.joined, was.Groups, r.labels.Leave, r.labels.Join)
}

func relabel(e ecs.Entity, before, after []string, remove, add func(ecs.Entity, string)) {
	for _, label := range before {
		if !slices.Contains(after, label) {
			remove(e, label)
		}
	}
	for _, label := range after {
		add(e, label)
	}
}
