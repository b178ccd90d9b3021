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

// cellWriter puts a stream of tiles into an area of a layer, row by row. Data is
// never held whole, so memory follows the tiles that exist.
type cellWriter struct {
	*reader
	layer *Layer
	area  image.Rectangle
	// place is where in the file the next tile stands.
	place element
	x, y  int
	count int
	// chunk caches the chunk at chunkAt, and valid the tile that was last checked.
	chunk   *chunked.Chunk[GID]
	chunkAt image.Point
	valid   GID
}

func (w *cellWriter) want() int { return w.area.Dx() * w.area.Dy() }

// put takes the next tile, and reports whether to go on.
func (w *cellWriter) put(gid GID) bool {
	if w.y >= w.area.Max.Y || w.area.Empty() {
		w.fail(&w.place, "layer %q has more than the %d tiles that %d x %d needs", w.layer.Name, w.want(), w.area.Dx(), w.area.Dy())
		return false
	}
	if gid.Plain() != 0 && !w.store(gid) {
		return false
	}
	w.count++
	w.x++
	if w.x == w.area.Max.X {
		w.x = w.area.Min.X
		w.y++
	}
	return true
}

// store checks a tile and writes it to the current cell. It reports whether it could.
func (w *cellWriter) store(gid GID) bool {
	if gid != w.valid && w.m.Tile(gid) == nil {
		w.fail(&w.place, "layer %q has tile %d at (%d, %d), which is in no tileset", w.layer.Name, gid.Plain(), w.x, w.y)
		return false
	}
	w.valid = gid
	at, i := chunked.Locate(w.x, w.y)
	if w.chunk == nil || at != w.chunkAt {
		before := w.layer.Cells.grid().Len()
		w.chunk = w.layer.Cells.grid().Grow(at)
		w.chunkAt = at
		w.chunks += w.layer.Cells.grid().Len() - before
		if w.chunks > maxCells/len(w.chunk) {
			w.fail(&w.place, "the layers together are past the limit of %d tiles", maxCells)
			return false
		}
	}
	w.chunk[i] = gid
	return true
}

// cells reads the text of e, which is data or one of its chunks.
func (r *reader) cells(l *Layer, data, e *element, area image.Rectangle) {
	isBase64 := r.choice(data, "encoding", "csv", "base64") == 1
	if r.err != nil {
		return
	}
	w := cellWriter{reader: r, layer: l, area: area, x: area.Min.X, y: area.Min.Y, place: element{file: e.file, line: e.textLine}}
	if isBase64 {
		w.base64(data, e.text)
	} else {
		w.numbers(e.text)
	}
	if w.count < w.want() {
		r.fail(e, "layer %q has %d tiles, but %d x %d needs %d", l.Name, w.count, area.Dx(), area.Dy(), w.want())
	}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }

func isSeparator(c byte) bool { return c == ',' || c == '\n' || c == ' ' || c == '\r' || c == '\t' }

// numbers reads tiles in CSV encoding, or the inside of a JSON array.
func (w *cellWriter) numbers(text []byte) {
	for i := 0; i < len(text); {
		if isSeparator(text[i]) {
			if text[i] == '\n' {
				w.place.line++
			}
			i++
			continue
		}
		// Nearly every tile is plain digits, which are read without allocating.
		start := i
		var v int64
		for ; i < len(text) && text[i]-'0' <= 9 && v <= math.MaxUint32; i++ {
			v = v*10 + int64(text[i]-'0')
		}
		// Anything else, such as "16.0", goes to the general parser.
		if i < len(text) && !isSeparator(text[i]) || v > math.MaxUint32 {
			for i < len(text) && !isSeparator(text[i]) {
				i++
			}
			var err error
			v, err = parseWhole(string(text[start:i]))
			if err != nil || v < 0 || v > math.MaxUint32 {
				w.fail(&w.place, "layer %q has %s where a tile number belongs", w.layer.Name, quote(string(text[start:i])))
				return
			}
		}
		if !w.put(GID(v)) {
			return
		}
	}
}

// decodeBase64 allows white space anywhere, and does not need the padding.
func decodeBase64(text []byte) ([]byte, error) {
	text = bytes.Join(bytes.Fields(text), nil)
	text = bytes.TrimRight(text, "=")
	return base64.RawStdEncoding.AppendDecode(nil, text)
}

func (w *cellWriter) base64(data *element, text []byte) {
	packed, err := decodeBase64(text)
	if err != nil {
		w.fail(&w.place, "layer %q has bad base64 data", w.layer.Name)
		return
	}
	stream, err := w.decompress(data, bytes.NewReader(packed))
	if err == nil {
		err = w.stream(stream)
	}
	if err != nil {
		w.fail(&w.place, "layer %q has damaged %s data: %v", w.layer.Name, data.str("compression", ""), err)
	}
}

// stream reads tiles of four bytes, and stops at the first one too many.
func (w *cellWriter) stream(from io.Reader) error {
	var buffer [4096]byte
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		rest := buffer[:held+n]
		for ; len(rest) >= 4; rest = rest[4:] {
			if !w.put(GID(binary.LittleEndian.Uint32(rest))) {
				return nil
			}
		}
		held = copy(buffer[:], rest) // the start of a tile that the next read completes
		if errors.Is(err, io.EOF) {
			if held > 0 && w.count == w.want() {
				w.put(0) // stray bytes after the last tile: report them as one tile too many
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// decompress returns a reader of a layer's data, by the compression that data names.
func (r *reader) decompress(data *element, packed io.Reader) (io.Reader, error) {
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
			r.zstd, err = zstd.NewReader(nil,
				zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(1<<27))
			if err != nil {
				return nil, err
			}
		}
		return r.zstd, r.zstd.Reset(packed)
	}
	return packed, nil
}

// decompressors are reused, since an infinite map has a stream for each chunk.
type decompressors struct {
	zlib io.ReadCloser
	gzip gzip.Reader
	zstd *zstd.Decoder
}
