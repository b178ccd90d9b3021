package main

import "github.com/shoal/shoal/demos/internal/studio"

type tone = studio.Tone

func sounds() map[string][]byte {
	var s studio.Sound
	bell := tone{Wave: studio.Triangle, Seconds: 0.2, Volume: 0.28, Decay: 3}
	horn := tone{Wave: studio.Brass, Seconds: 0.1, Volume: 0.3, Decay: 1.2}
	knock := tone{Wave: studio.Sine, Hz: 420, To: 260, Seconds: 0.07, Volume: 0.4, Decay: 3}
	files := map[string][]byte{}
	for name, sound := range map[string]studio.Sound{
		"jump":   s.Add(0, tone{Wave: studio.Sine, Hz: 220, To: 560, Seconds: 0.13, Volume: 0.25}),
		"throw":  s.Add(0, tone{Wave: studio.Noise, Hz: 700, To: 3000, Seconds: 0.14, Volume: 0.2, Attack: 0.05}),
		"knock":  s.Add(0, knock, tone{Wave: studio.Noise, Hz: 2200, Seconds: 0.03, Volume: 0.2, Decay: 3}),
		"bonk":   s.Add(0, knock, tone{Wave: studio.Square, Hz: 620, To: 140, Seconds: 0.22, Volume: 0.28, Decay: 2}),
		"splash": s.Add(0, tone{Wave: studio.Noise, Hz: 3600, To: 500, Seconds: 0.5, Volume: 0.35, Attack: 0.02, Decay: 2}),
		"point":  s.Tune(bell, 0.04, "A5 D6"),
		"go":     s.Tune(horn, 0.09, "F4 A4 C5 F5 - -"),
		"cheer":  s.Tune(horn, 0.11, "C5 C5 D5 C5 F5 - A5 - - -").Tune(bell, 0.11, "F3 - A3 - C4 - F4 - - -"),
		"polka":  polka(),
	} {
		files["sounds/"+name+".wav"] = sound.WAV()
	}
	return files
}

func polka() studio.Sound {
	const step = 0.15
	reed := tone{Wave: studio.Brass, Seconds: 0.05, Volume: 0.17, Decay: 1.6}
	chord := tone{Wave: studio.Square, Seconds: 0.02, Volume: 0.06, Decay: 3}
	tuba := tone{Wave: studio.Triangle, Seconds: 0.02, Volume: 0.34, Decay: 2}
	return studio.Sound{}.
		Tune(reed, step, `A4 C5 F5 . E5 F5 C5 . | D5 C5 A#4 A4 G4 - . . | G4 A#4 E5 . D5 E5 C5 . | D5 C5 G4 G#4 A4 - . . |
			A4 C5 F5 . G5 A5 F5 . | G5 F5 D5 A#4 D5 - F5 . | C5 A5 F5 C5 A#4 G5 E5 C5 | F5 . C5 . F4 - . .`).
		Tune(chord, step, `. A3 . C4 . A3 . C4 | . A#3 . E4 . A#3 . E4 | . A#3 . E4 . A#3 . E4 | . A3 . C4 . A3 . C4 |
			. A3 . C4 . A3 . C4 | . A#3 . D4 . A#3 . D4 | . A3 . C4 . A#3 . E4 | . A3 . C4 . A3 . .`).
		Tune(tuba, 2*step, "F2 C3 F2 C3 | G2 C3 G2 C3 | G2 C3 E2 C3 | F2 C3 F2 C3 | F2 C3 F2 A2 | A#2 F2 A#2 B2 | C3 A2 C3 E2 | F2 C3 F2 .").
		Looped(64 * step)
}
