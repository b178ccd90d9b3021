package stream

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shoal/shoal/internal/wire"
)

func TestRecordsArriveOnceAndInOrderWhateverHappensToDatagrams(t *testing.T) {
	type packet struct {
		due, next int
		gap       bool
		batch     []byte
	}
	for seed, loss := range []float64{0, 0.05, 0.5, 1} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		var sender Sender
		var receiver Receiver
		var sent, got [][]byte
		var forth, back []packet
		ordered, orderedAt := 0, 0
		post := func(way *[]packet, p packet, now int) {
			for range 1 + random.IntN(10)/9 {
				p.due = now + 3 + random.IntN(6)
				if random.Float64() >= loss {
					*way = append(*way, p)
				}
			}
		}
		for now := range 3000 {
			record := make([]byte, random.IntN(12))
			if loss > 0 && now%500 == 7 {
				record = make([]byte, 70_000)
			}
			for i := range record {
				record[i] = byte(random.Uint32())
			}
			sent = append(sent, record)
			sender.Add(record)

			var w wire.Writer
			if sender.FitsDatagram() {
				sender.WriteDatagram(&w, 40)
				post(&forth, packet{batch: w}, now)
			} else {
				sender.WriteOrdered(&w)
				ordered++
				orderedAt = max(orderedAt, now+3+random.IntN(12))
				forth = append(forth, packet{due: orderedAt, batch: w})
			}
			for _, p := range forth {
				if p.due != now {
					continue
				}
				_, err := receiver.Read(&wire.Reader{Data: p.batch}, func(r []byte) error {
					got = append(got, slices.Clone(r))
					return nil
				})
				if err != nil {
					t.Fatal(err)
				}
			}
			next, gap := receiver.Progress()
			post(&back, packet{next: next, gap: gap}, now)
			for _, p := range back {
				if p.due == now && !sender.Acknowledge(p.next, p.gap) {
					t.Fatalf("the true acknowledgement %d was refused", p.next)
				}
			}
			isPast := func(p packet) bool { return p.due <= now }
			forth, back = slices.DeleteFunc(forth, isPast), slices.DeleteFunc(back, isPast)
		}
		if len(got) < len(sent)-window-20 || !slices.EqualFunc(got, sent[:len(got)], bytes.Equal) {
			t.Errorf("with a loss of %v, %d of %d records came, or not as they were sent", loss, len(got), len(sent))
		}
		if loss <= 0.05 && ordered > 100 || sender.Acknowledge(sender.Next()+1, false) {
			t.Errorf("with a loss of %v, %d batches went in order; or a false acknowledgement was taken", loss, ordered)
		}
	}
}
