package main

import "testing"

func TestTheTownsAgentsWalkRoundWalls(t *testing.T) {
	town, err := openTown(40)
	if err != nil {
		t.Fatal(err)
	}
	for range 5 {
		town.second()
	}
	if err := town.close(); err != nil {
		t.Error(err)
	}
}

func BenchmarkAgents(b *testing.B) {
	for b.Loop() {
		var all figures
		if err := measureAgents(&all); err != nil {
			b.Fatal(err)
		}
		for _, f := range all {
			b.ReportMetric(f.value, f.key)
		}
	}
}
