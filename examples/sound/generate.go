//go:build ignore

// Generate writes the example's two sounds.
package main

import (
	"encoding/binary"
	"log"
	"math"
	"os"
)

const rate = 11025

func main() {
	save("bump.wav", 0.2, func(t float64) float64 {
		return 0.9 * math.Sin(2*math.Pi*(320-500*t)*t) * math.Exp(-30*t)
	})
	notes := []float64{0, 7, 12, 16, -3, 4, 9, 12} // semitones from middle C
	save("tune.wav", 2, func(t float64) float64 {
		beat, since := math.Modf(4 * t)
		phase := 2 * math.Pi * 261.63 * math.Exp2(notes[int(beat)]/12) * since / 4
		return 0.5 * (math.Sin(phase) + 0.3*math.Sin(2*phase)) * min(1, 50*since) * (1 - since) * (1 - since)
	})
}

// save writes a mono, 16-bit WAV file.
func save(name string, seconds float64, wave func(t float64) float64) {
	le := binary.LittleEndian
	n := uint32(seconds * rate)
	file := le.AppendUint32([]byte("RIFF"), 36+2*n)
	file = append(file, "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	file = le.AppendUint32(le.AppendUint32(file, rate), 2*rate)
	file = le.AppendUint32(append(file, "\x02\x00\x10\x00data"...), 2*n)
	for i := range n {
		file = le.AppendUint16(file, uint16(int16(32767*wave(float64(i)/rate))))
	}
	if err := os.WriteFile(name, file, 0o644); err != nil {
		log.Fatal(err)
	}
}
