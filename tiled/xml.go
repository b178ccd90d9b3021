package tiled

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// parseXML reads a file into a tree. It returns nil after reporting a fault.
func (r *reader) parseXML(file string, data []byte) *element {
	d := xml.NewDecoder(io.MultiReader(bytes.NewReader(data), unexpectedEnd{}))
	d.CharsetReader = charsetReader
	var open []*element // the stack of elements that have not yet closed
	for {
		line, _ := d.InputPos()
		token, err := d.Token()
		if err != nil {
			line, _ = d.InputPos()
			r.fail(&element{file: file, line: line}, "%s", xmlFault(err, open))
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, file: file, line: line}
			for _, a := range token.Attr {
				e.attrs = append(e.attrs, attribute{a.Name.Local, a.Value, line})
			}
			e.textLine, _ = d.InputPos()
			open = append(open, e)
			if len(open) > maxDepth {
				r.fail(e, "elements are nested more than %d deep", maxDepth)
				return nil
			}
		case xml.CharData:
			if len(open) > 0 {
				e := open[len(open)-1]
				e.text = append(e.text, token...)
			}
		case xml.EndElement:
			e := open[len(open)-1]
			open = open[:len(open)-1]
			if len(open) == 0 {
				return e
			}
			open[len(open)-1].addChild(e)
		}
	}
}

// addChild adds a child. A <tile> of layer data becomes a number in the text, as
// in CSV: an element for each cell would take fifty times the memory.
func (e *element) addChild(child *element) {
	if child.name != "tile" || e.name != "data" && e.name != "chunk" {
		e.children = append(e.children, child)
		return
	}
	e.text = append(e.text, child.str("gid", "0")...)
	e.text = append(e.text, ',')
}

// unexpectedEnd follows a file's text. Parsing stops when the root closes, so a read
// that gets here has found a file cut short. At a plain io.EOF, package xml would
// report that as any other syntax error.
type unexpectedEnd struct{}

func (unexpectedEnd) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func xmlFault(err error, open []*element) string {
	message := strings.TrimPrefix(err.Error(), "xml: ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		message = syntax.Msg
	}
	switch {
	case !errors.Is(err, io.ErrUnexpectedEOF):
		return "bad XML: " + strings.Join(strings.Fields(message), " ")
	case len(open) == 0:
		return "the file ends early"
	}
	return "the file ends early, inside <" + open[len(open)-1].name + ">"
}

func charsetReader(label string, input io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf-16") {
		return input, nil // decoded when the file was read, by its byte order mark
	}
	return decodeCharset(label, input)
}
