package kage

// Program is a shader that is ready for a [Machine]. It never changes.
//
// Its steps are of two kinds. Those that are the same for all of a shape are done once, on
// scalars, and the ones that pixels need are then copied across a register each. The others
// are done for each span of pixels.
type Program struct {
	perShape   []step // operands are places in this list
	broadcasts []broadcast
	perPixel   []instruction
	registers  int
	result     int32 // the register of the pixel's bytes
}

type broadcast struct{ scalar, register int32 }

type instruction struct {
	op    op
	image uint8
	out   int32
	args  [3]int32
}

// The registers that a machine fills itself.
const (
	registerX = iota
	registerY
	firstFreeRegister
)

// schedule makes the program that computes one node.
func schedule(g *graph, result node) *Program {
	// Find the last reader of each node. One that has none is not needed.
	lastUse := make([]node, len(g.steps))
	lastUse[result] = node(len(g.steps))
	for n := result; n > pixelY; n-- {
		s := &g.steps[n]
		for _, arg := range s.args[:s.op.operands()] {
			if lastUse[n] != 0 {
				lastUse[arg] = max(lastUse[arg], n)
			}
		}
	}

	// Place the steps in the graph's order, in which operands come first.
	s := scheduler{graph: g, lastUse: lastUse, scalarOf: make([]int32, len(g.steps))}
	s.registerOf = map[node]int32{pixelX: registerX, pixelY: registerY}
	s.registers = firstFreeRegister
	for n, step := range g.steps {
		switch {
		case lastUse[n] == 0 || step.op == opPixel:
		case g.varying[n]:
			s.addPerPixel(node(n), step)
		default:
			s.addPerShape(node(n), step)
		}
	}
	s.result = s.register(result)
	program := s.Program // which lets go of the graph
	return &program
}

type scheduler struct {
	Program
	graph      *graph
	lastUse    []node
	scalarOf   []int32
	registerOf map[node]int32
	free       []int32
}

func (s *scheduler) addPerShape(n node, step step) {
	for i, arg := range step.args[:step.op.operands()] {
		step.args[i] = node(s.scalarOf[arg])
	}
	s.scalarOf[n] = int32(len(s.perShape))
	s.perShape = append(s.perShape, step)
}

func (s *scheduler) addPerPixel(n node, step step) {
	in := instruction{op: step.op, image: uint8(step.word)}
	args := step.args[:step.op.operands()]
	for i, arg := range args {
		in.args[i] = s.register(arg)
	}

	// The result takes a register that no later step reads, but none of its own operands'.
	if last := len(s.free) - 1; last >= 0 {
		in.out = s.free[last]
		s.free = s.free[:last]
	} else {
		in.out = s.newRegister()
	}
	s.registerOf[n] = in.out
	s.perPixel = append(s.perPixel, in)
	for _, arg := range args {
		if r, held := s.registerOf[arg]; held && s.graph.varying[arg] && s.lastUse[arg] == n {
			s.free = append(s.free, r)
			delete(s.registerOf, arg)
		}
	}
}

// register returns where a node is. A scalar gets a register of its own, for good.
func (s *scheduler) register(n node) int32 {
	r, ok := s.registerOf[n]
	if !ok {
		r = s.newRegister()
		s.registerOf[n] = r
		s.broadcasts = append(s.broadcasts, broadcast{s.scalarOf[n], r})
	}
	return r
}

func (s *scheduler) newRegister() int32 {
	s.registers++
	return int32(s.registers - 1)
}
