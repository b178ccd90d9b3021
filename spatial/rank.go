package spatial

// rank orders items by a distance, and then by id.
type rank struct {
	key float32
	id  int32
}

func (r rank) before(s rank) bool { return r.key < s.key || r.key == s.key && r.id < s.id }

// insertRank adds r to a sorted slice, which has the capacity for it.
func insertRank(ranks []rank, r rank) []rank {
	i := len(ranks)
	ranks = ranks[:i+1]
	for ; i > 0 && r.before(ranks[i-1]); i-- {
		ranks[i] = ranks[i-1]
	}
	ranks[i] = r
	return ranks
}
