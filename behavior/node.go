package behavior

// Status is what a [Node] gives on a tick.
type Status uint8

// The statuses. A node that is Running is run again on the next tick, and goes on
// where it was; after the other two it starts afresh.
const (
	Failure Status = iota
	Success
	Running
)

func (s Status) String() string {
	switch s {
	case Success:
		return "success"
	case Running:
		return "running"
	}
	return "failure"
}

// Node describes a tree, or a branch of one, for [Define]. It is plain data: make
// it with the functions of this package, or from a file or a script.
type Node struct {
	// Kind is the name of a leaf, or one of "sequence", "selector", "parallel",
	// "if", "not", "optional", "repeat", "retry", "cooldown", "timeout", "wait" and
	// "chance", as the functions of those names describe.
	Kind string
	// Value is the node's number, if it takes one: a time, a count or a distance.
	Value    float32
	Children []Node
}

// Sequence runs its children in turn, until one fails. It goes on at the one that
// was running, without testing those before it again: for that, use [If].
func Sequence(children ...Node) Node { return Node{Kind: "sequence", Children: children} }

// Selector runs its first child that does not fail. It tries them from the first
// on every tick, so an earlier one interrupts a later one.
func Selector(children ...Node) Node { return Node{Kind: "selector", Children: children} }

// Parallel runs all its children on each tick, apart from those that have ended. It
// succeeds once need of them have, and fails once that cannot happen; either stops
// the rest. A need of 0 means all.
func Parallel(need int, children ...Node) Node { return Node{"parallel", float32(need), children} }

// If runs child for as long as condition succeeds. It tests that on every tick, and
// else stops the child and fails.
func If(condition, child Node) Node { return Node{Kind: "if", Children: []Node{condition, child}} }

// Not swaps its child's success and failure.
func Not(child Node) Node { return Node{Kind: "not", Children: []Node{child}} }

// Optional succeeds when its child ends, either way.
func Optional(child Node) Node { return Node{Kind: "optional", Children: []Node{child}} }

// Repeat runs its child until it has succeeded so many times, at most once a tick,
// and fails if the child does. With 0 there is no limit.
func Repeat(times int, child Node) Node { return Node{"repeat", float32(times), []Node{child}} }

// Retry is [Repeat] with success and failure swapped.
func Retry(times int, child Node) Node { return Node{"retry", float32(times), []Node{child}} }

// Cooldown runs its child, but fails for a time after each success of that.
func Cooldown(seconds float32, child Node) Node { return Node{"cooldown", seconds, []Node{child}} }

// Timeout stops its child and fails, if that is still running after a time.
func Timeout(seconds float32, child Node) Node { return Node{"timeout", seconds, []Node{child}} }

// Wait runs for a time, and then succeeds.
func Wait(seconds float32) Node { return Node{Kind: "wait", Value: seconds} }

// Chance succeeds with a probability from 0 to 1.
func Chance(probability float32) Node { return Node{Kind: "chance", Value: probability} }

// Do is the leaf of a name, from [Action] or [Condition]. To pass it a number, set
// the node's Value.
func Do(leaf string) Node { return Node{Kind: leaf} }
