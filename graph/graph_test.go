package graph_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/graph"
)

// slowSort takes, again and again, the first node that waits for nothing.
func slowSort(n int, edges [][2]int) (order []int) {
	for node := 0; node < n; node++ {
		inDegree := slices.ContainsFunc(edges, func(e [2]int) bool { return e[1] == node && !slices.Contains(order, e[0]) })
		if !inDegree && !slices.Contains(order, node) {
			order, node = append(order, node), -1
		}
	}
	return order
}

func TestSortMatchesBruteForceOrSpellsOutARealCycle(t *testing.T) {
	r, cycles := geom.NewRand(1), 0
	for range 2000 {
		var g graph.Graph[int]
		n := 1 + r.IntN(10)
		edges := make([][2]int, r.IntN(n+1))
		for i := range edges {
			edges[i] = [2]int{r.IntN(n), r.IntN(n)}
			g.Order(edges[i][0], edges[i][1])
		}
		for i := range n {
			g.Add(i)
		}
		got, err := g.Sort()
		if want := slowSort(n, edges); len(want) == n {
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%v: got %v, %v; want %v", edges, got, err, want)
			}
			continue
		}
		cycles++
		cycle, ok := errors.AsType[*graph.CycleError[int]](err)
		if !ok || len(cycle.Path) < 2 || cycle.Path[0] != cycle.Path[len(cycle.Path)-1] {
			t.Fatalf("%v: got %v, %v", edges, got, err)
		}
		for i, then := range cycle.Path[1:] {
			if !slices.Contains(edges, [2]int{cycle.Path[i], then}) {
				t.Fatalf("%v: %v is not a path", edges, cycle.Path)
			}
		}
	}
	if cycles < 100 || cycles > 1900 {
		t.Errorf("%d of 2000 graphs had a cycle, which tests one side only", cycles)
	}
}

func Example() {
	var g graph.Graph[string]
	for _, pass := range []string{"screen", "world", "lights"} {
		g.Add(pass)
	}
	g.Order("lights", "screen")
	fmt.Println(g.Sort())
	fmt.Print(g.DOT("passes"))

	g.Order("screen", "lights")
	fmt.Println(g.Sort())
	g.Order("fog", "world")
	fmt.Println(g.Sort())
	// Output:
	// [world lights screen] <nil>
	// digraph "passes" {
	// 	node [shape=box];
	// 	"screen";
	// 	"world";
	// 	"lights";
	// 	"lights" -> "screen";
	// }
	// [] dependency cycle: screen -> lights -> screen
	// [] "world" is ordered against "fog", which does not exist
}
