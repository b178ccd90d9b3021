package behavior

import (
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
)

// memory is an agent's slots. Most trees need no more than those that are inline.
type memory struct {
	program schema.Digest // the key of the program that they belong to
	inline  [16]int32
	more    []int32
}

func (m *memory) slot(i int32) *int32 {
	if int(i) < len(m.inline) {
		return &m.inline[i]
	}
	return &m.more[int(i)-len(m.inline)]
}

// runner runs one agent at a time.
type runner struct {
	memory
	program *program
	call    Call
	rand    *geom.Rand
	step    float32
}

// tick runs the program once on the memory.
func (r *runner) tick() Status {
	p := r.program
	// The memory of a new agent, or of another tree, starts afresh.
	if r.memory.program != p.key {
		r.memory = memory{program: p.key}
		if extra := int(p.slots+p.cooldowns) - len(r.inline); extra > 0 {
			r.more = make([]int32, extra)
		}
	}
	// Cooldowns run down whether or not their branches run.
	for i := range p.cooldowns {
		left := r.slot(p.slots + i)
		*left = max(*left-1, 0)
	}
	return r.run(p.root)
}

// run runs a branch, and resets it if it ends.
func (r *runner) run(s *instruction) Status {
	status := r.advance(s)
	if status != Running {
		r.stop(s)
	}
	return status
}

func (r *runner) stop(s *instruction) {
	for i := s.first; i < s.end; i++ {
		*r.slot(i) = 0
	}
}

func (r *runner) advance(s *instruction) Status {
	switch s.op {
	case opSequence:
		return r.sequence(s)
	case opSelector:
		return r.selector(s)
	case opParallel:
		return r.parallel(s)
	case opIf:
		if r.run(s.children[0]) != Success {
			return Failure
		}
		return r.run(s.children[1])
	case opNot:
		return [...]Status{Failure: Success, Success: Failure, Running: Running}[r.run(s.children[0])]
	case opOptional:
		return max(r.run(s.children[0]), Success) // Failure < Success < Running
	case opRepeat:
		return r.repeat(s, Success)
	case opRetry:
		return r.repeat(s, Failure)
	case opCooldown:
		return r.cooldown(s)
	case opTimeout:
		if r.count(s) >= s.count {
			return Failure
		}
		return r.run(s.children[0])
	case opWait:
		if r.count(s) >= s.count {
			return Success
		}
		return Running
	case opChance:
		return statusOf(r.rand.Float32() < s.value)
	}
	// It is a leaf.
	r.call.Value = s.value
	r.call.Time = float32(r.count(s)) * r.step
	return min(s.call(&r.call), Running) // a leaf may return any uint8
}

// count adds one to a node's slot, and returns what it held before.
func (r *runner) count(s *instruction) int32 {
	n := r.slot(s.first)
	before := *n
	*n = min(before+1, unlimited)
	return before
}

// sequence keeps the number of the child that it has got to.
func (r *runner) sequence(s *instruction) Status {
	for at := r.slot(s.first); int(*at) < len(s.children); *at++ {
		if status := r.run(s.children[*at]); status != Success {
			return status
		}
	}
	return Success
}

// selector keeps the number of the child that is running.
func (r *runner) selector(s *instruction) Status {
	for i, child := range s.children {
		if status := r.run(child); status != Failure {
			running := r.slot(s.first)
			if int(*running) > i {
				r.stop(s.children[*running]) // an earlier child has interrupted it
			}
			*running = int32(i)
			return status
		}
	}
	return Failure
}

// parallel keeps a slot for each child: 0 before it has run, and then 1 + its status.
func (r *runner) parallel(s *instruction) Status {
	var counts [3]int32
	for i, child := range s.children {
		last := r.slot(s.first + int32(i))
		if *last == 0 || Status(*last-1) == Running {
			*last = 1 + int32(r.run(child))
		}
		counts[*last-1]++
	}
	switch {
	case counts[Success] >= s.count:
		return Success
	case counts[Success]+counts[Running] < s.count:
		return Failure
	}
	return Running
}

// repeat keeps how often its child has ended with the status again.
func (r *runner) repeat(s *instruction, again Status) Status {
	status := r.run(s.children[0])
	if status == again && (s.count == 0 || r.count(s)+1 < s.count) {
		return Running
	}
	return status
}

func (r *runner) cooldown(s *instruction) Status {
	left := r.slot(r.program.slots + s.cooldown)
	if *left > 0 {
		return Failure
	}
	status := r.run(s.children[0])
	if status == Success {
		*left = s.count
	}
	return status
}

func statusOf(success bool) Status {
	if success {
		return Success
	}
	return Failure
}
