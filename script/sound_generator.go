package script

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

type generatorOptions struct {
	bind.ByName
	Rate int `default:"48000"` // The samples in a second.

	filled bool `default:"filled"`
}

// generator is a sound that a script makes. It outlasts a reload, so that the sound plays on.
type generator struct {
	stream  *audio.Stream
	rate    int
	samples [][2]float32 // scratch
}

func (p *program) generatorAPI() []bind.Func {
	return []bind.Func{
		def("shoal.sound.generate(name, options?, sample: (fun(t: number): number?, number?))", bind.Loading,
			"Declares a sound that is made as it plays. The function gets the seconds since the sound began, and returns a\n"+
				"sample from -1 to 1, or a left and a right one, or nil to end it. It runs in frames, so it cannot change the world.", p.declareGenerator),
	}
}

func (p *program) declareGenerator(name string, o generatorOptions, sample bind.LuaFunction) error {
	if !o.filled {
		o = ecs.WithDefaults(o)
	}
	store := p.files.store
	generators := asset.CacheOf(store, func(fs.FS, string) (*generator, error) { return nil, errors.ErrUnsupported })
	_, declared := p.declared[name]
	file, _ := store.Source(asset.IDOf(name))
	switch {
	case name == "" || declared || file != "":
		return fmt.Errorf("the name %q is empty, or that of another asset", name)
	case o.Rate < 1000 || o.Rate > 384_000:
		return fmt.Errorf("the rate is %d, and must be from 1000 to 384000", o.Rate)
	}
	g, err := generators.Load(name)
	if err != nil || g.rate != o.Rate {
		g = &generator{stream: audio.NewStream(o.Rate), rate: o.Rate}
		generators.Declare(name, g)
		audio.Sounds(store).Declare(name, g.stream.Sound())
	}
	p.declared[name] = assetDeclaration{place: p.here(), made: true, drawn: true}
	p.assets[name] = store.ID(name)
	p.systems = append(p.systems, systemDeclaration{
		place: p.here(), name: "sound " + name, phase: framePhase, after: []string{audio.Mix},
		run: p.Hold("sound "+name, sample.Value), generator: g,
	})
	return nil
}

// generate calls a sound's function for each sample that its stream wants.
func (p *program) generate(d *systemDeclaration) {
	g := d.generator
	sample := d.run.Value()
	count, written := g.stream.Wanted()
	l := p.VM
	g.samples = g.samples[:0]
	for i := range count {
		l.Push(sample)
		l.CallTop(l.Return(vm.Number(float64(written+i)/float64(g.rate))), 2)
		right := l.Pop()
		left := l.Pop()
		if left == vm.Nil {
			break
		}
		if right == vm.Nil {
			right = left
		}
		if !left.IsNumber() || !right.IsNumber() {
			l.Raise("%s:%d: the function of a sound must return one or two numbers, or nil", d.file, d.line)
		}
		g.samples = append(g.samples, [2]float32{float32(left.Float()), float32(right.Float())})
	}
	g.stream.Write(g.samples)
	if len(g.samples) < count {
		g.stream.End()
	}
}
