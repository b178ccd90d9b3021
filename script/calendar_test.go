package script_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/replay"
	"github.com/shoal/shoal/save"
	"github.com/shoal/shoal/script"
)

func datedGame(t *testing.T, began time.Time) game {
	g, err := load(t, shoal.Game{Files: folder(`shoal.system("tell", function()
		if os.clock() % 1.5 == 0 then io.write(os.date "%F %T", " after ", os.clock(), "\n") end
	end)`)}, app.Config{Workers: 1, Began: began}, script.Options{})
	g.must(err)
	return g
}

func TestTheDateIsTheStartPlusTheTicksAndASaveKeepsIt(t *testing.T) {
	g := datedGame(t, time.Date(2031, 12, 31, 23, 59, 59, 0, time.UTC))
	g.play(60).printed("2031-12-31 23:59:59 after 0")
	data, err := ecs.ResourceOf[save.Saves](g.World()).Encode()
	g.must(err)

	other := datedGame(t, time.Time{})
	other.play(1).printed("2000-01-01 00:00:00 after 0")
	other.must(ecs.ResourceOf[save.Saves](other.World()).Decode(data))
	other.play(31).printed("2032-01-01 00:00:00 after 1.5")
}

func TestARecordingKeepsTheDate(t *testing.T) {
	g := datedGame(t, time.Date(2031, 5, 6, 7, 8, 9, 0, time.FixedZone("", 3600)))
	var file bytes.Buffer
	recorder, err := replay.Record(g.App, &file, replay.RecordOptions{})
	g.must(err)
	g.play(2).printed("2031-05-06 06:08:09 after 0")
	g.must(recorder.Close())

	recording, err := replay.Decode(file.Bytes())
	g.must(err)
	again := datedGame(t, recording.Began)
	player, err := replay.Play(again.App, recording, replay.PlayOptions{})
	g.must(err)
	again.play(2).printed("2031-05-06 06:08:09 after 0")
	g.must(player.Err())
}
