package audio

import (
	"log/slog"

	"github.com/shoal/shoal/audio/internal/codec"
)

// source reads a sound's frames in order, looping if asked to. It reads from rest if
// the sound is decoded, from stream if it is streamed, and from generator if it is generated.
type source struct {
	logger func() *slog.Logger
	sound  *Sound
	loop   bool
	rest   []codec.Frame
	stream *codec.Stream

	generator Generator
	generated [][2]float32 // scratch
}

// rewind goes to the start of the sound, and reports whether there is anything to play.
func (s *source) rewind() bool {
	s.rest = s.sound.frames
	if s.sound.start != nil {
		s.generator = s.sound.start()
	}
	if s.sound.file != nil {
		var err error
		s.stream, err = s.sound.file.Open()
		if err != nil {
			s.warnDamaged(err)
			return false
		}
	}
	return s.sound.length > 0
}

// read fills dst, with silence after the end.
func (s *source) read(dst []codec.Frame) {
	for rewound := false; ; rewound = true {
		n := copy(dst, s.rest)
		s.rest = s.rest[n:]
		if s.stream != nil {
			var err error
			n, err = s.stream.Read(dst)
			if err != nil {
				s.warnDamaged(err)
				s.stream = nil
				s.loop = false
			}
		}
		if s.generator != nil {
			n = s.generate(dst)
		}
		dst = dst[n:]
		empty := rewound && n == 0 // looping it would never end
		if len(dst) == 0 || !s.loop || empty {
			break
		}
		if !s.rewind() {
			break
		}
	}
	clear(dst)
}

func (s *source) warnDamaged(err error) {
	s.logger().Warn("a sound stopped early", "file", s.sound.name, "error", err)
}
