package behavior

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/internal/ticks"
)

type opcode uint8

const (
	opSequence opcode = iota
	opSelector
	opParallel
	opIf
	opNot
	opOptional
	opRepeat
	opRetry
	opCooldown
	opTimeout
	opWait
	opChance
	opLeaf
)

// kind is what a sort of node needs.
type kind struct {
	op                       opcode
	minChildren, maxChildren int
	hasSlot                  bool // it keeps a number from tick to tick
}

const (
	unlimited = 1 << 30 // as a number of children, and the ceiling of every count
	maxNodes  = 1 << 16
	maxDepth  = 200
)

func builtInKinds() map[string]kind {
	return map[string]kind{
		"sequence": {opSequence, 1, unlimited, true},
		"selector": {opSelector, 1, unlimited, true},
		"parallel": {opParallel, 1, unlimited, false},
		"if":       {opIf, 2, 2, false},
		"not":      {opNot, 1, 1, false},
		"optional": {opOptional, 1, 1, false},
		"repeat":   {opRepeat, 1, 1, true},
		"retry":    {opRetry, 1, 1, true},
		"cooldown": {opCooldown, 1, 1, false},
		"timeout":  {opTimeout, 1, 1, true},
		"wait":     {opWait, 0, 0, true},
		"chance":   {opChance, 0, 0, false},
	}
}

// program is a tree made ready to run. An agent's memory is a row of numbered
// slots. Each branch has a range of them, which are all zero unless it is running;
// so clearing the range stops it. The slots of cooldowns come after all the ranges.
type program struct {
	root             *instruction
	slots, cooldowns int32
	key              schema.Digest // a hash of the name and the shape
}

// instruction is one node of a program.
type instruction struct {
	op         opcode
	value      float32
	count      int32 // the value as a number of times, children or ticks
	first, end int32 // the branch's range of slots; the node's own come first
	cooldown   int32 // which of the program's it is
	children   []*instruction
	call       func(*Call) Status
}

type compiler struct {
	program
	kinds map[string]kind
	// leaf returns the function of a leaf, or nil. Without it leaves are not checked.
	leaf   func(name string) func(*Call) Status
	leaves []string
	tick   float32
	nodes  int
}

func (c *compiler) compile(name string, root Node) (p *program, err error) {
	c.program = program{}
	c.kinds = builtInKinds()
	c.nodes = 0
	c.key.AddString(name)
	c.root, err = c.node(root, 0)
	if err != nil {
		return nil, fmt.Errorf("behaviour tree %q: %w", name, err)
	}
	c.key |= 1 // zero is an agent that has not started
	return new(c.program), nil
}

// node compiles a branch, depth first, so that its slots are consecutive.
func (c *compiler) node(n Node, depth int) (*instruction, error) {
	c.nodes++
	if c.nodes > maxNodes || depth > maxDepth {
		return nil, fmt.Errorf("it has over %d nodes or %d levels: does it contain itself?", maxNodes, maxDepth)
	}
	k, err := c.check(n)
	if err != nil {
		return nil, err
	}

	// The key leaves out the values, so that agents keep their place when those are tuned.
	c.key.AddString(n.Kind)
	c.key.Add(uint64(len(n.Children)))
	s := &instruction{op: k.op, value: n.Value, count: int32(min(n.Value, unlimited)), first: c.slots}
	if k.hasSlot {
		c.slots++
	}
	switch k.op {
	case opParallel:
		c.slots += int32(len(n.Children)) // one for the status of each
		if s.count == 0 {
			s.count = int32(len(n.Children))
		}
	case opCooldown:
		s.cooldown = c.cooldowns
		c.cooldowns++
		fallthrough
	case opTimeout, opWait:
		s.count = ticks.In(n.Value, c.tick)
	case opLeaf:
		if c.leaf != nil {
			s.call = c.leaf(n.Kind)
		}
	}
	for _, child := range n.Children {
		compiled, err := c.node(child, depth+1)
		if err != nil {
			return nil, err
		}
		s.children = append(s.children, compiled)
	}
	s.end = c.slots
	return s, nil
}

// check returns the kind of a node, or what is wrong with it.
func (c *compiler) check(n Node) (kind, error) {
	k, builtIn := c.kinds[n.Kind]
	have := len(n.Children)
	switch {
	case !builtIn && have > 0:
		return k, fmt.Errorf("%q is no kind of node that has children%s", n.Kind, suggest.Hint(n.Kind, slices.Collect(maps.Keys(c.kinds))))
	case !builtIn && c.leaf != nil && c.leaf(n.Kind) == nil:
		return k, fmt.Errorf("no action or condition is named %q%s", n.Kind, suggest.Hint(n.Kind, append([]string{"wait", "chance"}, c.leaves...)))
	case !builtIn:
		return kind{op: opLeaf, hasSlot: true}, nil
	case k.maxChildren == unlimited && have == 0:
		return k, fmt.Errorf("%q needs at least one child", n.Kind)
	case have < k.minChildren || have > k.maxChildren:
		return k, fmt.Errorf("%q has %d children, and takes %d", n.Kind, have, k.maxChildren)
	case !(n.Value >= 0):
		return k, fmt.Errorf("%q has the value %v, and needs 0 or more", n.Kind, n.Value)
	case k.op == opParallel && n.Value > float32(have):
		return k, fmt.Errorf("%q needs %v successes of only %d children", n.Kind, n.Value, have)
	}
	return k, nil
}
