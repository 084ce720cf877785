package store

import "testing"

func maskOf(components ...*Component) (m Mask) {
	for _, c := range components {
		m.Set(c)
	}
	return m
}

func TestInsertWithAndReshapeTakeOneMove(t *testing.T) {
	w := New()
	w.Mirror()
	pos, mark, owners, e := ComponentOf[position](w), ComponentOf[tag](w), ComponentOf[owner](w), MakeEntity(4, 2)
	start := w.Structure()
	w.InsertWith(e, maskOf(pos, mark))
	get[position](w, e).X = 3
	w.Reshape(e, maskOf(pos, owners, w.childOf), maskOf(pos, mark))
	w.Reshape(e, maskOf(pos), maskOf(mark))
	table, _ := w.Locate(e)
	if moves := w.Structure() - start; moves != 2 || table.Mask() != maskOf(pos, owners, w.childOf) || get[position](w, e).X != 3 {
		t.Errorf("after %d moves it has %q and %v", moves, table.order, get[position](w, e))
	}
}

func TestGetMarksAColumnInEachVersion(t *testing.T) {
	w := New()
	pos, e := ComponentOf[position](w), w.Spawn()
	w.Track(pos)
	set(w, e, position{})
	table, _ := w.Locate(e)
	for x := range 3 {
		w.Advance()
		get[position](w, e).X = float64(x + 1)
		before := w.Version()
		w.Advance()
		if table.Column(pos).Stamps(before) == nil {
			t.Fatalf("write %d was not found", x)
		}
	}
	get[position](w, e)
	for range 100 {
		w.Reshape(w.Spawn(), maskOf(pos), Mask{})
	}
	if w.Get(e, pos) != w.Peek(e, pos) {
		t.Error("Get points into a column that has since grown")
	}
}
