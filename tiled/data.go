package tiled

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/shoal/shoal/internal/chunked"
)

// filler puts a stream of tiles into an area of a layer, row by row. Data is
// never held whole, so memory follows the tiles that exist.
type filler struct {
	*reader
	layer *Layer
	area  image.Rectangle
	// place is where in the file the next tile stands.
	place element
	x, y  int
	count int
	// chunk is the chunk at chunkAt, and valid the tile that was last checked.
	chunk   *chunked.Chunk[GID]
	chunkAt image.Point
	valid   GID
}

func (f *filler) want() int { return f.area.Dx() * f.area.Dy() }

// put takes the next tile, and reports whether to go on.
func (f *filler) put(gid GID) bool {
	if f.y >= f.area.Max.Y || f.area.Empty() {
		f.fail(&f.place, "layer %q has more than the %d tiles that %d x %d needs", f.layer.Name, f.want(), f.area.Dx(), f.area.Dy())
		return false
	}
	if gid.Plain() != 0 && !f.store(gid) {
		return false
	}
	f.count++
	if f.x++; f.x == f.area.Max.X {
		f.x, f.y = f.area.Min.X, f.y+1
	}
	return true
}

func (f *filler) store(gid GID) bool {
	if gid != f.valid && f.m.Tile(gid) == nil {
		f.fail(&f.place, "layer %q has tile %d at (%d, %d), which is in no tileset", f.layer.Name, gid.Plain(), f.x, f.y)
		return false
	}
	f.valid = gid
	at, i := chunked.Locate(f.x, f.y)
	if f.chunk == nil || at != f.chunkAt {
		before := f.layer.Cells.grid().Len()
		f.chunk, f.chunkAt = f.layer.Cells.grid().Grow(at), at
		if f.chunks += f.layer.Cells.grid().Len() - before; f.chunks > maxCells/len(f.chunk) {
			f.fail(&f.place, "the layers together are past the limit of %d tiles", maxCells)
			return false
		}
	}
	f.chunk[i] = gid
	return true
}

// cells reads the text of e, which is data or one of its chunks.
func (r *reader) cells(l *Layer, data, e *element, area image.Rectangle) {
	binary := r.choice(data, "encoding", "csv", "base64") == 1
	if r.err != nil {
		return
	}
	f := filler{reader: r, layer: l, area: area, x: area.Min.X, y: area.Min.Y, place: element{file: e.file, line: e.textLine}}
	if binary {
		f.base64(data, e.text)
	} else {
		f.numbers(e.text)
	}
	if f.count < f.want() {
		r.fail(e, "layer %q has %d tiles, but %d x %d needs %d", l.Name, f.count, area.Dx(), area.Dy(), f.want())
	}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isSeparator(c byte) bool { return c == ',' || c == '\n' || c == ' ' || c == '\r' || c == '\t' }

func (f *filler) numbers(text []byte) {
	for i := 0; i < len(text); {
		if isSeparator(text[i]) {
			if text[i] == '\n' {
				f.place.line++
			}
			i++
			continue
		}
		start, v := i, int64(0)
		for ; i < len(text) && text[i]-'0' <= 9 && v <= math.MaxUint32; i++ {
			v = v*10 + int64(text[i]-'0')
		}
		if i < len(text) && !isSeparator(text[i]) || v > math.MaxUint32 {
			for i < len(text) && !isSeparator(text[i]) {
				i++
			}
			var err error
			if v, err = parseWhole(string(text[start:i])); err != nil || v < 0 || v > math.MaxUint32 {
				f.fail(&f.place, "layer %q has %s where a tile number belongs", f.layer.Name, quote(string(text[start:i])))
				return
			}
		}
		if !f.put(GID(v)) {
			return
		}
	}
}

func decodeBase64(text []byte) ([]byte, error) {
	return base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(text), nil), "="))
}

func (f *filler) base64(data *element, text []byte) {
	packed, err := decodeBase64(text)
	if err != nil {
		f.fail(&f.place, "layer %q has bad base64 data", f.layer.Name)
		return
	}
	stream, err := f.inflate(data, bytes.NewReader(packed))
	if err == nil {
		err = f.stream(stream)
	}
	if err != nil {
		f.fail(&f.place, "layer %q has damaged %s data: %v", f.layer.Name, data.str("compression", ""), err)
	}
}

// stream reads tiles of four bytes, and stops at the first one too many.
func (f *filler) stream(from io.Reader) error {
	var buffer [4096]byte
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		rest := buffer[:held+n]
		for ; len(rest) >= 4; rest = rest[4:] {
			if !f.put(GID(binary.LittleEndian.Uint32(rest))) {
				return nil
			}
		}
		held = copy(buffer[:], rest)
		if errors.Is(err, io.EOF) {
			if held > 0 && f.count == f.want() {
				f.put(0)
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (r *reader) inflate(data *element, packed io.Reader) (io.Reader, error) {
	var err error
	switch r.choice(data, "compression", "", "zlib", "gzip", "zstd") {
	case 1:
		if r.zlib != nil {
			return r.zlib, r.zlib.(zlib.Resetter).Reset(packed, nil)
		}
		r.zlib, err = zlib.NewReader(packed)
		return r.zlib, err
	case 2:
		return &r.gzip, r.gzip.Reset(packed)
	case 3:
		if r.zstd == nil {
			// With one goroutine the decoder starts none, and needs no closing.
			r.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(1<<27))
			if err != nil {
				return nil, err
			}
		}
		return r.zstd, r.zstd.Reset(packed)
	}
	return packed, nil
}

// inflaters are reused, since an infinite map has a stream for each chunk.
type inflaters struct {
	zlib io.ReadCloser
	gzip gzip.Reader
	zstd *zstd.Decoder
}
