package inspect

import "github.com/foretick/foretick/internal/engine"

type systemsAnswer struct {
	Systems []systemLine `json:"systems"`
	Periods []periodLine `json:"periods"`
}

type systemLine struct {
	Name  string `json:"name"`
	Phase string `json:"phase"`
}

type periodLine struct {
	Last  engine.Tick `json:"last"`
	Ticks int         `json:"ticks"`
	// Micros is like Systems, and for one tick on average.
	Micros []float32 `json:"micros"`
}

func askSystems(q *question) (systemsAnswer, error) {
	times, err := q.world.Times()
	answer := systemsAnswer{Periods: []periodLine{}}
	for _, s := range times.Systems {
		answer.Systems = append(answer.Systems, systemLine{s.Name, s.Phase.String()})
	}
	for _, p := range times.Periods {
		line := periodLine{Last: p.Last, Ticks: p.Ticks}
		for _, spent := range p.Spent {
			line.Micros = append(line.Micros, float32(spent.Seconds()*1e6/float64(p.Ticks)))
		}
		answer.Periods = append(answer.Periods, line)
	}
	return answer, err
}
