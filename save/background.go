package save

import (
	"runtime"

	"github.com/shoal/shoal/ecs"
)

// Outside real time, when an outcome arrives depends only on the world, so that a run
// repeats: a small world is saved at once, and a large one is given a number of ticks.
const (
	largeBytes = 1 << 20 // of values; as much takes about a millisecond to encode
	writeTicks = 30
)

// write is a save that is being encoded and written on another goroutine. There is at most
// one, which keeps saves in order, and lets them share the memory of one copy of the world.
type write struct {
	Outcome
	ticks    int     // that have ended since it began
	storage  Storage // which has yet to be given the data, or nil
	finished bool

	done chan struct{} // closed once the goroutine has set the rest
	data []byte
	err  error
}

// beginWrite copies the world, and saves the copy now or in the background.
func (s *Saves) beginWrite(o Outcome) {
	var encode func() ([]byte, error)
	err := withSlot("save", o.Slot, func() (err error) {
		encode, err = s.export()
		return err
	})
	if err != nil {
		s.answer(o, err)
		return
	}
	w := &write{Outcome: o, storage: s.storage(), done: make(chan struct{})}
	s.writing = w
	work := func() {
		defer close(w.done)
		w.data, w.err = encode()
		if bearsGoroutines(w.storage) {
			w.store()
		}
	}
	atOnce := !s.RealTime && bytesOf(&s.exported) < largeBytes
	if runtime.GOOS == "js" {
		// A page has one thread, and may close at any time. Only the wait for its storage is put off.
		atOnce = !s.RealTime || !bearsGoroutines(w.storage)
	}
	if atOnce {
		work()
		s.answerWrite()
		return
	}
	s.exported.Detach()
	go work()
}

func bytesOf(world *ecs.Contents) (n int) {
	for _, l := range world.Lists[ecs.ComponentList] {
		n += l.Values.Len() * int(l.Values.Type().Elem().Size())
	}
	return n
}

// store gives the data to the storage, once.
func (w *write) store() {
	if w.storage != nil && w.err == nil {
		w.err = w.storage.Write(w.Slot, w.data)
	}
	w.storage = nil
	w.data = nil
}

// isWriteDue reports whether the outcome of the write should be sent now.
func (s *Saves) isWriteDue() bool {
	if !s.RealTime {
		return s.writing.ticks >= writeTicks || s.app.Pace().Paused
	}
	select {
	case <-s.writing.done:
		return true
	default:
		return false
	}
}

// finishWrite waits until the save under way, if any, is in its slot.
func (s *Saves) finishWrite() {
	if w := s.writing; w != nil {
		<-w.done
		w.store()
		w.finished = true
	}
}

// answerWrite is finishWrite, and also sends the outcome.
func (s *Saves) answerWrite() {
	s.finishWrite()
	if w := s.writing; w != nil {
		s.writing = nil
		s.answer(w.Outcome, withSlot("save", w.Slot, func() error { return w.err }))
	}
}
