package behavior_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/behavior"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
)

// leafFunc is a leaf of the tests: its number, and the ticks that it has been running.
type leafFunc func(leaf float32, ticks int) behavior.Status

// model runs trees another way: a running node is a coroutine, which gives a status
// a tick, and stopping it is dropping it.
type model struct {
	leaf    leafFunc
	now     int
	readyAt map[*behavior.Node]int
}

type task struct {
	next func() (behavior.Status, bool)
	stop func()
}

// tick runs a node for a tick, and starts it first unless t is running.
func (m *model) tick(t *task, n *behavior.Node) behavior.Status {
	if t.next == nil {
		t.next, t.stop = iter.Pull(func(yield func(behavior.Status) bool) {
			children := make([]task, len(n.Children))
			defer func() {
				for i := range children {
					children[i].drop()
				}
			}()
			step := m.stepper(n, children)
			for ticks := 0; yield(step(ticks)); {
				ticks++
			}
		})
	}
	status, _ := t.next()
	if status != behavior.Running {
		t.drop()
	}
	return status
}

func (t *task) drop() {
	if t.stop != nil {
		t.stop()
	}
	*t = task{}
}

func (m *model) stepper(n *behavior.Node, tasks []task) func(ticks int) behavior.Status {
	const failure, success, running = behavior.Failure, behavior.Success, behavior.Running
	child := func(i int) behavior.Status { return m.tick(&tasks[i], &n.Children[i]) }
	done, ended, value := 0, map[int]behavior.Status{}, int(n.Value)
	return func(ticks int) behavior.Status {
		switch n.Kind {
		case "sequence":
			for ; done < len(tasks); done++ {
				if s := child(done); s != success {
					return s
				}
			}
			return success
		case "selector":
			for i := range tasks {
				if s := child(i); s != failure {
					for j := range tasks[i+1:] {
						tasks[i+1+j].drop()
					}
					return s
				}
			}
		case "parallel":
			count := map[behavior.Status]int{}
			for i := range tasks {
				if s, ok := ended[i]; !ok || s == running {
					ended[i] = child(i)
				}
				count[ended[i]]++
			}
			if value == 0 {
				value = len(tasks)
			}
			if count[success] >= value {
				return success
			} else if count[failure] <= len(tasks)-value {
				return running
			}
		case "if":
			if child(0) == success {
				return child(1)
			}
		case "not":
			return map[behavior.Status]behavior.Status{success: failure, failure: success, running: running}[child(0)]
		case "optional":
			return map[behavior.Status]behavior.Status{success: success, failure: success, running: running}[child(0)]
		case "repeat", "retry":
			s := child(0)
			if s != running && (s == success) == (n.Kind == "repeat") {
				if done++; done != value {
					return running
				}
			}
			return s
		case "cooldown":
			if m.now >= m.readyAt[n] {
				s := child(0)
				if s == success {
					m.readyAt[n] = m.now + value
				}
				return s
			}
		case "timeout":
			if ticks < value {
				return child(0)
			}
		case "wait":
			return map[bool]behavior.Status{true: running, false: success}[ticks < value]
		default:
			return m.leaf(n.Value, ticks)
		}
		return failure
	}
}

func randomTree(r *geom.Rand, depth int) behavior.Node {
	child := func() behavior.Node { return randomTree(r, depth-1) }
	children := func() (list []behavior.Node) {
		for range 2 + r.IntN(3) {
			list = append(list, child())
		}
		return list
	}
	switch n, kind := r.IntN(4), r.IntN(15); {
	case depth == 0 || kind > 12:
		return behavior.Node{Kind: "leaf", Value: float32(r.IntN(1000))}
	case kind < 2:
		return behavior.Sequence(children()...)
	case kind < 4:
		return behavior.Selector(children()...)
	case kind == 4:
		return behavior.Parallel(n%3, children()...)
	case kind == 5:
		return behavior.If(child(), child())
	case kind == 6:
		return behavior.Wait(float32(n))
	default:
		c := child()
		return []behavior.Node{behavior.Not(c), behavior.Optional(c), behavior.Repeat(n, c), behavior.Retry(n, c),
			behavior.Cooldown(float32(2*n), c), behavior.Timeout(float32(n+1), c)}[kind-7]
	}
}

// logged returns a leaf with seeded results, which notes each call.
func logged(seed uint64, log *[]string) leafFunc {
	r := geom.NewRand(seed)
	return func(leaf float32, ticks int) behavior.Status {
		*log = append(*log, fmt.Sprint(leaf, "@", ticks))
		return []behavior.Status{behavior.Failure, behavior.Success, behavior.Success, behavior.Running, behavior.Running}[r.IntN(5)]
	}
}

func action(name string, leaf leafFunc) app.Plugin {
	return behavior.Action(name, func(*app.Setup) func(*behavior.Call) behavior.Status {
		return func(c *behavior.Call) behavior.Status { return leaf(c.Value, int(c.Time)) }
	})
}

// oneAgent returns an app whose tick is a second, and the agent in it.
func oneAgent(t *testing.T, plugins ...app.Plugin) (*app.App, *behavior.Agent) {
	t.Helper()
	a := simtest.New(t, app.Config{Workers: 1, TickRate: 1}, plugins...)
	type bundle struct{ Agent behavior.Agent }
	e := ecs.BundleOf[bundle](a.World()).Spawn(bundle{behavior.Agent{Tree: "tree"}})
	return a, ecs.StoreOf[behavior.Agent](a.World()).Get(e)
}

func TestRandomTreesAgreeWithAModelOfCoroutines(t *testing.T) {
	for seed := range uint64(600) {
		r := geom.NewRand(seed)
		tree := randomTree(&r, 2+int(seed%4))
		var got, want []string
		a, agent := oneAgent(t, behavior.Define("tree", tree), action("leaf", logged(seed, &got)))
		m, root := &model{leaf: logged(seed, &want), readyAt: map[*behavior.Node]int{}}, new(task)
		for ; m.now < 60; m.now++ {
			got, want = got[:0], want[:0]
			simtest.Must(t, a.Step(1))
			if status := m.tick(root, &tree); status != agent.Status || !slices.Equal(got, want) {
				t.Fatalf("seed %d, tick %d: %v after %v, want %v after %v in %v", seed, m.now, agent.Status, got, status, want, tree)
			}
		}
		root.drop()
	}
}

func TestChanceSucceedsAsOftenAsItSays(t *testing.T) {
	a, agent := oneAgent(t, behavior.Define("tree", behavior.Chance(0.25)))
	successes := 0
	for range 4000 {
		simtest.Must(t, a.Step(1))
		successes += int(agent.Status)
	}
	if successes < 900 || successes > 1100 {
		t.Errorf("%d of 4000", successes)
	}
}

func TestRedefiningATreeRestartsItsAgentsOnlyIfItsShapeChanged(t *testing.T) {
	a, agent := oneAgent(t, behavior.Define("tree", behavior.Wait(100)))
	for _, c := range []struct {
		tree behavior.Node
		want behavior.Status
	}{{behavior.Wait(3), behavior.Running}, {behavior.Wait(3), behavior.Success}, {behavior.Wait(3), behavior.Running}, {behavior.Optional(behavior.Wait(3)), behavior.Running}} {
		simtest.Must(t, a.Use(behavior.Define("tree", c.tree)))
		if simtest.Must(t, a.Step(2)); agent.Status != c.want {
			t.Fatalf("%v gave %v", c.tree, agent.Status)
		}
	}
}

func TestALeafWithTheWholeWorldMayDespawnAgents(t *testing.T) {
	a, _ := oneAgent(t, behavior.Define("tree", behavior.Sequence(behavior.Wait(1), behavior.Do("die"), behavior.Wait(5))),
		behavior.Condition("die", func(s *app.Setup) func(*behavior.Call) bool {
			w := s.World()
			return func(c *behavior.Call) bool { w.Despawn(c.Entity); return true }
		}))
	type bundle struct{ Agent behavior.Agent }
	ecs.BundleOf[bundle](a.World()).SpawnN(9, bundle{behavior.Agent{Tree: "tree"}})
	if simtest.Must(t, a.Step(2)); a.World().Len() != 0 {
		t.Errorf("%d agents were skipped", a.World().Len())
	}
}

func TestMistakesAreNamed(t *testing.T) {
	endless := behavior.Sequence(behavior.Wait(1))
	endless.Children[0] = endless
	for want, plugin := range map[string]app.Plugin{
		`behaviour tree "tree": no action or condition is named "chaze" (did you mean "chase"?)`: behavior.Define("tree", behavior.Not(behavior.Do("chaze"))),
		`"sequense" is no kind of node that has children (did you mean "sequence"?)`:             behavior.Define("tree", behavior.Node{Kind: "sequense", Children: endless.Children}),
		`no behaviour tree is named "tree" (did you mean "trees"?)`:                              behavior.Define("trees", behavior.Wait(1)),

		`"selector" needs at least one child`:     behavior.Define("tree", behavior.Selector()),
		`"if" has 0 children, and takes 2`:        behavior.Define("tree", behavior.Do("if")),
		`"wait" has the value -1`:                 behavior.Define("tree", behavior.Wait(-1)),
		`needs 2 successes of only 1`:             behavior.Define("tree", behavior.Parallel(2, behavior.Wait(1))),
		`does it contain itself?`:                 behavior.Define("tree", endless),
		`runs the leaf "chase", but has no Sight`: behavior.Define("tree", behavior.Chase(1)),
		`cannot be named "wait"`:                  action("wait", nil),
	} {
		a, _ := oneAgent(t, behavior.Plugin)
		err := a.Use(plugin)
		if err == nil {
			err = a.Step(1)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
