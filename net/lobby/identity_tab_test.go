package lobby

import (
	"errors"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type mapShelf struct {
	sync.Mutex
	values map[string]string
	full   bool
}

func newShelf() *mapShelf { return &mapShelf{values: map[string]string{}} }

func (s *mapShelf) Get(key string) string {
	s.Lock()
	defer s.Unlock()
	return s.values[key]
}

func (s *mapShelf) Set(key, value string) error {
	s.Lock()
	defer s.Unlock()
	if s.full {
		return errors.New("the quota is exceeded")
	}
	s.values[key] = value
	return nil
}

func TestEachTabHasAnIdentityOfItsOwnAndKeepsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := newShelf()
		open := func(name string, own *mapShelf, reloaded bool, want int) tab {
			t.Helper()
			b := tab{shared: shared, own: own, name: name, reloaded: reloaded}
			if got, err := b.claim(); got != want || err != nil {
				t.Fatalf("%s got number %d and %v; want %d", name, got, err, want)
			}
			return b
		}
		first, secondsOwn := open("first", newShelf(), false, 1), newShelf()
		open("second", secondsOwn, false, 2)
		open("copy", &mapShelf{values: maps.Clone(secondsOwn.values)}, false, 3)
		first.release(1)
		second := open("second-after-a-crash", secondsOwn, true, 2)
		sleeper := open("reopened", newShelf(), false, 1)
		open("first-again", first.own.(*mapShelf), true, 4)

		time.Sleep(leaseLife)
		second.renew(2)
		time.Sleep(2 * time.Second)
		open("late", newShelf(), false, 1)
		sleeper.renew(1)
		sleeper.release(1)
		if holder := sleeper.holder(1); holder != "late" {
			t.Errorf("a tab that slept through its lease left it with %q", holder)
		}
		open("later", newShelf(), false, 3)

		shared.full = true
		if _, err := (tab{shared: shared, own: newShelf(), name: "last"}).claim(); err == nil {
			t.Error("a claim that could not be stored succeeded")
		}
	})
}

// A lateShelf shows a tab the others' writes only after a while, as a browser does.
type lateShelf struct {
	*mapShelf
	from time.Time
}

func (s lateShelf) Get(key string) string {
	if time.Now().Before(s.from) {
		return ""
	}
	return s.mapShelf.Get(key)
}

func TestTabsThatOpenTogetherGetDifferentIdentities(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, numbers := lateShelf{newShelf(), time.Now().Add(leaseSettling / 2)}, make(chan int)
		for _, name := range []string{"a", "b"} {
			go func() {
				n, _ := tab{shared: shared, own: newShelf(), name: name}.claim()
				numbers <- n
			}()
		}
		if a, b := <-numbers, <-numbers; a+b != 3 {
			t.Errorf("got numbers %d and %d", a, b)
		}
	})
}
