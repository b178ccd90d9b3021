package aseprite

import (
	"regexp"
	"slices"
	"strconv"
)

// numbering is how the names of frames that differ only in a number are made.
type numbering struct {
	prefix, suffix string
	numbers        map[string]int // by name
}

// numberingOf reports false if the frames are named in some other way.
func numberingOf(frames []Frame) (numbering, bool) {
	lastNumber := regexp.MustCompile(`^(.*?)(\d{1,9})(\D*)$`) // prefix, number, suffix
	n := numbering{numbers: map[string]int{}}
	for i, f := range frames {
		m := lastNumber.FindStringSubmatch(f.Name)
		if m == nil || i > 0 && (m[1] != n.prefix || m[3] != n.suffix) {
			return n, false
		}
		n.prefix = m[1]
		n.suffix = m[3]
		n.numbers[f.Name], _ = strconv.Atoi(m[2]) // nine digits fit
	}
	return n, true
}

// sortNumbered orders numbered frames by their numbers. Formatters that sort keys would
// otherwise put frame 10 before frame 2.
func sortNumbered(frames []storedFrame) {
	plain := make([]Frame, len(frames))
	for i, f := range frames {
		plain[i] = f.Frame
	}
	if n, ok := numberingOf(plain); ok {
		slices.SortStableFunc(frames, func(a, b storedFrame) int { return n.numbers[a.Name] - n.numbers[b.Name] })
	}
}

// restoreEmpty puts back the frames that "Ignore Empty" has left out. Tags still count
// them, and so do the names that Aseprite gives by default, such as "hero 3.aseprite".
// Their time is lost, so each takes that of the frame before it.
func restoreEmpty(frames []Frame, tags []Tag) []Frame {
	n, ok := numberingOf(frames)
	// With a "#", the numbers count within one tag.
	if !ok || !regexp.MustCompile(`^[^#]* \.(?i:aseprite|ase|png|gif)$`).MatchString(n.prefix+n.suffix) {
		return frames
	}
	first := n.numbers[frames[0].Name]
	last := n.numbers[frames[len(frames)-1].Name]
	lastTagged := -1
	for _, t := range tags {
		if t.From > last {
			return frames // only some frames were exported, rather than that a whole tag is empty
		}
		lastTagged = max(lastTagged, t.To)
	}
	gapless := last-first+1 == len(frames)
	if gapless && lastTagged < len(frames) || max(last, lastTagged) >= MaxFrames {
		return frames
	}

	// Put each frame at the index that its name gives, with empty ones between.
	base := 0
	if first > 0 && last == lastTagged+1 { // the names count from 1
		base = 1
	}

	var all []Frame
	fillTo := func(length int, like Frame) {
		for len(all) < length {
			all = append(all, Frame{Name: n.prefix + strconv.Itoa(base+len(all)) + n.suffix, Size: like.Size, Duration: like.Duration})
		}
	}
	for i, f := range frames {
		index := n.numbers[f.Name] - base
		if index < len(all) {
			return frames // they are not in the order of a timeline
		}
		fillTo(index, frames[max(i-1, 0)])
		all = append(all, f)
	}
	fillTo(lastTagged+1, frames[len(frames)-1])
	return all
}
