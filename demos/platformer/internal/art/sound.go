package main

import "github.com/shoal/shoal/demos/internal/studio"

type tone = studio.Tone

func sounds() map[string][]byte {
	var s studio.Sound
	bell := tone{Wave: studio.Triangle, Seconds: 0.25, Volume: 0.3, Decay: 3}
	horn := tone{Wave: studio.Brass, Seconds: 0.1, Volume: 0.3, Decay: 1.2}
	thud := tone{Wave: studio.Noise, Hz: 900, To: 200, Seconds: 0.1, Volume: 0.3, Decay: 2}
	files := map[string][]byte{}
	for name, sound := range map[string]studio.Sound{
		"jump":   s.Add(0, tone{Wave: studio.Triangle, Hz: 280, To: 700, Seconds: 0.15, Volume: 0.35}),
		"land":   s.Add(0, thud),
		"coin":   s.Tune(bell, 0.05, "B5 E6"),
		"chime":  s.Tune(bell, 0.07, "G5 B5 D6 G6"),
		"stomp":  s.Add(0, thud, tone{Wave: studio.Square, Hz: 440, To: 110, Seconds: 0.14, Volume: 0.3}),
		"hurt":   s.Add(0, thud, tone{Wave: studio.Brass, Hz: 520, To: 130, Seconds: 0.3, Volume: 0.4}),
		"spring": s.Add(0, tone{Wave: func(c float64) float64 { return studio.Sine(c + studio.Sine(c/14)) }, Hz: 150, To: 760, Seconds: 0.35, Volume: 0.45}),
		"door":   s.Add(0, thud).Tune(bell, 0.09, ". D5 A5"),
		"win":    s.Tune(horn, 0.12, "G4 B4 D5 G5 - D5 G5 B5 - - - -").Tune(bell, 0.12, "G3 - - B3 - - D4 G4 - - - -"),
		"lose":   s.Tune(horn, 0.2, "E4 D4 C4 B3 - -"),
		"hills":  hillsTune(),
		"cliffs": cliffsTune(),
	} {
		files["sounds/"+name+".wav"] = sound.WAV()
	}
	return files
}

func hillsTune() studio.Sound {
	const step = 0.165
	flute := tone{Wave: studio.Triangle, Seconds: 0.1, Volume: 0.26, Attack: 0.02, Decay: 1.3}
	harp := tone{Wave: studio.Brass, Seconds: 0.15, Volume: 0.1, Decay: 4}
	bass := tone{Wave: studio.Triangle, Seconds: 0.05, Volume: 0.3, Decay: 1.5}
	s := studio.Sound{}.
		Tune(flute, step, `B4 - D5 G5 - D5 E5 D5 | B4 - G4 - A4 B4 - . | C5 - E5 G5 - E5 A5 G5 | F#5 - D5 - A4 - - . |
			B4 - D5 G5 - A5 B5 G5 | E5 - G5 - B4 - - . | C5 E5 A5 - F#5 - D5 F#5 | G5 - - - . . D5 C5`).
		Tune(harp, step, `. G4 B3 D4 . G4 B3 D4 | . G4 B3 E4 . G4 B3 E4 | . G4 C4 E4 . G4 C4 E4 | . F#4 A3 D4 . F#4 A3 D4 |
			. G4 B3 D4 . G4 B3 D4 | . G4 B3 E4 . G4 B3 E4 | . A4 C4 E4 . F#4 A3 D4 | . G4 B3 D4 . G4 B3 D4`).
		Echo(2*step, 0.22).
		Tune(bass, 2*step, "G2 . D3 G2 | E2 . B2 E2 | C3 . G2 C3 | D3 . A2 D3 | G2 . D3 G2 | E2 . B2 E2 | A2 . D3 . | G2 D3 G2 .")
	for beat := 1; beat < 32; beat += 2 {
		s = s.Add(float64(beat)*2*step, tone{Wave: studio.Noise, Hz: 6000, Seconds: 0.06, Volume: 0.08, Decay: 3})
	}
	return s.Looped(64 * step)
}

func cliffsTune() studio.Sound {
	const step = 0.21
	bell := tone{Wave: studio.Sine, Seconds: 0.6, Volume: 0.24, Decay: 3}
	harp := tone{Wave: studio.Triangle, Seconds: 0.3, Volume: 0.12, Decay: 3}
	drone := tone{Wave: studio.Triangle, Seconds: 0.3, Volume: 0.26, Attack: 0.1}
	return studio.Sound{}.
		Tune(bell, step, `B5 - - G5 F#5 E5 | G5 - - E5 - . | D5 - G5 B5 - A5 | F#5 - - - . . |
			B5 - - E6 D6 B5 | C6 - - G5 - . | A5 - E5 C5 - E5 | D#5 - F#5 B4 - .`).
		Tune(harp, step, `E3 B3 E4 G4 E4 B3 | C3 G3 C4 E4 C4 G3 | G3 B3 D4 G4 D4 B3 | D3 A3 D4 F#4 D4 A3 |
			E3 B3 E4 G4 E4 B3 | C3 G3 C4 E4 C4 G3 | A3 C4 E4 A4 E4 C4 | F#3 B3 D#4 F#4 D#4 B3`).
		Echo(1.5*step, 0.3).
		Tune(drone, 6*step, "E2 C2 G2 D2 E2 C2 A2 B2").
		Looped(48 * step)
}
