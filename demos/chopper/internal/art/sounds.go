package main

import (
	"strings"

	"github.com/shoal/shoal/demos/internal/studio"
)

func sounds() map[string]studio.Sound {
	mix := func(tones ...studio.Tone) studio.Sound { return studio.Sound{}.Add(0, tones...) }
	horn := studio.Tone{Wave: studio.Brass, Volume: 0.3, Seconds: 0.08, Attack: 0.015, Decay: 0.6}
	bell := studio.Tone{Wave: studio.Triangle, Volume: 0.45, Seconds: 0.15, Decay: 2}
	return map[string]studio.Sound{
		"gun":    mix(noise(5000, 900, 0.09, 0.5), thump(260, 0.07, 0.4)),
		"cannon": mix(noise(1800, 200, 0.35, 0.7), thump(150, 0.25, 0.7)),
		"rocket": mix(studio.Tone{Wave: studio.Noise, Hz: 1200, To: 6000, Seconds: 0.5, Volume: 0.5, Attack: 0.06, Decay: 1.5}, thump(120, 0.15, 0.5)),
		"boom":   mix(noise(1500, 60, 1.1, 1.1), noise(6000, 500, 0.3, 0.4), thump(100, 0.6, 0.9)),
		"hit":    mix(noise(7000, 2500, 0.08, 0.4), studio.Tone{Wave: studio.Square, Hz: 430, To: 170, Seconds: 0.18, Volume: 0.35, Decay: 3}),
		"repair": studio.Sound{}.Tune(bell, 0.06, "D5 F#5 A5 D6"),
		"won":    studio.Sound{}.Tune(horn, 0.11, "A4 D5 F#5 A5 - F#5 A5 - - - - -").Tune(horn, 0.11, "D4 F#4 A4 D5 - A4 D5 - - - - -"),
		"lost":   studio.Sound{}.Tune(horn, 0.2, "A4 G4 F4 E4 D4 - -").Tune(horn, 0.2, "D3 - Bb2 A2 D3 - -"),
		"rotor":  rotor(),
		"music":  music(),
	}
}

func noise(from, to, seconds, volume float64) studio.Tone {
	return studio.Tone{Wave: studio.Noise, Hz: from, To: to, Seconds: seconds, Volume: volume, Decay: 2.5}
}

func thump(hz, seconds, volume float64) studio.Tone {
	return studio.Tone{Wave: studio.Sine, Hz: hz, To: hz / 3, Seconds: seconds, Volume: volume, Decay: 2}
}

func rotor() studio.Sound {
	const beats, beat = 4, 0.08
	var s studio.Sound
	for i := range beats {
		s = s.Add(float64(i)*beat, noise(900+70*float64(i%2), 300, 0.13, 0.5), thump(115, 0.08, 0.5))
	}
	return s.Looped(beats * beat)
}

// music is eight bars in D minor.
func music() studio.Sound {
	const eighth, eighths = 0.2, 64
	lead := studio.Tone{Wave: studio.Brass, Volume: 0.17, Seconds: 0.05, Attack: 0.02, Decay: 0.6}
	s := studio.Sound{}.Tune(lead, eighth, `
		D4 - . A4 - . G4 A4 | F4 - - D4 F4 G4 A4 - | Bb4 - . F4 - . Bb4 C5 | G4 - - - E4 - C4 . |
		D4 - . A4 - . C5 D5 | F5 - E5 D5 - C5 A4 - | Bb4 - D5 - C5 - G4 Bb4 | A4 - - - C#5 - E5 .`).Echo(1.5*eighth, 0.3)
	var bass, pad strings.Builder
	for _, chord := range [][2]string{{"D", "F4"}, {"D", "A3"}, {"Bb", "D4"}, {"C", "E4"}, {"D", "F4"}, {"F", "C4"}, {"G", "D4"}, {"A", "E4"}} {
		bass.WriteString(strings.ReplaceAll("x2 x2 x3 x2 x2 x3 x2 x3 ", "x", chord[0]))
		pad.WriteString(chord[1] + " - - - - - - - ")
	}
	s = s.Tune(studio.Tone{Wave: studio.Square, Volume: 0.2, Decay: 1.5}, eighth, bass.String())
	s = s.Tune(studio.Tone{Wave: studio.Triangle, Volume: 0.12, Attack: 0.3, Seconds: 0.3, Decay: 0.5}, eighth, pad.String())
	drums := []studio.Tone{thump(150, 0.14, 0.45), noise(7500, 7500, 0.04, 0.1), noise(5000, 2500, 0.15, 0.3), noise(7500, 7500, 0.06, 0.1)}
	for i := range eighths {
		s = s.Add(float64(i)*eighth, drums[i%len(drums)])
	}
	return s.Looped(eighths * eighth)
}
