package audio

import (
	"encoding/binary"
	"errors"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio/internal/codec"
	"github.com/shoal/shoal/internal/made"
	"github.com/shoal/shoal/internal/wire"
)

// keepMade makes the sounds that ticks Put part of the world's state.
func keepMade(a *app.App) {
	Sounds(made.Provide(a)).Keep(asset.Codec[*Sound]{Kind: "sound", Encode: encodeSound, Decode: decodeSound})
}

// encodeSound writes the rate, and the frames as little-endian pairs of float32. For a sound
// that is streamed it writes 0, and the file.
func encodeSound(s *Sound) ([]byte, error) {
	if s.start != nil {
		return nil, errors.New("a generated sound cannot be saved: add it with Declare, not with Put")
	}
	var w wire.Writer
	if s.file != nil {
		w.Len(0)
		return append(w, s.encoded...), nil
	}
	w.Len(s.rate)
	return binary.Append(w, binary.LittleEndian, s.frames)
}

func decodeSound(data []byte) (*Sound, error) {
	r := wire.Reader{Data: data}
	s := &Sound{rate: r.Below(maxRate + 1)}
	switch {
	case r.Err != nil:
		return nil, r.Err
	case s.rate == 0:
		return s, s.decode(r.Data)
	}
	s.length = len(r.Data) / binary.Size(codec.Frame{})
	s.frames = make([]codec.Frame, s.length)
	if _, err := binary.Decode(r.Data, binary.LittleEndian, s.frames); err != nil {
		return nil, err
	}
	return s, nil
}
