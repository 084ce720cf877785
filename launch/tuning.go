//go:build !js

package launch

import (
	"context"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/tuning"
)

func (o *options) tuningFlags(r *Registry) {
	r.Flags(Hosts|reruns).StringVar(&o.tuningFile, "tuning", "", "take the game's tuning values from this JSON `file`, and again whenever it is saved")
	r.add(&command{
		Command: Command{Name: "tuning", Summary: "print the game's tuning values, as a file for -tuning"},
		run:     (*run).printTuning,
	})
	var watcher *tuning.Watcher
	r.OnStart(func(_ context.Context, c Call) (stop func() error, err error) {
		if o.tuningFile == "" || !c.Duties.Has(Hosts|reruns) {
			return nil, nil
		}
		watcher, err = tuning.Watch(o.newGame, o.tuningFile, c.Log)
		return func() error {
			watcher.Close()
			return nil
		}, err
	})
	r.Adjust(func(_ Opening, c *play.Config) error {
		if watcher != nil {
			c.Tuner = watcher.Tuner()
		}
		return nil
	})
}

func (r *run) printTuning(context.Context) error {
	text, err := tuning.Defaults(r.NewGame)
	if err != nil {
		return err
	}
	_, err = r.Stdout.Write(text)
	return err
}
