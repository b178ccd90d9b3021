// Package audio plays WAV, Ogg Vorbis, MP3 and FLAC sounds.
//
//   - In a game, use [Plugin]. A tick sends a [Play] event for an effect, and gives
//     an entity a [Loop] for music or an engine's hum. Sound never writes to the
//     simulation, so a game runs the same with and without it.
//   - To make a sound as it plays: [NewGenerated] or [Stream].
//   - A menu sets volumes on the [Mixer], which it gets from [MixerOf].
//   - Without a game: [Read] a [Sound], play it on a [NewMixer], and take the
//     result with [Mixer.Render].
//
// Times are seconds. A volume multiplies the amplitude: 1 is as recorded.
package audio
