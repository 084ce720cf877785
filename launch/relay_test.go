package launch

import (
	"bufio"
	"context"
	"io"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

func TestAGuestJoinsByTheCodeThatTheHostPrints(t *testing.T) {
	t.Parallel()
	socket, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	go relay.NewServer(socket, relay.Config{}).Run(t.Context())
	log, stderr := io.Pipe()
	go func() {
		p := Program{NewGame: stroll(1), Stdout: io.Discard, Stderr: stderr}
		p.Run(context.WithoutCancel(t.Context()), strings.Fields("serve -for 20s -relay "+socket.LocalAddr().String()))
		_ = stderr.Close()
	}()
	joined := false
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, command, ok := strings.Cut(lines.Text(), "come in with: "); ok {
			go io.Copy(io.Discard, log) //nolint:errcheck // the host must not block on its log
			finish(t, Program{NewGame: stroll(1)}, strings.Trim(command, `"`)).requireWalkers(t, 1)
			joined = true
			break
		}
	}
	if !joined {
		t.Error("the host printed no code")
	}
}
