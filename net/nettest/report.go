package nettest

import (
	"slices"

	"github.com/foretick/foretick"
)

// Report is the server's or relay's report, with a line for every client.
func (m *Match) Report() foretick.Report {
	r := m.host.session.Report()
	if m.config.Model == foretick.Offline {
		return r
	}
	if m.config.Hosted {
		r = m.judge.session.Report()
		r.Players = nil
	} else if m.judge != m.host {
		judged := m.judge.session.Report()
		r.Ticks, r.StateHash, r.Systems = judged.Ticks, judged.StateHash, judged.Systems
	}
	for _, mc := range m.machines {
		own := mc.session.Report()
		if r.Players = append(r.Players, own.Players...); r.Desync == nil {
			r.Desync = own.Desync
		}
	}
	return r
}

// Faults returns, and forgets, what the match's checks have found so far: a
// *foretick.Desync from a sync or order test, each field whose step stops or distorts its
// rate, and each type of event or result that could not arrive whole. Any that are left
// when the body returns fail the test.
func (m *Match) Faults() []error {
	faults := m.creep.faults()
	for _, lost := range m.undelivered {
		faults = append(faults, lost)
	}
	m.undelivered = nil
	if m.check != nil && m.check.found != nil {
		faults, m.check.found = slices.Insert(faults, 0, error(m.check.found)), nil
	}
	return faults
}

// RequireBudget fails the test if a client was sent more than these rates, on
// average or in any one second.
func (m *Match) RequireBudget(meanKbps, peakKbps float64) {
	m.t.Helper()
	for _, p := range m.Report().Players {
		if p.DownKbps > meanKbps || p.DownPeakKbps > peakKbps {
			m.t.Errorf("nettest: player %d was sent %.1f kbps, and %.1f at the peak; the budget is %v and %v. Config.Profiling has the report say where it went",
				p.ID, p.DownKbps, p.DownPeakKbps, meanKbps, peakKbps)
		}
	}
}
