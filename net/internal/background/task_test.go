package background

import "testing"

func TestATaskHasNoResultUntilItsJobHasEnded(t *testing.T) {
	var held func()
	waiting := Start(func(job func()) { held = job }, func() int { return 7 })
	for name, task := range map[string]*Task[int]{"nil": nil, "waiting": waiting} {
		if got, done := task.Result(); done || got != 0 {
			t.Errorf("%s: got %d, %v", name, got, done)
		}
	}
	held()
	if got, done := waiting.Result(); !done || got != 7 {
		t.Errorf("got %d, %v", got, done)
	}
}
