package launch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/seldom"
	safetext "github.com/foretick/foretick/internal/text"
)

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// openReport runs first, so that a bad path does not cost a whole run.
func (r *run) openReport() (io.WriteCloser, error) {
	switch r.reportFile {
	case "":
		return unclosed{io.Discard}, nil
	case "-":
		return unclosed{r.Stdout}, nil
	}
	f, err := os.Create(r.reportFile)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w", err)
	}
	return f, nil
}

func writeReport(out io.WriteCloser, report foretick.Report, failure error) error {
	whole := struct {
		foretick.Report
		Error string `json:"error,omitempty"`
	}{Report: report}
	if failure != nil {
		whole.Error = safetext.Error(failure)
	}
	e := json.NewEncoder(out)
	e.SetIndent("", "  ")
	if err := errors.Join(e.Encode(whole), out.Close()); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return nil
}

// merge makes one report of several sessions in the same match. The one that
// ran longest speaks for the match, and the profiles are summed.
func merge(reports []foretick.Report) foretick.Report {
	var all foretick.Report
	if len(reports) > 0 {
		all = slices.MaxFunc(reports, func(a, b foretick.Report) int { return cmp.Compare(a.Ticks, b.Ticks) })
	}
	all.Players, all.Systems, all.Traffic = []foretick.PlayerReport{}, nil, nil
	for _, r := range reports {
		all.Players, all.Desync = append(all.Players, r.Players...), cmp.Or(all.Desync, r.Desync)
		addProfile(&all, r)
	}
	seldom.Sort(all.Players, func(a, b foretick.PlayerReport) int { return cmp.Compare(a.ID, b.ID) })
	return all
}

// addProfile adds where the time and the bytes of one report went to another.
func addProfile(sum *foretick.Report, r foretick.Report) {
	sum.Traffic = addTraffic(sum.Traffic, r.Traffic)
	for _, s := range r.Systems {
		if i := slices.IndexFunc(sum.Systems, func(t foretick.SystemTime) bool { return t.Name == s.Name }); i >= 0 {
			sum.Systems[i].Micros += s.Micros
		} else {
			sum.Systems = append(sum.Systems, s)
		}
	}
}
