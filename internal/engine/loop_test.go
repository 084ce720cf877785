package engine

import "testing"

func TestAMatchEndsBeforeItsTicksRunOut(t *testing.T) {
	l, err := NewLoop(NewGame("old"), Setup{TickRate: 60}, false)
	if err != nil {
		t.Fatal(err)
	}
	var out Output
	l.Step(&Frame{Tick: LastTick - 1}, &out)
	if len(out.Effects) != 0 {
		t.Errorf("a tick early, got %+v", out.Effects)
	}
	l.Step(&Frame{Tick: LastTick}, &out)
	if len(out.Effects) != 1 || out.Effects[0].Kind != EndEffect {
		t.Errorf("got %+v; want the end of the match", out.Effects)
	}
}
