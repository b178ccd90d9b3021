package physics

import "github.com/shoal/shoal/physics/internal/solver"

// subsystem makes the solver's state a part of the world's.
type subsystem struct {
	world   *world
	scratch solver.State
}

func (subsystem) StableName() string { return "physics.solver" }

func (s *subsystem) Snapshot(dst *solver.State)     { s.world.solver.Snapshot(dst) }
func (s *subsystem) Bytes(copied *solver.State) int { return copied.Bytes() }

func (s *subsystem) Decode(dst *solver.State, data []byte) error { return dst.Decode(data) }

func (s *subsystem) Restore(src *solver.State) {
	w := s.world
	w.solver.Restore(src)
	w.link.Restored()
	w.stepped = false
	w.mirror.reshaped = true
	w.mirror.renewed = true
}

func (s *subsystem) Hash() uint64 {
	s.Snapshot(&s.scratch)
	return s.scratch.Hash()
}

func (s *subsystem) Encode() []byte {
	s.Snapshot(&s.scratch)
	return s.scratch.Encode()
}
