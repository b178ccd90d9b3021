package behavior

import (
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/event"
)

// madeTrees is the resource that holds the trees which ticks have defined. They hide any of
// the same names from the game's set-up.
type madeTrees struct{ Trees []madeTree }

// StableName keeps the name clear of a game's own.
func (madeTrees) StableName() string { return "behavior.trees" }

type madeTree struct {
	Name string
	Root Node
}

func (t madeTree) equal(other madeTree) bool { return t.Name == other.Name && t.Root.equal(other.Root) }

func (n Node) equal(other Node) bool {
	return n.Kind == other.Kind && n.Value == other.Value && slices.EqualFunc(n.Children, other.Children, Node.equal)
}

// clone returns a copy that shares no memory, since a restore may write over the world's.
func (n Node) clone() Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.clone()
	}
	return n
}

// define keeps a tree in the world if a tick is running, and else in the library.
func (l *library) define(name string, root Node, pass app.Pass) {
	l.made.Trees = slices.DeleteFunc(l.made.Trees, func(t madeTree) bool { return t.Name == name })
	if l.ticking || pass != app.LivePass {
		l.made.Trees = append(l.made.Trees, madeTree{name, root.clone()})
	} else {
		l.trees[name] = root
	}
}

// copyMade notes the world's trees as those in use.
func (l *library) copyMade() {
	l.inUse = nil
	for _, t := range l.made.Trees {
		l.inUse = append(l.inUse, madeTree{t.Name, t.Root.clone()})
	}
}

// watch sets the system up again after a load or a rewind that has brought other trees.
func (l *library) watch(a *app.App) {
	follow := func() {
		if !slices.EqualFunc(l.inUse, l.made.Trees, madeTree.equal) {
			l.restart(a)
		}
	}
	event.Subscribe(a.Bus(), func(app.Restored) { follow() })
	event.Subscribe(a.Bus(), func(app.Ticking) {
		follow() // a world may have been restored with no word on the bus
		l.ticking = true
	})
	event.Subscribe(a.Bus(), func(app.Ticked) { l.ticking = false })
}
