package nettest

import (
	"slices"

	"github.com/foretick/foretick"
)

// Report is the server's or hub's report, with a line for every client.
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

// Faults returns, and forgets, what the match's checks have found so far: a *foretick.Desync
// from a sync or order test, each machine's latest among peers, each field whose step stops or distorts
// its rate, and each type of event or result that could not arrive whole. Any that are left when the
// body returns fail the test, but for desyncs after a Client.Tamper.
func (m *Match) Faults() []error {
	var faults []error
	if m.check != nil && m.check.found != nil {
		faults, m.check.found = append(faults, m.check.found), nil
	}
	for _, mc := range m.sessions() {
		if d := mc.desync(); d != nil {
			faults, mc.forgotten = append(faults, d), d
		}
	}
	faults = append(faults, m.creep.faults()...)
	for _, lost := range m.undelivered {
		faults = append(faults, lost)
	}
	m.undelivered = nil
	return faults
}

// sessions lists the machines, with a dedicated host, whose bots have a world.
func (m *Match) sessions() []*machine {
	if slices.Contains(m.machines, m.host) {
		return m.machines
	}
	return append([]*machine{m.host}, m.machines...)
}

// desync is the machine's latest, unless Faults has returned that.
func (mc *machine) desync() *foretick.Desync {
	if !mc.match.config.Model.Peers() {
		return nil
	}
	if d := mc.session.Report().Desync; d != mc.forgotten {
		return d
	}
	return nil
}

func (m *Match) forgetDesyncs() {
	for _, mc := range m.sessions() {
		if d := mc.desync(); d != nil {
			mc.forgotten = d
		}
	}
}

// requireNoFaults ends a test.
func (m *Match) requireNoFaults() {
	m.t.Helper()
	if m.tampered {
		m.forgetDesyncs()
	}
	for _, fault := range m.Faults() {
		m.t.Error(fault)
	}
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
