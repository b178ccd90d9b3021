package script

import (
	"fmt"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/noise"
	"github.com/shoal/shoal/script/internal/bind"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// octaveCost is what a layer of noise takes from the budget.
const octaveCost = 20

type noiseOptions struct {
	// It chooses the pattern.
	Seed int64
	// About the distance from a peak to the next trough.
	Size float64 `default:"1"`
	// How many layers are summed, each twice as fine as the last.
	Octaves int `default:"1"`
	// How strong each layer is beside the last.
	Gain float64 `default:"0.5"`
}

func (p *program) noiseAPI() []bind.Func {
	return []bind.Func{
		def("shoal.noise(x: number, y?: number, z?: number): number", bind.Always,
			"Returns a smooth random value from -1 to 1, which is always the same at one point. It changes over about 1 unit.",
			func(l *vm.VM) int { return sampleNoise(l, noise.Field{}) }),
		def("shoal.new_noise(options?): fun(x: number, y?: number, z?: number): number", bind.Always,
			"Returns a function like shoal.noise, with a pattern of its own.", p.newNoise),
	}
}

// newNoise returns a function whose upvalues are the options, so that it is saved with them.
func (p *program) newNoise(o noiseOptions) (vm.Value, error) {
	if o.Octaves < 0 || o.Octaves > noise.MaxOctaves {
		return vm.Nil, fmt.Errorf("there are %d octaves, but there can be from 1 to %d", o.Octaves, noise.MaxOctaves)
	}
	high := vm.Number(float64(int32(o.Seed >> 32)))
	low := vm.Number(float64(int32(o.Seed)))
	return p.VM.NewFunction(p.ownNoise, high, low, vm.Number(o.Size), vm.Int(o.Octaves), vm.Number(o.Gain)), nil
}

// sampleOwnNoise is the function that newNoise returns.
func sampleOwnNoise(l *vm.VM) int {
	self := l.Self()
	whole := func(i int) uint64 { return uint64(uint32(geom.Int32(l.Upvalue(self, i).Float()))) }
	return sampleNoise(l, noise.Field{
		Seed:    whole(0)<<32 | whole(1),
		Size:    l.Upvalue(self, 2).Float(),
		Octaves: int(min(whole(3), noise.MaxOctaves)),
		Gain:    l.Upvalue(self, 4).Float(),
	})
}

func sampleNoise(l *vm.VM, f noise.Field) int {
	l.Charge(octaveCost * max(f.Octaves, 1))
	switch {
	case l.Arg(3) != vm.Nil:
		return l.Return(vm.Number(f.At3(l.NumberArg(1), l.NumberArg(2), l.NumberArg(3))))
	case l.Arg(2) != vm.Nil:
		return l.Return(vm.Number(f.At(l.NumberArg(1), l.NumberArg(2))))
	}
	return l.Return(vm.Number(f.At1(l.NumberArg(1))))
}
