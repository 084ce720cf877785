// Command bench measures Foretick beside its baselines, through the public API.
// docs/performance.md has the method and the current figures.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"runtime/pprof"
	"slices"
	"text/tabwriter"
)

// A figure is one measurement. NaN stands for one that was not run.
type figure struct {
	key   string
	value float64
}

type figures []figure

func (f *figures) add(key string, value float64) { *f = append(*f, figure{key, value}) }

type group struct {
	name string
	run  func(*figures) error
}

// targets are upper bounds, or lower ones where negative.
var targets = map[string]float64{
	"query_column": 1.2, "query_entity": 2, "get": 2.8, "create_remove": 3.5, "add_remove": 4, "save": 2, "restore": 2,
	"crowd_steer_bytes": 620, "crowd_straight_bytes": 200, "crowd_encode_speedup": -2, "crowd_decode_speedup": -4,
	"server_over_floor": 3.5, "server_mixed_over_floor": 5, "replicate_two_workers": -1.5, "server_growth": 1.25,
	"server_kb_per_client": 48, "tick_allocs": 0, "rollback_over_steps": 1.5,
	"peers_4_kbps": 60, "peers_32_kbps": 160, "peers_stalled_share": 0.005,
	"deathmatch_kbps": 46, "deathmatch_up_kbps": 33, "idle_up_kbps": 18, "roam_downtown_kbps": 64,
	"arena_kbps": 48, "arena_steady_allocs": 0, "skill_shot_agreement": -0.95, "ability_corrections": 0, "agents_growth": 1.5,
	"physics_step_over_rapier": 1.25, "physics_rollback_over_rapier": 0.1, "physics_growth": 1.5, "physics_allocs": 0,
	"solo_ball_corrections": 0, "ball_error_p95_m": 1, "car_ball_kbps": 80,
	"matches_over_floor": 5, "match_kb": 512, "matches_growth": 1.25,
	"inspector_server_percent": 2, "inspector_client_percent": 2, "inspector_roam_percent": 2, "inspector_peer_percent": 2, "inspector_minimal_percent": 2,
}

func main() {
	log.SetFlags(0)
	if role := os.Getenv(roleVariable); role != "" {
		if err := playClients(role); err != nil {
			log.Fatal(err)
		}
		return
	}
	only := flag.String("only", "", "run one group: ecs, crowd, server, rollback, peers, games, arena, physics, matches, inspector, or soak, which runs only when named")
	asJSON := flag.Bool("json", false, "print one JSON object in place of the table")
	chart := flag.String("chart", "", "draw the games group's chart into this SVG `file`")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	scene := flag.String("scene", "", "in place of the groups, time one 1,000-client `scene` alone: plaza or mixed")
	flag.Parse()
	groups := []group{
		{"ecs", measureECS}, {"crowd", measureCrowd}, {"server", measureServer}, {"rollback", measureRollback}, {"peers", measurePeers},
		{"games", func(f *figures) error { return measureGames(f, *chart) }}, {"arena", measureArena},
		{"physics", measurePhysics}, {"matches", measureMatches}, {"inspector", measureInspector}, {"soak", measureSoak},
	}
	groups = slices.DeleteFunc(groups, func(g group) bool { return g.name != *only && (*only != "" || g.name == "soak") })
	if *scene != "" {
		groups = []group{{*scene, func(f *figures) error { return measureScene(f, *scene) }}}
	}
	if len(groups) == 0 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	all, err := measure(groups, *profile)
	if err == nil && *asJSON {
		err = all.writeJSON(os.Stdout)
	} else if err == nil {
		err = all.writeTable(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func measure(groups []group, profile string) (all figures, err error) {
	if profile != "" {
		f, err := os.Create(profile)
		if err != nil {
			return nil, err
		}
		if err := pprof.StartCPUProfile(f); err != nil {
			return nil, err
		}
		defer pprof.StopCPUProfile()
	}
	for _, g := range groups {
		log.Printf("measuring %s", g.name)
		if err := g.run(&all); err != nil {
			return nil, fmt.Errorf("%s: %w", g.name, err)
		}
	}
	return all, nil
}

func (f figures) writeJSON(w io.Writer) error {
	object := map[string]any{}
	for _, x := range f {
		object[x.key] = math.Round(x.value*1e4) / 1e4
		if math.IsNaN(x.value) {
			object[x.key] = "not-run"
		}
	}
	return json.NewEncoder(w).Encode(object)
}

func (f figures) writeTable(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(t, "key\tmeasured\ttarget\t")
	for _, x := range f {
		value, target := fmt.Sprintf("%.2f", x.value), ""
		if bound := targets[x.key]; bound > 0 && bound < 0.01 || bound < 0 && bound > -1 {
			value = fmt.Sprintf("%.4f", x.value)
		}
		if bound, ok := targets[x.key]; ok && bound >= 0 {
			target = fmt.Sprintf("≤ %v\t%s", bound, verdict(x.value <= bound))
		} else if ok {
			target = fmt.Sprintf("≥ %v\t%s", -bound, verdict(x.value >= -bound))
		}
		if math.IsNaN(x.value) {
			value, target = "not-run", ""
		}
		if target == "" {
			target = "\t"
		}
		fmt.Fprintf(t, "%s\t%s\t%s\n", x.key, value, target)
	}
	return t.Flush()
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
