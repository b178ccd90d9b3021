package compile

import "slices"

// LineStarts returns the instructions of a function before which a debugger may stop, as
// indexes in Code: the first of each line, and the first of each loop's body.
func (c *Chunk) LineStarts(f *Function) (starts []int) {
	seen := map[int32]bool{}
	for at := f.Start + 1; at < f.End; at++ {
		switch in := c.Code[at]; in.Op {
		case Loop, ForLoop, IterLoop:
			if body := at + int(in.J); c.Code[body].Op != Iterate {
				starts = append(starts, body)
			}
		case NewCell, Iterate:
		default:
			if !seen[in.Line] {
				starts = append(starts, at)
			}
			seen[in.Line] = true
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// TopLevelUpvalues says of each function's upvalues whether they are locals of the top level.
func (c *Chunk) TopLevelUpvalues() map[*Function][]bool {
	top := c.Functions[len(c.Functions)-1]
	found := map[*Function][]bool{top: nil}
	for _, outer := range slices.Backward(c.Functions) { // each comes before those inside it
		for _, in := range c.Code[outer.Start:outer.End] {
			if in.Op != Closure {
				continue
			}
			inner := c.Functions[in.J]
			found[inner] = make([]bool, len(inner.Upvalues))
			for i, up := range inner.Upvalues {
				found[inner][i] = up.InRegister && outer == top || !up.InRegister && found[outer][up.Index]
			}
		}
	}
	return found
}
