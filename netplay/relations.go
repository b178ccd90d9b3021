package netplay

import (
	"cmp"
	"slices"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// An entity's parent and labels travel as two components that only a client stores.
// The server derives them as it reads. Each also remembers what it last did to the
// client's world, so that the client's own labels are left alone.

// links is an entity's parent and tags. These depend on other entities, so they are
// applied again when any entity comes, goes or changes its links.
type links struct {
	Parent ecs.Entity
	// After is the replicated sibling that comes before it, if any.
	After ecs.Entity
	Tags  []string

	attached ecs.Entity `net:"-"` // the Parent that was last applied
	tagged   []string   `net:"-"` // the Tags that were last applied
}

func (links) StableName() string { return "netplay.ties" }

// labels is an entity's name and groups.
type labels struct {
	Name   string
	Groups []string

	named  string   `net:"-"` // the Name that was last applied
	joined []string `net:"-"` // the Groups that were last applied
}

func (labels) StableName() string { return "netplay.labels" }

type relations struct {
	*match
	tree       *ecs.Tree
	labels     *ecs.Labels
	replicated *ecs.Reader[Replicated]
	linked     *ecs.Reader[links]

	// before gives each replicated child's [links.After], for the parents in listed. Both
	// are good for one pass over the server's entities.
	before map[ecs.Entity]ecs.Entity
	listed map[ecs.Entity]bool
}

func declareRelations(m *match) error {
	w := m.world
	ecs.Register[links](w, ecs.Sparse)
	r := &relations{
		match: m, tree: ecs.TreeOf(w), labels: ecs.LabelsOf(w), replicated: ecs.ReaderOf[Replicated](w), linked: ecs.ReaderOf[links](w),
		before: map[ecs.Entity]ecs.Entity{}, listed: map[ecs.Entity]bool{},
	}
	m.relations = r
	return cmp.Or(declareRelation(m, r.readLinks, r.applyLinks), declareRelation(m, r.readLabels, r.applyLabels))
}

// declareRelation declares a component T that the server derives with read, which
// reports whether there is anything to send, and that a client acts on with apply.
func declareRelation[T any](m *match, read func(ecs.Entity, *T) bool, apply func(ecs.Entity, *T)) error {
	ecs.Register[T](m.world, ecs.Sparse)
	k, err := componentKind[T](m.world)
	if err != nil {
		return err
	}
	readStored := k.read
	derived := new(T)
	k.read = func(e ecs.Entity) delta.Value {
		if !m.session.Decides() {
			return readStored(e)
		}
		if !read(e, derived) {
			return delta.Value{}
		}
		return delta.At(derived)
	}
	store := ecs.StoreOf[T](m.world)
	k.apply = func(e ecs.Entity) {
		if value := store.Get(e); value != nil {
			apply(e, value)
		}
	}
	return m.declare(k, k.typ)
}

func (r *relations) readLinks(e ecs.Entity, l *links) bool {
	l.Parent = r.tree.Parent(e)
	l.After = r.siblingBefore(e, l.Parent)
	l.Tags = r.labels.AppendTags(l.Tags[:0], e)
	return l.Parent != ecs.Entity{} || len(l.Tags) > 0
}

func (r *relations) readLabels(e ecs.Entity, l *labels) bool {
	l.Name = r.labels.Name(e)
	l.Groups = r.labels.AppendGroups(l.Groups[:0], e)
	return l.Name != "" || len(l.Groups) > 0
}

// applyLinks gives a replica the server's parent and tags.
func (r *relations) applyLinks(e ecs.Entity, stored *links) {
	l := *stored // the changes below may move the component
	stored.attached = l.Parent
	stored.tagged = l.Tags

	// A parent that the client chose itself stays, unless the server names one.
	parent := r.tree.Parent(e)
	if parent != l.Parent && (parent == l.attached || l.Parent != ecs.Entity{}) {
		r.tree.Detach(e)
		// A cycle means that another link is out of date. The update that mends that
		// one applies all links again.
		if !r.isAtOrBelow(l.Parent, e) {
			r.tree.Attach(e, l.Parent)
		}
	}
	relabel(e, l.tagged, l.Tags, r.labels.Untag, r.labels.Tag)
}

func (r *relations) isAtOrBelow(e, top ecs.Entity) bool {
	for e != top && e != (ecs.Entity{}) {
		e = r.tree.Parent(e)
	}
	return e == top
}

func (r *relations) applyLabels(e ecs.Entity, stored *labels) {
	l := *stored // the changes below may move the component
	stored.named = l.Name
	stored.joined = l.Groups
	if l.Name != l.named {
		r.labels.SetName(e, l.Name)
	}
	relabel(e, l.joined, l.Groups, r.labels.Leave, r.labels.Join)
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
