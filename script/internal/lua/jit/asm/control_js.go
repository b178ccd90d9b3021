//go:build wasmjit

package asm

import "slices"

// WebAssembly has no goto. A jump forwards leaves a block that ends at its label, and a jump
// back goes to the start of a loop. A jump into a loop sets the local route to its label, and
// goes to the loop's start, which sends it on.

// region is the whole program, or a loop: the instructions from a label to the last jump back
// to it. Two regions are apart, or one is inside the other.
type region struct {
	start, end int
	outer      *region
	// stops are the places of its own labels, and the starts of the loops directly inside it.
	stops []int
	// routed are the labels within it to which there are jumps from outside.
	routed []Label
}

func (r *region) holds(place int) bool { return r.start <= place && place < r.end }

// control is the nesting of a program's blocks.
type control struct {
	code   []*instruction
	places []int           // of each label
	loops  map[int]*region // by start
	owners []*region       // the innermost of each instruction

	current *region
	// depth counts the open blocks. blocks has the depth of the one that ends at a place, and
	// heads that of the loop which begins there.
	depth         int
	blocks, heads map[int]int
}

func (c *control) analyse(p *Program, entries []Label) *region {
	*c = control{code: slices.Collect(p.all), places: slices.Repeat([]int{-1}, int(p.labels)+1), loops: map[int]*region{}, blocks: map[int]int{}, heads: map[int]int{}}
	whole := &region{start: -1, end: len(c.code)}
	for i, in := range c.code {
		if in.op == bind {
			c.places[in.label] = i
		} else if start := c.places[in.label]; start >= 0 {
			c.loops[start] = &region{start: start, end: i + 1}
		}
	}

	// A loop that begins within another ends within it.
	c.owners = make([]*region, len(c.code))
	r := whole
	for i, in := range c.code {
		for i >= r.end {
			r = r.outer
		}
		if in.op == bind {
			r.stops = append(r.stops, i)
		}
		if loop := c.loops[i]; loop != nil {
			loop.outer = r
			for ; r != nil; r = r.outer {
				r.end = max(r.end, loop.end)
			}
			r = loop
		}
		c.owners[i] = r
	}

	for _, l := range entries {
		c.route(l, whole)
	}
	for i, in := range c.code {
		if in.op == jump || in.op == branch {
			c.route(in.label, c.owners[i])
		}
	}
	return whole
}

// entered returns the outermost loop that a jump from a region must enter other than at its
// start, or nil. It calls visit on each such loop.
func (c *control) entered(l Label, from *region, visit func(*region)) (outermost *region) {
	place := c.places[l]
	r := c.owners[place]
	if r.start == place {
		r = r.outer
	}
	for ; r.outer != nil && !r.holds(from.start); r = r.outer {
		visit(r)
		outermost = r
	}
	return outermost
}

func (c *control) route(l Label, from *region) {
	c.entered(l, from, func(r *region) {
		if !slices.Contains(r.routed, l) {
			r.routed = append(r.routed, l)
		}
	})
}

func (w *wasm) open(op byte) {
	w.bytes(op, typeNone)
	w.depth++
}

func (w *wasm) close() {
	w.bytes(opEnd)
	w.depth--
}

func (w *wasm) leaveBlock(op byte, depth int) {
	w.bytes(op)
	w.unsigned(w.depth - depth)
}

func (w *wasm) body(p *Program, entries []Label) {
	w.region(w.analyse(p, entries), func() {
		for range entries {
			w.open(opBlock)
		}
		w.bytes(opGet, localEntry, opBrTable)
		w.unsigned(len(entries) - 1)
		for i := range entries {
			w.unsigned(i)
		}
		for _, l := range entries {
			w.close()
			w.jump(l)
		}
	})
}

// region writes a region's instructions, after the code that sends jumps into it on their way.
func (w *wasm) region(r *region, dispatch func()) {
	w.current = r
	for _, place := range slices.Backward(r.stops) {
		w.open(opBlock)
		w.blocks[place] = w.depth
	}
	dispatch()
	for i := r.start + 1; i < r.end; i++ {
		if w.code[i].op == bind {
			w.close()
		}
		if loop := w.loops[i]; loop != nil {
			w.open(opLoop)
			w.heads[i] = w.depth
			w.region(loop, func() { w.dispatch(loop) })
			w.close()
			w.current = r
			i = loop.end - 1
		} else {
			w.instruction(w.code[i])
		}
	}
}

func (w *wasm) dispatch(loop *region) {
	if len(loop.routed) == 0 {
		return
	}
	w.bytes(opGet, localRoute)
	w.open(opIf)
	for _, l := range loop.routed {
		w.bytes(opGet, localRoute)
		w.constant(i32Const, int64(l))
		w.bytes(i32Eq)
		w.open(opIf)
		w.bytes(i32Const, 0, opSet, localRoute)
		w.jump(l)
		w.close()
	}
	w.close()
}

// destination returns the depth of the block that a jump leaves, and whether it needs a route.
func (w *wasm) destination(l Label) (depth int, routed bool) {
	place := w.places[l]
	if loop := w.entered(l, w.current, func(*region) {}); loop != nil {
		return w.blocks[loop.start], true
	}
	if loop := w.loops[place]; loop != nil && loop.holds(w.current.start) {
		return w.heads[place], false
	}
	return w.blocks[place], false
}

func (w *wasm) jump(l Label) {
	depth, routed := w.destination(l)
	if routed {
		w.constant(i32Const, int64(l))
		w.bytes(opSet, localRoute)
	}
	w.leaveBlock(opBr, depth)
}

func (w *wasm) jumpIf(l Label) {
	if depth, routed := w.destination(l); !routed {
		w.leaveBlock(opBrIf, depth)
		return
	}
	w.open(opIf)
	w.jump(l)
	w.close()
}
