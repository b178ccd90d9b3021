package audio_test

import (
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/internal/testtool"
)

const rate = 48_000

// sox returns a file that sox makes. An argument is several, parted by spaces.
func sox(t testing.TB, format, name, effects string) []byte {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	args := append(strings.Fields("-D -n "+format), file)
	if out, err := exec.Command(testtool.Need(t, "sox"), append(args, strings.Fields(effects)...)...).CombinedOutput(); err != nil {
		if strings.Contains(string(out), "no handler") && os.Getenv("SHOAL_REQUIRE_TOOLS") != "1" {
			t.Skipf("%s", out)
		}
		t.Fatalf("sox: %v: %s", err, out)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(data []byte) (*audio.Sound, error) {
	return audio.Read(fstest.MapFS{"소리/a b.SND": {Data: data}}, `소리\a b.snd`)
}

func mustDecode(t testing.TB, data []byte) *audio.Sound {
	t.Helper()
	sound, err := decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return sound
}

// tone is a second of a sine wave.
func tone(hertz, amplitude float64) *audio.Sound {
	samples := make([]float32, rate)
	for i := range samples {
		samples[i] = float32(amplitude * math.Sin(2*math.Pi*hertz*float64(i)/rate))
	}
	return audio.NewSound(rate, samples)
}

// signal is one channel of output.
type signal []float64

func split(samples []float32) (left, right signal) {
	for i := 0; i+1 < len(samples); i += 2 {
		left, right = append(left, float64(samples[i])), append(right, float64(samples[i+1]))
	}
	return left, right
}

// floats decodes raw samples.
func floats(raw []byte) []float32 {
	samples := make([]float32, len(raw)/4)
	for i := range samples {
		samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return samples
}

func listen(m *audio.Mixer, seconds float64) (left, right signal) {
	samples := make([]float32, 2*int(seconds*rate))
	m.Render(samples)
	return split(samples)
}

func (s signal) during(from, to float64) signal { return s[int(from*rate):int(to*rate)] }

// level is the amplitude of a sine wave of the same power.
func (s signal) level() float64 {
	var sum float64
	for _, x := range s {
		sum += x * x
	}
	return math.Sqrt(2 * sum / float64(len(s)))
}

// pitch counts the rises through zero in a second.
func (s signal) pitch() float64 {
	var first, last, rises int
	for i := 1; i < len(s); i++ {
		if s[i-1] < 0 && s[i] >= 0 {
			if last, rises = i, rises+1; rises == 1 {
				first = i
			}
		}
	}
	return float64(rises-1) * rate / float64(last-first)
}

// jolt is how far a sample strays at most from what a sine wave of the given
// pitch would do after the two before it. Clicks and gaps make it large.
func (s signal) jolt(hertz float64) (most float64) {
	k := 2 * math.Cos(2*math.Pi*hertz/rate)
	for i := 2; i < len(s); i++ {
		most = max(most, math.Abs(s[i]-k*s[i-1]+s[i-2]))
	}
	return most
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.4g, want %.4g", what, got, want)
	}
}
