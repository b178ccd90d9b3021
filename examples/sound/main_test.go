package main

import (
	"slices"
	"testing"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/audio"
)

func TestTheMusicPlaysAndTheBallBumps(t *testing.T) {
	a, err := shoal.New(shoal.Game{Files: files, Setup: setup}, app.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	var voices []int
	for range 60 {
		if err := a.Play(); err != nil {
			t.Fatal(err)
		}
		voices = append(voices, audio.MixerOf(a.World()).Voices())
	}
	if got := slices.Compact(voices); !slices.Equal(got, []int{1, 2, 1}) {
		t.Errorf("voices over a second: %v", got)
	}
}
