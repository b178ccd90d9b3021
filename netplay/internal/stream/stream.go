// Package stream delivers numbered records once each and in order, over datagrams that may be
// lost, doubled or overtaken, without waiting for a loss to be noticed.
//
// Each datagram repeats the newest records that the other end has yet to acknowledge, so the
// next one makes up for one that is lost. What still goes missing, or is too large, is sent
// on the connection's ordered stream. Start at [Sender] and [Receiver].
//
// A batch is the number of its first record, and then records to the end of the message, each
// after its length.
package stream

import (
	"slices"

	"github.com/shoal/shoal/internal/wire"
)

const (
	// MaxDatagramBatch is the most bytes of records that go in a datagram.
	MaxDatagramBatch = 1000
	// maxOrderedBatch is the size at which a batch for the ordered stream takes no further record.
	maxOrderedBatch = 32 << 10
	// window is how many records may be unacknowledged before they are sent in order, and so
	// how many that come early a receiver keeps.
	window = 128
	// MaxNumber is above the number of any record: a year of ticks, at 60 a second.
	MaxNumber = 1<<31 - 1
)

// Sender holds the records that are not yet sure to arrive. Its zero value starts at number 0.
type Sender struct {
	first  int         // the number of the oldest
	data   wire.Writer // the records end to end, each after its length
	sizes  []int       // of each in data
	fresh  int         // how many of the newest have never been sent
	repair bool        // the receiver has missed the oldest
}

// Reset drops the records, and numbers the next one.
func (s *Sender) Reset(next int) { *s = Sender{first: next, data: s.data[:0], sizes: s.sizes[:0]} }

// Next returns the number that the next record gets.
func (s *Sender) Next() int { return s.first + len(s.sizes) }

// Bytes returns the size of the records that are held.
func (s *Sender) Bytes() int { return len(s.data) }

// Unsent reports whether any record has never been sent.
func (s *Sender) Unsent() bool { return s.fresh > 0 }

// Add queues a copy of a record.
func (s *Sender) Add(record []byte) {
	before := len(s.data)
	s.data.Bytes(record)
	s.sizes = append(s.sizes, len(s.data)-before)
	s.fresh++
}

// Acknowledge takes what [Receiver.Progress] returned, however late. It reports false if that
// names a record which has never been sent.
func (s *Sender) Acknowledge(next int, gap bool) bool {
	if next > s.Next()-s.fresh {
		return false
	}
	if next >= s.first {
		s.drop(next - s.first)
		s.repair = gap
	}
	return true
}

func (s *Sender) drop(n int) {
	s.data = slices.Delete(s.data, 0, sum(s.sizes[:n]))
	s.sizes = slices.Delete(s.sizes, 0, n)
	s.first += n
	s.fresh = min(s.fresh, len(s.sizes))
}

func sum(sizes []int) (total int) {
	for _, size := range sizes {
		total += size
	}
	return total
}

// FitsDatagram reports whether the next batch may go as a datagram.
func (s *Sender) FitsDatagram() bool {
	return !s.repair && len(s.sizes) < window && sum(s.sizes[len(s.sizes)-s.fresh:]) <= MaxDatagramBatch
}

// WriteDatagram writes a batch of the records that have never been sent, after as many of
// those before them as keep it within a budget of bytes.
func (s *Sender) WriteDatagram(w *wire.Writer, budget int) {
	from := len(s.sizes) - s.fresh
	size := sum(s.sizes[from:])
	for from > 0 && size+s.sizes[from-1] <= budget {
		from--
		size += s.sizes[from]
	}
	w.Len(s.first + from)
	*w = append(*w, s.data[len(s.data)-size:]...)
	s.fresh = 0
}

// WriteOrdered writes a batch of the oldest records, and forgets them: it must go on the
// ordered stream. Of very many, some are left for the next batch.
func (s *Sender) WriteOrdered(w *wire.Writer) {
	n := 0
	size := 0
	for ; n < len(s.sizes) && size < maxOrderedBatch; n++ {
		size += s.sizes[n]
	}
	w.Len(s.first)
	*w = append(*w, s.data[:size]...)
	s.drop(n)
	s.repair = false
}

// Receiver puts records back in order. Its zero value starts at number 0.
type Receiver struct {
	next  int
	end   int            // after the highest number that has been seen
	early map[int][]byte // the records after a gap
}

// Reset drops the records that came early, and numbers the next one.
func (r *Receiver) Reset(next int) { *r = Receiver{next: next, end: next} }

// Progress returns the number of the next record to be delivered, and whether a later one has
// come before it.
func (r *Receiver) Progress() (next int, gap bool) { return r.next, r.end > r.next }

// Read reads a batch, and delivers each record whose turn has come. The bytes are good only
// during that call. It returns the number after the batch's last record.
func (r *Receiver) Read(batch *wire.Reader, deliver func(record []byte) error) (end int, err error) {
	number := batch.Below(MaxNumber)
	for ; len(batch.Data) > 0; number++ {
		record := batch.Bytes()
		if batch.Err != nil {
			break
		}
		if number > r.next {
			r.keep(number, record)
		}
		for due := number == r.next; due; record, due = r.early[r.next] {
			delete(r.early, r.next)
			r.next++
			if err := deliver(record); err != nil {
				return 0, err
			}
		}
	}
	r.end = max(r.end, number)
	return number, batch.Err
}

// keep holds a record that has come early. One that no datagram could hold is dropped.
func (r *Receiver) keep(number int, record []byte) {
	_, held := r.early[number]
	if held || number > r.next+4*window || len(record) > MaxDatagramBatch {
		return
	}
	if r.early == nil {
		r.early = map[int][]byte{}
	}
	r.early[number] = slices.Clone(record)
}
