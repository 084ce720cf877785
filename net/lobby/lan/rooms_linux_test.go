package lan_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/players"
)

func newGame() *foretick.Game {
	g := foretick.NewGame("walk")
	players.Install(g, players.Config{})
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls {
		return players.Control(func(*foretick.Context, foretick.PlayerID) (in players.MoveIntent) {
			in.Move.X = 1
			return in
		})
	})
	return g
}

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) != "machine" {
		os.Exit(m.Run())
	}
	if err := plugIn(); err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // it ends when the test lets go
		stop()
	}()
	os.Exit(launch.Program{NewGame: newGame, Stdout: io.Discard, Stderr: os.Stderr}.Run(ctx, os.Args[1:]))
}

func run(t *testing.T, line string) (status int, output string) {
	var stdout, stderr strings.Builder
	if status = (launch.Program{NewGame: newGame, Stdout: &stdout, Stderr: &stderr}).Run(t.Context(), strings.Fields(line)); status != 0 {
		return status, stderr.String()
	}
	return status, stdout.String()
}

type found struct {
	lobby.Room
	Millis float64 `json:"ping_ms"`
}

// awaitRooms searches until what it finds matches a pattern.
func awaitRooms(t *testing.T, want string) (rooms []found) {
	t.Helper()
	var got []string
	for end := time.Now().Add(15 * time.Second); time.Now().Before(end); {
		_, out := run(t, "rooms -json")
		if rooms, got = nil, nil; json.Unmarshal([]byte(out), &rooms) != nil {
			t.Fatal(out)
		}
		for _, r := range rooms {
			got = append(got, fmt.Sprintf("%s %s %d %s", r.Name, r.Address, r.Players, r.Entry()))
		}
		if regexp.MustCompile("^" + want + "$").MatchString(strings.Join(got, "; ")) {
			return rooms
		}
	}
	t.Fatalf("found %q; want %q", got, want)
	return nil
}

func TestFriendsFindAndJoinARoomOnALANWithNoRouter(t *testing.T) {
	if !isolated(t) {
		return
	}
	if status, out := run(t, "rooms"); status != 1 || !strings.Contains(out, "on no IPv4 network") {
		t.Errorf("with no cable: exit status %d, %s", status, out)
	}
	far := startMachine(t, 1, "serve -listen :7777 -room attic -link rtt=80ms")
	near := startMachine(t, 2, "host -listen 10.77.2.2:7778 -room cellar -password swordfish")
	startMachine(t, 3, "host -room on-loopback")
	startMachine(t, 4, "host -listen :7778 -lan=false -room unlisted")
	rooms := awaitRooms(t, "cellar 10.77.2.2:7778 1 password; attic 10.77.1.2:7777 0 open")
	if rooms[0].Millis <= 0 || rooms[1].Millis < 80 {
		t.Errorf("the pings are %v and %v ms; want the second at 80 or more", rooms[0].Millis, rooms[1].Millis)
	}
	var report foretick.Report
	_, out := run(t, fmt.Sprint("join -for 3s -report - -password swordfish -pin ", rooms[0].Key, " ", rooms[0].Address))
	if json.Unmarshal([]byte(out), &report) != nil || report.Players[0].MetresMoved == 0 {
		t.Errorf("the guest did not play: %s", out)
	}
	near.stop()
	awaitRooms(t, "attic 10.77.1.2:7777 0 open")
	if far.stop(); strings.Contains(near.log.String(), "swordfish") || !strings.Contains(far.log.String(), "listed on the LAN") {
		t.Error("want the listing in the logs, and no password")
	}
}

func TestAHostOnLoopbackOpensNoMulticastSocket(t *testing.T) {
	if !isolated(t) {
		return
	}
	quiet, loud := startMachine(t, 1, "host"), startMachine(t, 2, "host -listen :7778")
	awaitRooms(t, "walk default 10.77.2.2:7778 1 open")
	for m, want := range map[*machine]bool{quiet: false, loud: true} {
		const group = "FB0000E0" // 224.0.0.251
		if groups, err := os.ReadFile(fmt.Sprintf("/proc/%d/net/igmp", m.Process.Pid)); err != nil || strings.Contains(string(groups), group) != want {
			t.Errorf("%v: in the mDNS group: want %v; got %v\n%s", m.Args[1:], want, err, groups)
		}
	}
}

func TestTheNewHostAnnouncesTheRoomAfterAMigration(t *testing.T) {
	if !isolated(t) {
		return
	}
	host := startMachine(t, 1, "host -listen :7778 -room den -password swordfish")
	awaitRooms(t, "den 10.77.1.2:7778 1 password")
	ctx, stop := context.WithCancel(t.Context())
	var guests sync.WaitGroup
	defer guests.Wait()
	defer stop()
	for _, flags := range []string{"-room slow -upload 100", "-room fast -upload 5000"} {
		guests.Go(func() {
			launch.Program{NewGame: newGame, Stdout: io.Discard, Stderr: t.Output()}.Run(ctx, strings.Fields("join 10.77.1.2:7778 -password swordfish "+flags))
		})
	}
	for range 3 { // long enough for the guests to stand by, and to show that they announce nothing yet
		awaitRooms(t, "den 10.77.1.2:7778 3 password")
	}
	// The cable would go with the host's namespace.
	cable, err := os.Open(fmt.Sprintf("/proc/%d/ns/net", host.Process.Pid))
	if err = errors.Join(err, host.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cable.Close() }()
	awaitRooms(t, `fast 10.77.1.1:\d+ 2 password`)
}
