package spatial

// testBoxesGo tests the boxes of a node, and returns a bit for each that passes.
func testBoxesGo(rows []float8, q *boxQuery, keys *float8) (mask uint32) {
	*keys = float8{}
	switch q.kind {
	case overlapQuery:
		return testOverlapGo(rows, q)
	case distanceQuery:
		return testDistanceGo(rows, q, keys)
	}
	return testSweepGo(rows, q, keys)
}

func testOverlapGo(rows []float8, q *boxQuery) uint32 {
	mask := uint32(0xff)
	for i := range len(rows) / 2 {
		lo, hi := &rows[2*i], &rows[2*i+1]
		from, to := q.axis[i].from, q.axis[i].to
		pass := uint32(0)
		for lane := 7; lane >= 0; lane-- {
			pass = pass<<1 | bitIf(lo[lane] < to)&bitIf(from < hi[lane])
		}
		mask &= pass
	}
	return mask
}

func testDistanceGo(rows []float8, q *boxQuery, keys *float8) (mask uint32) {
	for i := range len(rows) / 2 {
		lo, hi := &rows[2*i], &rows[2*i+1]
		x := q.axis[i].from
		for lane := range 8 {
			gap := min(x-lo[lane], hi[lane]-x, 0)
			keys[lane] += float32(gap * gap)
		}
	}
	for lane := 7; lane >= 0; lane-- {
		mask = mask<<1 | bitIf(keys[lane] <= q.limit)
	}
	return mask
}

// testSweepGo is the slab test. Each axis narrows a lane's interval, from its key
// to leave. A NaN, from sliding along a face, narrows nothing.
func testSweepGo(rows []float8, q *boxQuery, keys *float8) (mask uint32) {
	leave := float8{q.limit, q.limit, q.limit, q.limit, q.limit, q.limit, q.limit, q.limit}
	for i := range len(rows) / 2 {
		a := q.axis[i]
		near, far := &rows[2*i+int(a.near)], &rows[2*i+int(a.near^1)]
		for lane := range 8 {
			t := (near[lane] - a.from) * a.enter
			u := (far[lane] - a.to) * a.leave
			keys[lane] = selectFloat(t > keys[lane], t, keys[lane])
			leave[lane] = selectFloat(u < leave[lane], u, leave[lane])
		}
	}
	for lane := 7; lane >= 0; lane-- {
		mask = mask<<1 | bitIf(keys[lane] <= leave[lane])
	}
	return mask
}
