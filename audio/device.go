//go:build !headless && !js

package audio

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/oto/v3"
)

// opensAtStart is not set, so that a game with no sounds leaves the device alone.
const opensAtStart = false

// How much sound the system's buffer and the player's each hold.
const (
	systemLatency = 30 * time.Millisecond
	playerLatency = 40 * time.Millisecond
)

// systemDevice is a variable because a process can open the device only once,
// however many games it runs.
var systemDevice = sync.OnceValues(func() (*oto.Context, error) {
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: deviceRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: systemLatency,
	})
	if err != nil {
		return nil, err
	}
	<-ready
	return context, context.Err()
})

// device plays one mixer on the system's device.
type device struct {
	context *oto.Context
	player  *oto.Player
}

// openDevice blocks until the device is ready.
func openDevice(m *Mixer) (*device, error) {
	context, err := systemDevice()
	if err != nil {
		return nil, err
	}
	player := context.NewPlayer(&mixReader{mixer: m})
	player.SetBufferSize(int(deviceRate*playerLatency/time.Second) * bytesPerFrame)
	player.Play()
	return &device{context, player}, nil
}

func (d *device) err() error { return d.context.Err() }

func (d *device) close() { d.player.PauseAndStopReading() }

const bytesPerFrame = 8 // two float32 samples

// mixReader adapts a mixer to the io.Reader that the device pulls from.
type mixReader struct {
	mixer   *Mixer
	samples []float32
}

func (r *mixReader) Read(p []byte) (int, error) {
	n := len(p) / bytesPerFrame * 2
	r.samples = slices.Grow(r.samples[:0], n)[:n]
	r.mixer.Render(r.samples)
	for i, x := range r.samples {
		binary.LittleEndian.PutUint32(p[4*i:], math.Float32bits(x))
	}
	return 4 * n, nil
}
