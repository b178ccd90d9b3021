// Package graph puts things in an order that respects their dependencies.
//
// Add nodes to a [Graph], say which come before which with [Graph.Order], and
// call [Graph.Sort]. Shoal orders systems and render passes with it.
package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Graph is a set of nodes, and of edges that put one before another. The zero
// value is empty and ready. It is not safe for use by several goroutines.
type Graph[K comparable] struct {
	nodes []K
	index map[K]int // a node's index in nodes
	edges []edge[K]
}

type edge[K comparable] struct{ first, then K }

// Add adds a node, and reports whether it is new.
func (g *Graph[K]) Add(node K) bool {
	if _, ok := g.index[node]; ok {
		return false
	}
	if g.index == nil {
		g.index = map[K]int{}
	}
	g.index[node] = len(g.nodes)
	g.nodes = append(g.nodes, node)
	return true
}

// Order says that first comes before then. Either may be added later.
func (g *Graph[K]) Order(first, then K) { g.edges = append(g.edges, edge[K]{first, then}) }

// Sort returns every node in an order that keeps every edge, by Kahn's
// algorithm: of the nodes that wait for nothing, the one added first goes next.
// The error is a [*CycleError] or an [*UnknownError].
func (g *Graph[K]) Sort() ([]K, error) {
	// Turn the edges into adjacency lists over the nodes' indexes.
	successors := make([][]int, len(g.nodes))
	inDegree := make([]int, len(g.nodes))
	for _, e := range g.edges {
		first, ok := g.index[e.first]
		if !ok {
			return nil, &UnknownError[K]{Node: e.first, Other: e.then}
		}
		then, ok := g.index[e.then]
		if !ok {
			return nil, &UnknownError[K]{Node: e.then, Other: e.first}
		}
		successors[first] = append(successors[first], then)
		inDegree[then]++
	}

	// Repeatedly take the earliest node whose predecessors have all been taken.
	var ready []int // sorted
	for i, n := range inDegree {
		if n == 0 {
			ready = append(ready, i)
		}
	}
	order := make([]K, 0, len(g.nodes))
	for len(ready) > 0 {
		i := ready[0]
		ready = ready[1:]
		order = append(order, g.nodes[i])
		for _, j := range successors[i] {
			inDegree[j]--
			if inDegree[j] == 0 {
				at, _ := slices.BinarySearch(ready, j)
				ready = slices.Insert(ready, at, j)
			}
		}
	}
	if len(order) < len(g.nodes) {
		return nil, &CycleError[K]{Path: g.cycle(successors, inDegree)}
	}
	return order, nil
}

// cycle finds a cycle among the nodes that Sort could not take. Each of them has a
// predecessor that is also left, so a walk backwards must come round.
func (g *Graph[K]) cycle(successors [][]int, inDegree []int) []K {
	// Give each such node its earliest such predecessor.
	predecessor := make([]int, len(inDegree))
	for i := range slices.Backward(successors) {
		if inDegree[i] > 0 {
			for _, j := range successors[i] {
				predecessor[j] = i
			}
		}
	}

	// As many steps back as there are nodes must end on the cycle.
	at := slices.IndexFunc(inDegree, func(n int) bool { return n > 0 })
	for range inDegree {
		at = predecessor[at]
	}

	// Start at the cycle's earliest node, so that the report is stable.
	start := at
	for i := predecessor[at]; i != at; i = predecessor[i] {
		start = min(start, i)
	}
	path := []K{g.nodes[start]}
	for i := predecessor[start]; i != start; i = predecessor[i] {
		path = append(path, g.nodes[i])
	}
	path = append(path, g.nodes[start])
	slices.Reverse(path)
	return path
}

// DOT returns the graph in Graphviz's language. Nodes are labelled as by
// fmt.Sprint.
func (g *Graph[K]) DOT(title string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	quote := func(s string) string { return `"` + escape.Replace(s) + `"` }
	var b strings.Builder
	fmt.Fprintf(&b, "digraph %s {\n\tnode [shape=box];\n", quote(title))
	for _, n := range g.nodes {
		fmt.Fprintf(&b, "\t%s;\n", quote(fmt.Sprint(n)))
	}
	for _, e := range g.edges {
		fmt.Fprintf(&b, "\t%s -> %s;\n", quote(fmt.Sprint(e.first)), quote(fmt.Sprint(e.then)))
	}
	b.WriteString("}\n")
	return b.String()
}

// CycleError reports nodes that wait for each other.
type CycleError[K comparable] struct {
	// Path lists nodes that each come before the next. It ends where it starts.
	Path []K
}

func (e *CycleError[K]) Error() string {
	names := make([]string, len(e.Path))
	for i, n := range e.Path {
		names[i] = fmt.Sprint(n)
	}
	return "dependency cycle: " + strings.Join(names, " -> ")
}

// UnknownError reports an edge between Other and a Node that was never added.
type UnknownError[K comparable] struct{ Node, Other K }

func (e *UnknownError[K]) Error() string {
	return fmt.Sprintf("%q is ordered against %q, which does not exist", fmt.Sprint(e.Other), fmt.Sprint(e.Node))
}
