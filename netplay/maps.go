package netplay

import (
	"errors"

	"github.com/shoal/shoal/internal/wire"
	"github.com/shoal/shoal/tilemap"
)

// A server's tile maps reach each client as the stream of a tilemap.Feed, a piece in each
// update, so that a map of any size arrives and an edit costs only its own bytes.

const (
	maxMapPiece   = 64 << 10 // bytes in one update
	maxMapBacklog = 16 << 20 // bytes by which a client may fall behind, beyond the maps themselves
)

// mapStream is what a client has yet to get of the maps.
type mapStream struct {
	begun   bool
	unsent  []byte
	allowed int // the most that unsent may hold when it grows
	overrun bool
}

// feedMaps gives each client's stream this round's changes, or a new client all the maps.
func (s *replicationCache) feedMaps() {
	if s.mapFeed == nil {
		if !s.app.Has(tilemap.Bake) {
			return
		}
		s.mapFeed = tilemap.FeedOf(s.world)
	}
	changes := s.mapFeed.AppendChanges(nil)
	for _, seat := range s.seats {
		if seat.peer == nil {
			continue
		}
		switch stream := &seat.peer.maps; {
		case !stream.begun:
			stream.begun = true
			stream.unsent = s.mapFeed.AppendAll(nil)
			stream.allowed = len(stream.unsent) + maxMapBacklog
		case len(stream.unsent) > stream.allowed:
			stream.overrun = true
		default:
			stream.unsent = append(stream.unsent, changes...)
			stream.allowed = max(stream.allowed, len(changes)+maxMapBacklog)
		}
	}
}

// writePiece writes the next piece of the stream, and reports whether there was one.
func (m *mapStream) writePiece(w *wire.Writer) (written bool, err error) {
	if m.overrun {
		return false, errors.New("the maps change faster than the client takes them in")
	}
	n := min(len(m.unsent), maxMapPiece)
	if n == 0 {
		return false, nil
	}
	w.Len(n)
	*w = append(*w, m.unsent[:n]...)
	m.unsent = m.unsent[n:]
	if len(m.unsent) == 0 {
		m.unsent = nil
	}
	return true, nil
}

// readMaps takes a piece of the stream. A client without the plugin has no use for it.
func (mi *mirror) readMaps(r *wire.Reader) {
	piece := r.Text()
	if mi.maps == nil && mi.m.app.Has(tilemap.Bake) {
		mi.maps = tilemap.FollowerOf(mi.m.world)
	}
	if mi.maps == nil {
		return
	}
	if err := mi.maps.Receive([]byte(piece)); err != nil {
		r.Fail(err)
	}
}

// followMaps makes the client's maps like the server's.
func (mi *mirror) followMaps() error {
	if mi.maps == nil {
		return nil
	}
	return mi.maps.Follow(mi.refs)
}
