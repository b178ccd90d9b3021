package audio

import (
	"log/slog"
	"sync"
)

const deviceRate = 48_000

// patience is how many seconds sounds wait for the device to open. After that
// they run out unheard, so that they do not all come at once when it does.
const patience = 0.5

// speaker joins a mixer to the sound device when the first sound is played, and
// stands in for the device while there is none.
type speaker struct {
	mixer *Mixer

	mu     sync.Mutex
	asked  bool // to open the device
	silent bool // for good
	waited float64
	device *device
}

// open starts to open the device, unless that has been done. It does not wait.
func (s *speaker) open() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.asked || s.silent {
		return
	}
	s.asked = true
	go func() {
		device, err := openDevice(s.mixer)
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.device = device; err != nil || s.silent {
			s.fallSilent(err)
		}
	}()
}

// pass tells the speaker of real time. Without a device, it moves the mixer on.
func (s *speaker) pass(seconds float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.device != nil:
		if err := s.device.err(); err != nil {
			s.fallSilent(err)
		}
	case s.asked && !s.silent && s.waited < patience:
		s.waited += seconds
	default:
		s.mixer.skip(seconds)
	}
}

func (s *speaker) fallSilent(cause error) {
	if cause != nil && !s.silent {
		slog.Warn("no sound device: the game goes on without sound", "error", cause)
	}
	if s.device != nil {
		s.device.close()
	}
	s.silent, s.device = true, nil
}

func (s *speaker) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fallSilent(nil)
}
