package level

import (
	"testing"

	"github.com/foretick/foretick/systems/motion"
)

func TestTheZeroNavConfigIsTheBuiltInCharacter(t *testing.T) {
	p := motion.DefaultParams()
	if got, want := NewNav(mustLoad(t, tmx("")), NavConfig{}).body, (NavConfig{p.Radius, p.Height, p.StepHeight}); got != want {
		t.Errorf("got %+v; want %+v", got, want)
	}
}

func TestANavSuitsItsBody(t *testing.T) {
	for _, c := range []struct {
		barrier string
		body    NavConfig
	}{
		{property("elevation", "1.2"), NavConfig{Height: 1}},
		{property("height", "0.6"), NavConfig{StepHeight: 0.7}},
	} {
		l := mustLoad(t, objects(`<object type="wall" x="90" width="20" height="200">`+c.barrier+`</object>`))
		_, person := NewNav(l, NavConfig{}).Path(new(Search), xy(2, 10), xy(18, 10), nil)
		if _, ok := NewNav(l, c.body).Path(new(Search), xy(2, 10), xy(18, 10), nil); person || !ok {
			t.Errorf("a person gets past %s: %v, and %+v: %v; want only the second", c.barrier, person, c.body, ok)
		}
	}
}
