package netplay

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/wire"
)

// An asset that the server's ticks have made goes to a client ahead of the first update that
// names it, as the changes of an asset.Feed. A large one goes in pieces, which the update
// waits behind, so a client never holds an id that it cannot draw or play.

const (
	maxAssetPiece = 256 << 10 // bytes in one message
	maxAssetBytes = 512 << 20 // of the changes ahead of one update
)

// assetStream is what the server knows of the made assets that one client has.
type assetStream struct {
	feed    *asset.Feed // nil in a game without assets
	unsent  []byte
	waiting []byte // the update behind those
}

func madeOf(w *ecs.World) *asset.Made {
	if !ecs.HasResource[asset.Made](w) {
		return nil
	}
	return ecs.ReadResource[asset.Made](w)
}

func newAssetStream(made *asset.Made) assetStream {
	if made == nil {
		return assetStream{}
	}
	return assetStream{feed: made.NewFeed()}
}

// tell notes the ids that the update being written holds.
func (s *assetStream) tell(ids []uint64) {
	if s.feed == nil {
		return
	}
	for _, id := range ids {
		s.feed.Tell(asset.ID(id))
	}
}

// gather takes the changes that must come before the update that has been written.
func (s *assetStream) gather() (err error) {
	if s.feed != nil {
		s.unsent, err = s.feed.AppendChanges(nil)
	}
	if len(s.unsent) > maxAssetBytes {
		return fmt.Errorf("%d MiB of assets made in play are over the limit of %d", len(s.unsent)>>20, maxAssetBytes>>20)
	}
	return err
}

// sendInOrder sends an update on the ordered stream, or starts on the assets that must come before it.
func (p *peer) sendInOrder(update []byte) error {
	if len(p.assets.unsent) > 0 {
		p.assets.waiting = slices.Clone(update)
		return p.sendAssetPiece()
	}
	p.window.send(p.now)
	return p.write(update)
}

// sendAssetPiece sends the next piece, and after the last, the update that has waited. Each
// round takes one place in the window.
func (p *peer) sendAssetPiece() error {
	s := &p.assets
	n := min(len(s.unsent), maxAssetPiece)
	piece := wire.Writer{assetMessage}
	piece.Len(len(s.unsent) - n)
	piece = append(piece, s.unsent[:n]...)
	s.unsent = s.unsent[n:]
	p.window.send(p.now)
	if err := p.write(piece); err != nil || len(s.unsent) > 0 {
		return err
	}
	update := s.waiting
	*s = assetStream{feed: s.feed}
	return p.write(update)
}

// readAssetPiece gathers the pieces, and takes in their assets with the last.
func (c *client) readAssetPiece(r *wire.Reader) error {
	toCome := r.Below(maxAssetBytes)
	r.Check(len(c.assetBytes)+len(r.Data) <= maxAssetBytes)
	if r.Err != nil {
		return r.Err
	}
	c.assetBytes = append(c.assetBytes, r.Data...)
	if toCome > 0 {
		c.pieces++
		return nil
	}
	changes := c.assetBytes
	c.assetBytes = nil
	if c.made != nil {
		c.failure = c.made.Receive(changes)
	}
	return c.failure
}
