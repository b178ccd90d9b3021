//go:build !headless

package audio

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"
	"syscall/js"
	"time"

	"github.com/shoal/shoal/internal/jscall"
)

// opensAtStart is set because a browser lets sound begin only in a click or a key, so the
// device must be waiting for the one that starts the game.
const opensAtStart = true

const (
	refillEvery = 15 * time.Millisecond
	// startMargin is how many frames from now a block starts after a dropout. A browser
	// plays a late block at once, which would lay it over the next.
	startMargin = 512
)

// device plays one mixer through Web Audio, as short buffers that are scheduled end to end.
// That works on plain http, which has no worklets, and no callback has a deadline.
// Places in time are frames on the context's clock, which stands while it is suspended.
type device struct {
	mixer   *Mixer
	context js.Value
	follow  js.Func // the listener of pageEvents

	refilled int64 // when the queue was last filled
	end      int64 // when it runs out
	ahead    int   // its length when full
	samples  []float32
	channel  []byte

	mu      sync.Mutex
	closed  bool
	failure error
}

// pageEvents are those in which sound may begin, and the one that tells of a hidden tab.
func pageEvents() []string {
	return []string{"mousedown", "pointerup", "touchend", "keydown", "visibilitychange"}
}

// openDevice blocks until the browser allows sound, which may take a click or a key.
func openDevice(m *Mixer) (*device, error) {
	d := &device{mixer: m}
	err := jscall.Try(func() {
		d.context = js.Global().Get("AudioContext").New(map[string]any{"sampleRate": deviceRate})
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open Web Audio: %w", err)
	}
	d.follow = js.FuncOf(func(js.Value, []js.Value) any {
		d.followPage()
		return nil
	})
	for _, event := range pageEvents() {
		js.Global().Call("addEventListener", event, d.follow, true)
	}
	d.followPage()
	for !d.running() {
		time.Sleep(refillEvery)
	}
	go d.play()
	return d, nil
}

func (d *device) running() bool { return d.context.Get("state").String() == "running" }

// followPage suspends the sound of a hidden page, and otherwise asks for it. Asking at each
// click also ends an interruption, such as a phone call's.
func (d *device) followPage() {
	if js.Global().Get("document").Get("hidden").Truthy() {
		d.context.Call("suspend")
	} else {
		d.context.Call("resume")
	}
}

// play keeps the queue full, until the device is closed or fails.
func (d *device) play() {
	for {
		d.mu.Lock()
		if !d.closed && d.running() {
			d.failure = jscall.Try(d.refill)
		}
		ended := d.closed || d.failure != nil
		d.mu.Unlock()
		if ended {
			return
		}
		time.Sleep(refillEvery)
	}
}

func (d *device) now() int64 { return int64(d.context.Get("currentTime").Float() * deviceRate) }

func (d *device) refill() {
	now := d.now()
	d.ahead = lookahead(d.ahead, int(now-d.refilled))
	d.refilled = now
	frames := d.ahead - int(max(d.end-now, 0))
	if frames <= 0 {
		return
	}
	d.samples = slices.Grow(d.samples[:0], 2*frames)[:2*frames]
	d.mixer.Render(d.samples)

	var source js.Value
	audible := slices.ContainsFunc(d.samples, func(x float32) bool { return x != 0 })
	if audible {
		source = d.context.Call("createBufferSource")
		source.Set("buffer", d.buffer())
		source.Call("connect", d.context.Get("destination"))
	}
	now = d.now() // again, since mixing takes time
	if d.end <= now {
		d.end = now + startMargin
	}
	if audible {
		source.Call("start", float64(d.end)/deviceRate)
	}
	d.end += int64(frames)
}

// buffer returns the samples as an AudioBuffer, which keeps its channels apart.
func (d *device) buffer() js.Value {
	frames := len(d.samples) / 2
	buffer := d.context.Call("createBuffer", 2, frames, deviceRate)
	for side := range 2 {
		d.channel = d.channel[:0]
		for i := range frames {
			d.channel = binary.LittleEndian.AppendUint32(d.channel, math.Float32bits(d.samples[2*i+side]))
		}
		floats := buffer.Call("getChannelData", side)
		js.CopyBytesToJS(js.Global().Get("Uint8Array").New(floats.Get("buffer"), floats.Get("byteOffset"), len(d.channel)), d.channel)
	}
	return buffer
}

func (d *device) err() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.failure
}

func (d *device) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	for _, event := range pageEvents() {
		js.Global().Call("removeEventListener", event, d.follow, true)
	}
	d.follow.Release()
	d.context.Call("close")
}
