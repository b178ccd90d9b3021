package audio

// The frames that are mixed ahead of what a browser plays: 85 to 341 ms.
const (
	minLookahead = 4096
	maxLookahead = 16384
)

// lookahead returns how many frames to keep queued, given how many were kept last time, and
// how many have been played since. A page has one thread, so the queue must outlast the
// game's slowest frame. It grows at once, and shrinks by a fiftieth of what is played.
func lookahead(last, played int) int {
	return min(max(played*3/2, last-played/50, minLookahead), maxLookahead)
}
