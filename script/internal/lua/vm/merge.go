package vm

import "slices"

// merge puts what ticks changed into the heap that a new top level made. It takes three
// images: base as the old top level left it, played as the ticks did, and fresh as the new
// top level did. It uses up the first two, and fresh becomes the result.
//
// The objects of played join those of fresh. One that the old top level made, and that has
// a partner in fresh, gives way to that partner, which takes over its changes.
func merge(base, played, fresh *image, partners []Value) {
	// Bring base and played to the numbering of the result.
	first := ref(len(fresh.nodes))
	bySerial := make(map[uint32]ref, len(base.nodes))
	for i := range base.nodes {
		bySerial[base.nodes[i].serial] = ref(i)
	}
	fromBase := slices.Clone(partners)
	fromPlayed := make([]Value, len(played.nodes))
	var pairs [][2]ref
	for i := range played.nodes {
		n := &played.nodes[i]
		fromPlayed[i] = tagged(n.kind.tag(), first+ref(i))
		switch j, ok := bySerial[n.serial]; {
		case !ok || base.nodes[j].kind != n.kind:
		case partners[j] == Nil:
			fromBase[j] = fromPlayed[i]
		default:
			fromPlayed[i] = partners[j]
			pairs = append(pairs, [2]ref{j, ref(i)})
			delete(bySerial, n.serial)
		}
	}
	base.rewrite(func(v Value) Value {
		if !v.isObject() {
			return v
		}
		if fromBase[v.ref()] == Nil {
			return absent // it equals nothing that is left
		}
		return fromBase[v.ref()]
	})
	played.rewrite(func(v Value) Value {
		if v.isObject() {
			return fromPlayed[v.ref()]
		}
		return v
	})

	for _, pair := range pairs {
		mergeNode(&base.nodes[pair[0]], &played.nodes[pair[1]], fresh.node(partners[pair[0]]))
	}
	for i := range types {
		fresh.roots[i] = pick(base.roots[i], played.roots[i], fresh.roots[i])
	}
	fresh.forks = played.forks
	adopt(fresh, played)
}

// pick returns what ticks left, if they changed it, and else what the new code gives.
func pick(base, played, fresh Value) Value {
	if played != base {
		return played
	}
	return fresh
}

// adopt appends the nodes and files of played, which keep their serial numbers where they can.
func adopt(fresh, played *image) {
	taken := fresh.serial
	fresh.serial = max(fresh.serial, played.serial)
	fresh.weakDue = max(fresh.weakDue, played.weakDue)
	fresh.gone = max(fresh.gone, played.gone)
	for _, n := range played.nodes {
		if n.serial <= taken {
			fresh.serial++
			n.serial = fresh.serial
		}
		n.file += uint32(len(fresh.files))
		fresh.nodes = append(fresh.nodes, n)
	}
	fresh.files = append(fresh.files, played.files...)
}

func mergeNode(base, played, fresh *node) {
	fresh.link = pick(base.link, played.link, fresh.link)
	switch fresh.kind {
	case kindCell:
		fresh.values[0] = pick(base.values[0], played.values[0], fresh.values[0])
	case kindUserdata:
		if base.size == fresh.size {
			fresh.text = pick(base.text, played.text, fresh.text)
			fresh.values[0] = pick(base.values[0], played.values[0], fresh.values[0])
		}
	case kindThread:
		mergeThread(base, played, fresh)
	case kindTable:
		fresh.values = mergeItems(base.values, played.values, fresh.values)
		fresh.fields = mergeFields(base.fields, played.fields, fresh.fields)
		fresh.size = max(fresh.size, played.size, uint32(len(fresh.values)))
		settleList(fresh)
	}
}

func mergeThread(base, played, fresh *node) {
	untouched := base.status == played.status && slices.Equal(base.calls, played.calls) && slices.Equal(base.values, played.values)
	switch {
	case untouched || fresh.status == Running:
	case played.lost != "":
		fresh.lost = played.lost
		fresh.restarted = true
	default:
		fresh.status = played.status
		fresh.calls = played.calls
		fresh.values = slices.Clone(played.values)
	}
}

func mergeItems(base, played, fresh []Value) []Value {
	switch {
	case len(played) >= len(base) && slices.Equal(played[:len(base)], base):
		// Ticks have at most added to it.
		return slices.Concat(fresh, played[len(base):])
	case len(played) == len(base) && len(fresh) >= len(base):
		for i := range base {
			fresh[i] = pick(base[i], played[i], fresh[i])
		}
		return fresh
	}
	return slices.Clone(played)
}

// mergeFields keeps the order of played if ticks changed anything, and adds new keys after.
func mergeFields(base, played, fresh []field) []field {
	if slices.Equal(base, played) {
		return fresh
	}
	before := byKey(base)
	after := byKey(fresh)
	merged := make([]field, 0, len(played))
	for _, f := range played {
		merged = append(merged, field{f.key, pick(valueAt(before, f.key), f.value, valueAt(after, f.key))})
		delete(after, f.key)
	}
	for _, f := range fresh {
		// A key of base that played lacks was removed by a tick.
		if _, left := after[f.key]; left && valueAt(before, f.key) == Nil {
			merged = append(merged, f)
		}
	}
	return merged
}

// settleList moves to a table's list the keys that now lie within it, or just after it.
func settleList(n *node) {
	places := map[uint64]int{}
	for i, f := range n.fields {
		if f.key.IsNumber() {
			places[position(f.key)] = i
		}
	}
	for at := 0; len(places) > 0; at++ {
		i, ok := places[uint64(at)]
		if at == len(n.values) {
			if !ok || n.fields[i].value == Nil {
				return
			}
			n.values = append(n.values, Nil)
		}
		if ok {
			if n.fields[i].value != Nil {
				n.values[at] = n.fields[i].value
			}
			n.fields[i] = field{absent, Nil}
		}
	}
}

// shareStrings gives images one list of strings, with no two equal.
func shareStrings(images ...*image) {
	var all []string
	index := map[string]Value{}
	for _, m := range images {
		values := make([]Value, len(m.strings))
		for i, s := range m.strings {
			if _, ok := index[s]; !ok {
				index[s] = tagged(tagString, ref(len(all)))
				all = append(all, s)
			}
			values[i] = index[s]
		}
		m.rewrite(func(v Value) Value {
			if v.IsString() {
				return values[v.ref()]
			}
			return v
		})
	}
	for _, m := range images {
		m.strings = all
	}
}
