package aseprite

import (
	"cmp"
	"image"
	"image/draw"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/internal/filekind"
	"github.com/shoal/shoal/internal/imagefile"
)

// A sprite shows an upright part of one image. So an atlas with rotated frames, or with
// several pages, is packed again as it is read.

// maxPages is the most images that an atlas may have.
const maxPages = 256

// atlas is a sheet in JSON, as it is stored.
type atlas struct {
	Sheet
	pages   []string
	sources []source // of each frame
	// timed says that its frames have times, as Aseprite's do and a packer's do not.
	timed      bool
	animations []animation
}

// source is where a frame is stored: at the corner of its rectangle, on some page.
type source struct {
	page   int
	corner image.Point
	// rotated says that it lies a quarter turn clockwise.
	rotated bool
}

// animation is a list of the names of frames, as in an atlas for PixiJS.
type animation struct {
	name   string
	frames []string
	at     value
	in     document
}

// readAtlas reads a sheet, with any others that it names as its further pages.
func readAtlas(fsys fs.FS, d document) (*atlas, error) {
	a := new(atlas)
	root, err := a.addFile(fsys, d)
	if err != nil {
		return nil, err
	}
	related := root.member("meta").member("related_multi_packs")
	var names []string
	if err := decode(d, related, &names); err != nil {
		return nil, err
	}
	seen := map[string]bool{d.name: true}
	for _, name := range names {
		name = asset.Resolve(d.name, name)
		if seen[name] {
			continue
		}
		seen[name] = true
		data, err := asset.ReadFile(fsys, name)
		if err != nil {
			return nil, d.errorf(related, "a page of the atlas: %w", err)
		}
		if _, err := a.addFile(fsys, newDocument(name, data)); err != nil {
			return nil, err
		}
	}
	if err := d.addTimeline(root.member("meta"), a); err != nil {
		return nil, err
	}
	if err := a.addClips(); err != nil {
		return nil, err
	}
	a.Image = a.pages[0]
	if a.needsRepacking() {
		a.Image = filekind.Join(d.name, filekind.FramesPart)
		a.repack()
		if err := imagefile.CheckSize(a.extent()); err != nil {
			return nil, asset.Errorf(d.name, 0, "with all its frames side by side, %w", err)
		}
	}
	return a, nil
}

func (a *atlas) needsRepacking() bool {
	return len(a.pages) > 1 || slices.ContainsFunc(a.sources, func(s source) bool { return s.rotated })
}

// addFile adds the pages of one file, and returns its root. An atlas for Phaser lists several.
func (a *atlas) addFile(fsys fs.FS, d document) (value, error) {
	root, err := d.root()
	if err != nil {
		return root, err
	}
	textures := root.member("textures").children()
	if len(textures) == 0 {
		err = a.addPage(fsys, d, root.member("frames"), root.member("meta"))
	}
	for i := 0; i < len(textures) && err == nil; i++ {
		err = a.addPage(fsys, d, textures[i].member("frames"), textures[i])
	}
	if err != nil {
		return root, err
	}
	for _, v := range root.member("animations").children() {
		listed := animation{name: v.key, at: v, in: d}
		if decode(d, v, &listed.frames) == nil && len(listed.frames) > 0 { // other tools keep other things there
			a.animations = append(a.animations, listed)
		}
	}
	return root, nil
}

// addPage adds a list of frames, whose image and size are members of about.
func (a *atlas) addPage(fsys fs.FS, d document, list, about value) error {
	if len(a.pages) == maxPages {
		return d.errorf(list, "the atlas has more than %d pages", maxPages)
	}
	frames, err := d.frames(list, about.member("size"))
	if err != nil {
		return err
	}
	if count := len(a.Frames) + len(frames); count > MaxFrames {
		return d.errorf(list, "the sheet has %d frames; the limit is %d", count, MaxFrames)
	}
	for _, f := range frames {
		a.Frames = append(a.Frames, f.Frame)
		a.sources = append(a.sources, source{page: len(a.pages), corner: f.Src.Min, rotated: f.rotated})
		a.timed = a.timed || f.timed
	}
	page, err := d.findImage(fsys, about.member("image"), &a.Sheet)
	a.pages = append(a.pages, page)
	return err
}

// addClips names the frames of a packer's atlas, and the runs of them.
func (a *atlas) addClips() error {
	if a.timed {
		return nil
	}

	// The first to ask for a name has it: tags, listed animations, single frames, and then runs.
	taken := map[string]bool{"": true}
	for _, t := range a.Tags {
		taken[t.Name] = true
	}
	add := func(name string, frames ...int) {
		if !taken[name] {
			taken[name] = true
			a.Clips = append(a.Clips, Clip{Name: name, Frames: frames})
		}
	}
	indexes := map[string]int{}
	for i, f := range a.Frames {
		indexes[f.Name] = i
	}
	for _, listed := range a.animations {
		var frames []int
		for _, name := range listed.frames {
			i, found := indexes[name]
			if !found {
				return listed.in.errorf(listed.at, "animation %q shows the frame %q, which is not in the atlas", listed.name, name)
			}
			frames = append(frames, i)
		}
		add(listed.name, frames...)
	}
	for i, f := range a.Frames {
		add(f.Name, i)
		add(withoutExtension(f.Name), i)
	}
	for _, run := range numberedRuns(a.Frames) {
		add(run.Name, run.Frames...)
	}
	return nil
}

func withoutExtension(name string) string {
	if filekind.Of(name).Kind == filekind.Image {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// numberedRuns gathers frames such as "walk_1.png" and "walk_2.png" into a clip "walk".
func numberedRuns(frames []Frame) (runs []Clip) {
	numbers := make([]int, len(frames))
	places := map[string]int{}
	for i, f := range frames {
		name := withoutExtension(f.Name)
		stem := strings.TrimRight(name, "0123456789")
		number, err := strconv.Atoi(name[len(stem):])
		if err != nil {
			continue
		}
		numbers[i] = number
		stem = strings.TrimRight(stem, " _-./")
		if _, known := places[stem]; !known {
			places[stem] = len(runs)
			runs = append(runs, Clip{Name: stem})
		}
		run := &runs[places[stem]]
		run.Frames = append(run.Frames, i)
	}
	for _, run := range runs {
		slices.SortStableFunc(run.Frames, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	return runs
}

// repack moves the frames onto shelves, from the tallest down. Those that share a place
// go on sharing one.
func (a *atlas) repack() {
	type stored struct {
		source
		size image.Point
	}

	// List the distinct pictures, and choose a width that makes the whole about square.
	places := map[stored]image.Point{}
	var distinct []stored
	var area, width int
	for i, s := range a.sources {
		key := stored{s, a.Frames[i].Src.Size()}
		if _, known := places[key]; !known {
			places[key] = image.Point{}
			distinct = append(distinct, key)
			area += (key.size.X + gap) * (key.size.Y + gap)
			width = max(width, key.size.X)
		}
	}
	width = max(width, int(math.Sqrt(float64(area))))

	// Fill the shelves, and then move each frame to the place of its picture.
	slices.SortStableFunc(distinct, func(a, b stored) int { return b.size.Y - a.size.Y })

	var next image.Point
	var bottom int
	for _, key := range distinct {
		if next.X+key.size.X > width {
			next = image.Pt(0, bottom+gap)
		}
		places[key] = next
		next.X += key.size.X + gap
		bottom = max(bottom, next.Y+key.size.Y)
	}
	for i, s := range a.sources {
		src := &a.Frames[i].Src
		*src = src.Sub(src.Min).Add(places[stored{s, src.Size()}])
	}
}

// paint copies each frame from its page to where repack has put it.
func (a *atlas) paint(fsys fs.FS, name string) (image.Image, error) {
	all := image.NewRGBA(image.Rectangle{Max: a.extent()})
	painted := map[image.Rectangle]bool{}
	var page image.Image
	for i, s := range a.sources {
		if i == 0 || s.page != a.sources[i-1].page {
			var err error
			page, err = asset.ReadImage(fsys, a.pages[s.page])
			if err != nil {
				return nil, err
			}
		}
		to := a.Frames[i].Src
		if painted[to] {
			continue
		}
		painted[to] = true
		from := storedRect(to.Sub(to.Min).Add(s.corner), s.rotated)
		if !from.In(page.Bounds()) {
			return nil, asset.Errorf(name, 0, "frame %q is not within %s, which is %d x %d",
				a.Frames[i].Name, a.pages[s.page], page.Bounds().Dx(), page.Bounds().Dy())
		}
		if s.rotated {
			turnBack(all, to, page, from)
		} else {
			draw.Draw(all, to, page, from.Min, draw.Src)
		}
	}
	return all, nil
}

// storedRect returns what a frame covers of its page. A file gives the size of the upright frame.
func storedRect(r image.Rectangle, rotated bool) image.Rectangle {
	if rotated {
		r.Max = r.Min.Add(image.Pt(r.Dy(), r.Dx()))
	}
	return r
}

// turnBack copies a part of src a quarter turn anticlockwise.
func turnBack(dst *image.RGBA, to image.Rectangle, src image.Image, from image.Rectangle) {
	turned := image.NewRGBA(from)
	draw.Draw(turned, from, src, from.Min, draw.Src)
	for y := range to.Dy() {
		for x := range to.Dx() {
			dst.SetRGBA(to.Min.X+x, to.Min.Y+y, turned.RGBAAt(from.Max.X-1-y, from.Min.Y+x))
		}
	}
}
