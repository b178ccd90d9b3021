package input

import "slices"

// Stack is the resource that says which contexts are in force, over the base one
// that is always there. A context hides the controls that it binds from those
// below it. A button that is held across a change fires no new action until it
// is pressed again.
//
// It is part of the world, so it is saved and rewound, and ticks change it. The
// bindings follow on the next frame.
type Stack struct {
	Layers []Layer // the last is on top
}

// StableName leaves the name "Stack" free for a game's own use.
func (Stack) StableName() string { return "InputStack" }

// Layer is one context on the [Stack].
type Layer struct {
	Context string // declared with [Context]
	P       int    // 1 for the first player alone, and so on; 0 for all
	Opaque  bool   // hide everything below, not only the controls that it binds
}

// Push puts a layer on top.
func (s *Stack) Push(l Layer) { s.Layers = append(s.Layers, l) }

// Remove takes out the topmost layer with l's context and player, and reports
// whether there was one.
func (s *Stack) Remove(l Layer) bool {
	for i, have := range slices.Backward(s.Layers) {
		if have.Context == l.Context && have.P == l.P {
			s.Layers = slices.Delete(s.Layers, i, i+1)
			return true
		}
	}
	return false
}
