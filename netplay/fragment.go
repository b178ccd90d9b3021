package netplay

import (
	"math/bits"

	"github.com/shoal/shoal/internal/wire"
)

// An update that is too large for a datagram goes in several. Each has the update's number, its own
// index, and their count. If one is lost then so is the update, and the next makes up for it.

const (
	fragmentBytes = MaxDatagram - 8 // in each but the last, after the header
	maxFragments  = 8               // of more, too few updates would arrive whole
)

// sendFragments sends an update as datagrams.
func (p *peer) sendFragments(conn DatagramConn, update []byte) {
	if len(update) <= MaxDatagram {
		p.session.Sent += uint64(len(update))
		conn.SendDatagram(update)
		return
	}
	count := (len(update) + fragmentBytes - 1) / fragmentBytes
	for i := range count {
		p.out = append(p.out[:0], fragmentMessage)
		p.out.Len(p.number)
		p.out.Len(i)
		p.out.Len(count)
		p.out = append(p.out, update[i*fragmentBytes:min((i+1)*fragmentBytes, len(update))]...)
		p.session.Sent += uint64(len(p.out))
		conn.SendDatagram(p.out)
	}
}

// reassembler puts the last few updates together, since their fragments may mingle on the way.
type reassembler [4]reassembly

type reassembly struct {
	number, count int
	got           uint // a bit for each fragment
	size          int
	data          []byte
}

// read takes a fragment, and returns its update once that is whole.
func (all *reassembler) read(r *wire.Reader) (update []byte) {
	number := r.Below(maxUpdates)
	index := r.Below(maxFragments)
	count := r.Below(maxFragments + 1)
	isLast := index == count-1
	r.Check(index < count && (len(r.Data) == fragmentBytes || isLast && len(r.Data) < fragmentBytes))
	a := &all[number%len(all)]
	if r.Err != nil || number < a.number {
		return nil
	}
	if number > a.number {
		*a = reassembly{number: number, count: count, data: grown(a.data, maxFragments*fragmentBytes)}
	}
	if !r.Check(count == a.count) || a.got>>index&1 != 0 {
		return nil
	}
	a.got |= 1 << index
	a.size += copy(a.data[index*fragmentBytes:], r.Data)
	if bits.OnesCount(a.got) < count {
		return nil
	}
	return a.data[:a.size]
}
