package tiled

import "iter"

// maxDepth bounds the nesting of a file, and so the recursion that reads it.
const maxDepth = 200

// element is a node of a file in the shape of TMX. JSON is translated into the
// same tree, so that one reader gives both forms their meaning.
type element struct {
	name     string
	file     string
	line     int
	attrs    []attribute
	children []*element
	// text is the character data, which begins on textLine.
	text     []byte
	textLine int
}

type attribute struct {
	name, value string
	line        int
}

func (e *element) attr(name string) (attribute, bool) {
	for _, a := range e.attrs {
		if a.name == name {
			return a, true
		}
	}
	return attribute{}, false
}

func (e *element) has(name string) bool {
	_, ok := e.attr(name)
	return ok
}

func (e *element) str(name, fallback string) string {
	if a, ok := e.attr(name); ok {
		return a.value
	}
	return fallback
}

// at returns the place of an attribute, for an error.
func (e *element) at(name string) *element {
	if a, ok := e.attr(name); ok {
		return &element{file: e.file, line: a.line}
	}
	return e
}

// class returns the class, which Tiled has called both "type" and "class".
func (e *element) class() string {
	if class := e.str("class", ""); class != "" {
		return class
	}
	return e.str("type", "")
}

func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, c := range e.children {
			if c.name == name && !yield(c) {
				return
			}
		}
	}
}

func (e *element) child(name string) *element {
	for c := range e.all(name) {
		return c
	}
	return nil
}
