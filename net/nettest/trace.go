package nettest

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/foretick/foretick/net/internal/weather"
)

// A Trace is the fate and timing of every packet of a run, by connection in the
// order of joining. Put it in Config.Trace to have the same run again.
type Trace struct{ connections []weather.Trace }

// Trace returns what has happened to the packets so far.
func (m *Match) Trace() (t Trace) {
	for _, mc := range m.machines {
		if link := mc.link; link != nil {
			t.connections = append(t.connections, link.Trace())
		}
	}
	return t
}

const traceVersion = 1

type traceFile struct {
	Version     int             `json:"foretick_trace"`
	Connections []weather.Trace `json:"connections"`
}

// Write saves the trace as JSON.
func (t Trace) Write(path string) error {
	b, err := json.Marshal(traceFile{traceVersion, t.connections})
	if err != nil {
		return err
	}
	return os.WriteFile(path, b, 0o666)
}

// ReadTrace reads what Write wrote.
func ReadTrace(path string) (Trace, error) {
	b, err := os.ReadFile(path)
	if err != nil {
		return Trace{}, err
	}
	var f traceFile
	if err := json.Unmarshal(b, &f); err != nil {
		return Trace{}, fmt.Errorf("%s is not a packet trace: %w", path, err)
	}
	if f.Version != traceVersion {
		return Trace{}, fmt.Errorf("%s is not a packet trace of version %d", path, traceVersion)
	}
	return Trace{f.Connections}, nil
}
