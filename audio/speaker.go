package audio

import "sync"

const deviceRate = 48_000

// maxOpenWait is how many seconds sounds wait for the device to open. After that
// they play on unheard, so that they do not all start at once when it does.
const maxOpenWait = 0.5

// speaker connects a mixer to the sound device, and keeps the mixer's clock running
// while there is none.
type speaker struct {
	mixer *Mixer

	mu        sync.Mutex
	requested bool    // the device is open, or being opened
	disabled  bool    // there will never be a device
	waited    float64 // seconds since the device was requested
	device    *device
}

// open starts to open the device, unless that has been done. It does not wait.
func (s *speaker) open() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requested || s.disabled {
		return
	}
	s.requested = true
	go func() {
		device, err := openDevice(s.mixer)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.device = device
		if err != nil || s.disabled {
			s.disable(err)
		}
	}()
}

// advance is told of elapsed real time. Without a device, it advances the mixer by that.
func (s *speaker) advance(seconds float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.device != nil:
		if err := s.device.err(); err != nil {
			s.disable(err)
		}
	case s.requested && !s.disabled && s.waited < maxOpenWait:
		s.waited += seconds
	default:
		s.mixer.skip(seconds)
	}
}

// disable closes the device for good, and logs the cause, if there is one, once.
func (s *speaker) disable(cause error) {
	if cause != nil && !s.disabled {
		s.mixer.logger().Warn("no sound device: the game goes on without sound", "error", cause)
	}
	if s.device != nil {
		s.device.close()
	}
	s.disabled = true
	s.device = nil
}

func (s *speaker) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.disable(nil)
}
