package audio

import "testing"

func TestABrowsersQueueOutlastsSlowFramesAndThenShrinks(t *testing.T) {
	const quick, slow = deviceRate / 60, deviceRate / 8
	queued, dropouts := minLookahead, 0
	play := func(frames int) {
		if frames > queued {
			dropouts++
		}
		queued = lookahead(queued, frames)
	}
	for range 20 { // a slow frame each second
		play(slow)
		for range 52 {
			play(quick)
		}
	}
	if dropouts != 1 {
		t.Errorf("the sound dropped out %d times, want only at the first slow frame", dropouts)
	}
	play(60 * deviceRate)
	if queued != maxLookahead {
		t.Errorf("after a long stall %d frames are queued", queued)
	}
	for range 15 * 60 {
		play(quick)
	}
	if queued != minLookahead {
		t.Errorf("after 15 s of quick frames %d are queued", queued)
	}
}
