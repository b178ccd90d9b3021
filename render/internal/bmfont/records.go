package bmfont

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// record is a line of the text form, or an element of the XML form.
type record struct {
	kind   string
	fields []field
	err    error // the first fault that a getter has met
}

type field struct{ name, value string }

func (r *record) text(name string) (string, bool) {
	for _, f := range r.fields {
		if strings.EqualFold(f.name, name) {
			return f.value, true
		}
	}
	return "", false
}

// number returns a field within ±limit, or 0 if it is missing. Some tools write fractions.
func (r *record) number(name string, limit float64) int {
	text, ok := r.text(name)
	if !ok {
		return 0
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(math.Abs(n) <= limit) {
		r.err = cmp.Or(r.err, fmt.Errorf("%s of %q is %.40q, not a number within ±%.0f", name, r.kind, text, limit))
		return 0
	}
	return int(math.Round(n))
}

func (r *record) length(name string) int { return r.number(name, maxLength) }
func (r *record) rune(name string) rune  { return rune(r.number(name, unicode.MaxRune)) }

func (r *record) need(names ...string) {
	for _, name := range names {
		if _, ok := r.text(name); !ok {
			r.err = cmp.Or(r.err, fmt.Errorf("%q has no %s", r.kind, name))
		}
	}
}

// add takes in a record, and passes over one of a kind that it does not know.
func (b *builder) add(r *record) error {
	switch r.kind {
	case "info":
		b.Size = r.length("size")
		b.outline = r.length("outline")
	case "common":
		r.need("lineHeight")
		b.LineHeight = r.length("lineHeight")
		b.Base = r.length("base")
		b.Packed = r.length("packed") != 0
		b.alphaContent = r.length("alphaChnl")
	case "page":
		r.need("file")
		file, _ := r.text("file")
		err := b.addPage(r.length("id"), file)
		return cmp.Or(r.err, err)
	case "chars":
		b.promised = r.number("count", math.MaxInt32)
	case "char":
		r.need("id", "x", "y", "width", "height", "xadvance")
		corner := image.Pt(r.length("x"), r.length("y"))
		size := image.Pt(r.length("width"), r.length("height"))
		b.addChar(r.rune("id"), Char{
			Page:    r.length("page"),
			Channel: r.length("chnl"),
			Src:     image.Rectangle{Min: corner, Max: corner.Add(size)},
			Offset:  image.Pt(r.length("xoffset"), r.length("yoffset")),
			Advance: r.length("xadvance"),
		})
	case "kerning":
		r.need("first", "second", "amount")
		b.Kerning[[2]rune{r.rune("first"), r.rune("second")}] = r.length("amount")
	case "distanceField":
		return errors.New("its pages are distance fields: export plain bitmaps, or use the TTF")
	}
	return r.err
}

// readText reads lines such as `page id=0 file="a b.png"`. It returns the line of its error.
func (b *builder) readText(text string) (int, error) {
	var r record
	number := 0
	for line := range strings.Lines(text) {
		number++
		r.fields = r.fields[:0]
		r.kind, line = cutWord(line)
		for line != "" {
			var f field
			f, line = cutField(line)
			r.fields = append(r.fields, f)
		}
		if err := b.add(&r); err != nil {
			return number, err
		}
	}
	return 0, nil
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], text[end:]
}

// cutField takes name=value from the front of a line. Tools do not escape quotes, as in
// letter=""", so what follows a closing quote is dropped.
func cutField(line string) (f field, rest string) {
	name, value, _ := strings.Cut(line, "=")
	f.name = strings.TrimSpace(name)
	value, quoted := strings.CutPrefix(strings.TrimSpace(value), `"`)
	if !quoted {
		f.value, rest = cutWord(value)
		return f, rest
	}
	f.value, rest, _ = strings.Cut(value, `"`)
	return f, strings.TrimLeft(rest, `"`)
}

// readXML reads each element as a record. It returns the line of its error.
func (b *builder) readXML(text []byte) (int, error) {
	d := xml.NewDecoder(bytes.NewReader(text))
	d.Strict = false // for letter="&"
	// The text is UTF-8 by now, whatever it declares.
	d.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var r record
	for {
		token, err := d.Token()
		line, _ := d.InputPos()
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return line, fmt.Errorf("the XML is damaged or cut short: %s", syntax.Msg)
		}
		if err != nil {
			return line, err
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		r.kind = element.Name.Local
		r.fields = r.fields[:0]
		for _, a := range element.Attr {
			r.fields = append(r.fields, field{a.Name.Local, a.Value})
		}
		if err := b.add(&r); err != nil {
			return line, err
		}
	}
}
