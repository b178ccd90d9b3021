package sweep

import (
	"regexp"
	"strings"
	"testing"
)

func TestEachFeatureRunsAndHasATwinIfGoHasAFormOfIt(t *testing.T) {
	onlyLua := regexp.MustCompile(`coroutines|tables|entity state`)
	scripted := regexp.MustCompile(`\b(tick|frame|hud) = function`)
	twins := goTwins()
	for _, text := range strings.Split(features, "\nfeature(\"")[1:] {
		name, _, _ := strings.Cut(text, `"`)
		inGo, hasTwin := twins[name]
		delete(twins, name)
		if want := scripted.MatchString(text) && !onlyLua.MatchString(name); hasTwin != want {
			t.Errorf("%s: has a twin: %v", name, hasTwin)
		}
		forms := []*twin{nil}
		if hasTwin {
			forms = append(forms, &inGo)
		}
		for _, form := range forms {
			g, err := open(name, small, form)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			g.Close()
		}
	}
	for name := range twins {
		t.Errorf("no feature is called %q", name)
	}
}
