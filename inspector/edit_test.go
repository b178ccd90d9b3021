package inspector

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
)

func TestEditsKeepTheFormThatRecordingsHold(t *testing.T) {
	const recorded = `[{"Do": "set", "Entity": "7v1", "Name": "Position", "Path": ".X", "Value": "3"},
		{"Do": "spawn", "Name": "fish", "At": {"X": 1, "Y": 2}}, {"Do": "clone"}, {"Do": "despawn"}]`
	want := []edit{
		{Do: setField, Entity: ecs.EntityFromBits(1<<32 | 7), Name: "Position", Path: ".X", Value: "3"},
		{Do: spawn, Name: "fish", At: geom.XY(1, 2)}, {Do: clone}, {Do: despawn},
	}
	var got []edit
	err := json.Unmarshal([]byte(recorded), &got)
	if name := input.CommandName[edit](); err != nil || !reflect.DeepEqual(got, want) || name != "inspector.edit" {
		t.Errorf("%s: got %+v, %v", name, got, err)
	}
}
