package foretick

import (
	"fmt"

	"github.com/foretick/foretick/ecs"
)

// A Report is what a run counted. Rates take whole datagrams, plus 28 bytes each
// for IP and UDP.
type Report struct {
	Model Model `json:"model"`
	// Ticks counts ticks advanced, not resimulated ones.
	Ticks int `json:"ticks"`
	// StateHash is that of the last confirmed tick, in a process that simulates
	// the whole world.
	StateHash string `json:"state_hash,omitempty"`
	// Server is present where the process had that role.
	Server *ServerReport `json:"server,omitempty"`
	// Players are those that the process controlled.
	Players []PlayerReport `json:"players"`
	// Desync is the latest time that a world of this process disagreed with another, even if it then played on.
	Desync *Desync `json:"desync,omitempty"`
	// WhatIf is present for a session of play.WhatIf.
	WhatIf *WhatIf `json:"what_if,omitempty"`
	// Systems is the time spent in each system, if that was asked for.
	Systems []SystemTime `json:"systems,omitempty"`
	// Traffic is where the bytes went, if that was asked for: those of a server's
	// clients together, or else those of this process's own connection.
	Traffic *Traffic `json:"traffic,omitempty"`
}

// A ServerReport is what a server, or the hub of peers, counted.
type ServerReport struct {
	// Matches counts those that have been run, and MatchesFailed those of a server's many that ended with an error.
	Matches       int `json:"matches"`
	MatchesFailed int `json:"matches_failed,omitempty"`
	PlayersJoined int `json:"players_joined"`
	Entities      int `json:"entities"`
	// These time one wake: reading, stepping and sending.
	TickP50Micros int `json:"tick_p50_us"`
	TickP99Micros int `json:"tick_p99_us"`
	// CodingMicros is the time in all that a server has taken to choose and code its clients' snapshots.
	CodingMicros int `json:"coding_us"`
	// DroppedPackets counts by reason.
	DroppedPackets map[string]int `json:"dropped_packets"`
	LateInputs     int            `json:"late_inputs"`
	Strikes        int            `json:"strikes"`
	Kicks          int            `json:"kicks"`
	// EventsLost counts the reliable events that could not be brought to a client who was away.
	EventsLost int `json:"events_lost"`
	// CriticalOverBudget counts the seconds, summed over clients, in which Critical
	// entities alone took more than the budget.
	CriticalOverBudget int `json:"critical_over_budget_s"`
	// Backoffs counts the seconds, summed over clients, in which a congested link's rate was cut.
	Backoffs int `json:"backoffs"`
}

// A PlayerReport is what one player's machine counted. Players who share a
// connection share its figures.
type PlayerReport struct {
	ID   PlayerID `json:"id"`
	Name string   `json:"name"`
	// EndReason is "finished" for a clean end, else the cause; it is empty until then.
	EndReason string `json:"end_reason"`
	Ticks     int    `json:"ticks"`
	// MetresMoved is how far their pawn went, teleports aside. In a game with no
	// components.Pawn, it sums all that they own but for predicted spawns.
	MetresMoved float64 `json:"metres_moved"`

	// Path is how the host's packets last came. A host's own players have PathRelayed
	// if any guest's came that way. It is empty offline and in a replay.
	Path      Path    `json:"path,omitempty"`
	RTTMillis float64 `json:"rtt_ms"`
	// Loss is the recent share of this machine's packets that were lost, 0 to 1.
	Loss        float64 `json:"loss"`
	PacketsLost int     `json:"packets_lost"`
	DownKbps    float64 `json:"down_kbps"`
	// DownPeakKbps is the worst one-second window.
	DownPeakKbps float64 `json:"down_peak_kbps"`
	UpKbps       float64 `json:"up_kbps"`
	// BytesDown and BytesUp are totals, for those who graph rates themselves.
	BytesDown int `json:"bytes_down"`
	BytesUp   int `json:"bytes_up"`
	// PayloadDown is the part of BytesDown that is not the link's, UDP's or IP's.
	PayloadDown    int            `json:"payload_bytes_down"`
	DroppedPackets map[string]int `json:"dropped_packets,omitempty"`
	// LongestSilenceMillis is the longest wait for news from the authority.
	LongestSilenceMillis int `json:"longest_silence_ms"`

	// SnapshotsCompared counts authoritative states checked against a prediction.
	// Resimulations counts those that differed at all, as news of damage does, and Corrections
	// those of them that differed in what the client's systems write, or that moved anything.
	SnapshotsCompared int `json:"snapshots_compared"`
	Corrections       int `json:"corrections"`
	Resimulations     int `json:"resimulations"`
	// RemoteCorrections counts the rollbacks that were only about other players' predicted entities:
	// an input was not the one guessed, or their state differed and nothing else did. They are
	// normal with PredictedByViewers. They count as Resimulations, and not as Corrections.
	RemoteCorrections int `json:"remote_corrections"`
	// Mispredicted counts, by component and field, the corrections in which each differed.
	Mispredicted map[string]int `json:"mispredicted,omitempty"`
	// MaxCorrectionMetres is the furthest that a rollback moved anything, which is
	// what a player sees of it.
	MaxCorrectionMetres float64 `json:"max_correction_m"`
	// LateInputs counts ticks that the server or the hub closed without this player's input.
	LateInputs int `json:"late_inputs"`
	// MeanInputLeadTicks is how long inputs waited on the server before they ran.
	MeanInputLeadTicks float64 `json:"mean_input_lead_ticks"`
	// InterpolationMillis is how far behind the server's reports others are drawn.
	InterpolationMillis float64 `json:"interpolation_ms"`

	Shots         int `json:"shots"`
	ShotsResolved int `json:"shots_resolved"`
	Hits          int `json:"hits"`
	// Counters holds what the game counted with Context.Count, other than the
	// three above.
	Counters map[string]int `json:"counters,omitempty"`

	EventsPlayed    int `json:"events_played"`
	EventsConfirmed int `json:"events_confirmed"`
	EventsCancelled int `json:"events_cancelled"`
	// EventsLost counts the reliable events that this machine was told it has missed, and
	// CommandsLost the reliable commands of which no word came back before their world ended.
	EventsLost   int `json:"events_lost"`
	CommandsLost int `json:"commands_lost"`

	Rollbacks        int `json:"rollbacks"`
	ResimulatedTicks int `json:"resimulated_ticks"`
	MaxRollbackTicks int `json:"max_rollback_ticks"`
	// LastRollbackTicks is the depth of the latest rollback, and LeadTicks how far
	// this peer now runs ahead of the hub's clock. A distant one runs behind it.
	LastRollbackTicks int     `json:"last_rollback_ticks"`
	LeadTicks         float64 `json:"lead_ticks"`
	InputDelayTicks   int     `json:"input_delay_ticks"`
	StalledTicks      int     `json:"stalled_ticks"`
	HashesCompared    int     `json:"hashes_compared"`
	Desyncs           int     `json:"desyncs"`

	Reconnects int `json:"reconnects"`
	Migrations int `json:"migrations"`
}

// A Path is the way that packets take between two machines.
type Path string

// The paths.
const (
	PathDirect  Path = "direct"
	PathRelayed Path = "relayed"
)

// Traffic is payload bytes under the server model, by what they carried. The
// first four are different cuts of the same replicated state; Kinds, which goes
// by an entity's set of components, and Tiers include each record's header. Commands has other
// players' inputs too, as "forwarded inputs".
type Traffic struct {
	Components map[string]int `json:"components"`
	Fields     map[string]int `json:"fields"`
	Kinds      map[string]int `json:"kinds"`
	Tiers      map[string]int `json:"tiers"`
	Commands   map[string]int `json:"commands"`
	Events     map[string]int `json:"events"`
}

// A SystemTime is the time that one system took in all.
type SystemTime struct {
	Name   string `json:"name"`
	Phase  string `json:"phase"`
	Micros int    `json:"us"`
}

// A Misprediction is a field in which a client's prediction differed from the
// server's state. With no Field, it is about whether the component or the
// entity existed. One that the client is not to predict counts as absent.
type Misprediction struct {
	Tick              Tick
	Entity            ecs.Entity
	Component, Field  string
	Predicted, Actual string
}

// String says it in a line.
func (m Misprediction) String() string {
	return fmt.Sprintf("tick %d, %s: predicted %s, the server has %s", m.Tick, place(m.Entity, m.Component, m.Field), m.Predicted, m.Actual)
}

// A Desync is the first difference between two simulations that should agree.
// It is also the error with which such a match ends.
type Desync struct {
	Tick      Tick       `json:"tick"`
	Entity    ecs.Entity `json:"entity"`
	Component string     `json:"component"`
	Field     string     `json:"field"`
	// Here and There are the two values, and Other is who had the second.
	Here  string `json:"here"`
	There string `json:"there"`
	Other string `json:"other"`
	// System is the first that is known to have behaved differently, if any, and
	// Cause says how.
	System string `json:"system,omitempty"`
	Cause  string `json:"cause,omitempty"`
	// Replay is the file that reproduces it, if one was saved.
	Replay string `json:"replay,omitempty"`
}

// Error says it in a line.
func (d *Desync) Error() string {
	s := fmt.Sprintf("desync on tick %d", d.Tick)
	if d.Here != "" {
		s += fmt.Sprintf(", %s: %s here, %s in %s", place(d.Entity, d.Component, d.Field), d.Here, d.There, d.Other)
	}
	if d.System != "" {
		s += fmt.Sprintf("; system %q", d.System)
	} else if d.Cause != "" {
		s += ";"
	}
	if d.Cause != "" {
		s += " " + d.Cause
	}
	if d.Replay != "" {
		s += "; " + d.Replay + " reproduces it"
	}
	return s
}

func place(e ecs.Entity, component, field string) string {
	s := "entity " + e.String()
	if component != "" {
		s += ", " + component
	}
	if field != "" {
		s += "." + field
	}
	return s
}
