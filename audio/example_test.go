package audio_test

import (
	"fmt"
	"slices"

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
