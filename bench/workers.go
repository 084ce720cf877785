package main

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/foretick/foretick/net/play"
)

// measureWorkers plays one match twice over memory, by turns, and returns how much faster two
// workers choose and code its snapshots than one.
func measureWorkers(clients int) (speedup float64, err error) {
	const turns, frames = 8, 10
	var rigs [2]*rig
	for i := range rigs {
		r, failed := plazaRig(clients, clients, play.Config{Workers: i + 1})
		if failed != nil {
			return 0, failed
		}
		defer func() { err = cmp.Or(err, r.close()) }()
		r.run(1)
		rigs[i] = r
	}
	best := [2]int{math.MaxInt, math.MaxInt}
	for range turns {
		var got [2][]delivery
		for i, r := range rigs {
			before, start := deliveries(r), r.host.Report().Server.CodingMicros
			for range frames {
				r.step()
			}
			best[i] = min(best[i], r.host.Report().Server.CodingMicros-start)
			got[i] = deliveries(r)
			for k := range before {
				got[i][k].bytes -= before[k].bytes
			}
		}
		if !slices.Equal(got[0], got[1]) || got[0][0].bytes == 0 {
			return 0, errors.New("two workers did not send the clients what one did")
		}
	}
	return float64(best[0]) / float64(best[1]), nil
}

// A delivery is how many bytes a client has been sent, and the hash of the world that they gave it.
type delivery struct {
	bytes int
	hash  uint64
}

func deliveries(r *rig) (all []delivery) {
	for _, c := range r.clients {
		all = append(all, delivery{payload(c), c.World().Hash()})
	}
	return all
}
