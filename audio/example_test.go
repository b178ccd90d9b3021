package audio_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/shoal/shoal/asset"
	"github.com/shoal/shoal/audio"
)

func ExampleMixer_Render() {
	hum := audio.NewSound(48_000, slices.Repeat([]float32{0.5}, 4800))
	mixer := audio.NewMixer(audio.MixerOptions{})
	mixer.SetBusVolume(audio.Effects, 0.5, 0)
	mixer.Play(hum, audio.PlayOptions{Pan: -1})

	out := make([]float32, 2*100) // left and right in turn
	mixer.Render(out)
	fmt.Println(out[100], out[101])
	// Output: 0.25 0
}

func ExampleNewGenerated() {
	hiss := audio.NewGenerated(48000, func() audio.Generator {
		noise := rand.New(rand.NewPCG(1, 2)) // its own, and not the world's
		return func(dst [][2]float32) int {
			for i := range dst {
				dst[i] = [2]float32{noise.Float32() - 0.5, noise.Float32() - 0.5}
			}
			return len(dst)
		}
	})
	store := asset.NewStore(nil)
	id := audio.Sounds(store).Declare("hiss", hiss) // for a Play or a Loop
	fmt.Println(store.Name(id))
	// Output: hiss
}
