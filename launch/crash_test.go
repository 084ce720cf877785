//go:build unix

package launch

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAKilledGuestTakesItsSeatBackOnAFullServer(t *testing.T) {
	t.Parallel()
	server := serveProcess(t, "-players 1")
	defer func() { _ = server.cmd.Process.Kill() }()
	stranger := "join -lan=false " + server.address
	join := stranger + " -identity " + filepath.Join(t.TempDir(), "identity")
	guest := func(args string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestServerProcess$")
		cmd.Env = append(os.Environ(), "SERVER_ARGS="+args)
		return cmd
	}

	doomed := guest(join)
	if err := doomed.Start(); err != nil {
		t.Fatal(err)
	}
	server.await("joined")
	_ = doomed.Process.Kill()
	_ = doomed.Wait()
	finish(t, Program{NewGame: endless}, stranger+" -for 5s").requireRefusal(t, "full")

	var again result
	report, err := guest(join + " -for 2s -report -").Output()
	if bad := json.Unmarshal(report, &again); err != nil || bad != nil {
		t.Fatalf("the second run ended with %v and %q", err, again.Error)
	}
	again.requireWalkers(t, 1)

	var end result
	_ = server.cmd.Process.Signal(syscall.SIGINT)
	err = server.cmd.Wait()
	if bad := json.Unmarshal([]byte(server.report.String()), &end); err != nil || bad != nil || end.Server.PlayersJoined != 1 {
		t.Errorf("the server ended with %v and %s; want 1 player joined", err, &server.report)
	}
}
