package launch

import (
	"fmt"
	"strings"
	"testing"
)

func TestWrongUsageExitsWithTwoAndSaysWhy(t *testing.T) {
	for line, want := range map[string]string{
		"dance":                               "there are host, serve, join, bots, replay",
		"join":                                "takes one ADDR",
		"serve here":                          "takes no argument",
		"-model psychic":                      "offline, server, rollback, delay, lockstep",
		"-mode moon":                          "park, alone",
		"-link rtt=far":                       "rtt",
		"-for 0s":                             "such as 20s",
		"bots -n 0 127.0.0.1:1":               "-n is 0",
		"-screenshot a.png":                   "needs a window",
		"menu":                                "needs a window",
		"join -device toaster x:1":            "playstation",
		"join -upload 0 x:1":                  "-upload is 0",
		"join -pin 12 x:1":                    "64 hexadecimal",
		"rooms -lan=false":                    "nowhere to look",
		"rooms -lan=false -directory here":    "https://",
		"serve -directory-key k":              "needs -directory",
		"serve -directory http://127.0.0.1:1": "takes its key",
		"serve -advertise nowhere":            "HOST:PORT",
		"bots -n 2 -token t":                  "cannot go with -token",
		"bots -n 2 -identity i x:1":           "cannot go with -identity",
		"serve -model offline":                "has no server",
		"serve -direct":                       "-direct needs -relay",
		"serve -matches 0":                    "-matches is 0",
		"join -match Den x:1":                 "a to z",
		"join -match den -directory http://x": "address",
	} {
		if r := finish(t, Program{NewGame: stroll(1)}, line); r.status != exitUsage || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: exit status %d and %q; want 2 and %q", line, r.status, r.stderr, want)
		}
	}
}

func TestEachCommandsDefaults(t *testing.T) {
	for line, want := range map[string]string{
		"":                                    "server 127.0.0.1:7778: 0 seats, 1 here, 3 bots",
		"-players 2":                          "server 127.0.0.1:7778: 2 seats, 1 here, 1 bots",
		"-model rollback -local 2":            "rollback 127.0.0.1:7778: 5 seats, 2 here, 3 bots",
		"-mode alone":                         "offline 127.0.0.1:7778: 0 seats, 1 here, 0 bots",
		"host":                                "server 127.0.0.1:7778: 6 seats, 1 here, 0 bots",
		"host -bots 9":                        "server 127.0.0.1:7778: 10 seats, 1 here, 9 bots",
		"-model delay host":                   "delay 127.0.0.1:7778: 2 seats, 1 here, 0 bots",
		"host -model rollback -min-players 1": "rollback 127.0.0.1:7778: 0 seats, 1 here, 0 bots",
		"serve":                               "server 127.0.0.1:7777: 0 seats, 0 here, 0 bots",
		"serve -model lockstep":               "lockstep 127.0.0.1:7777: 2 seats, 0 here, 0 bots",
		"join 127.0.0.1:1 -spectate":          " : 0 seats, 0 here, 0 bots",
		"join -local 2 127.0.0.1:1":           " : 0 seats, 2 here, 0 bots",
		"join -bots 2 127.0.0.1:7777":         " : 0 seats, 1 here, 0 bots",
	} {
		o, err := Program{}.parse(stroll(1)(), strings.Fields(line))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		c := o.config(nil)
		if got := fmt.Sprintf("%s %s: %d seats, %d here, %d bots", c.Model, c.Listen, c.Seats, len(c.Players), c.Bots); got != want {
			t.Errorf("%q: got %q; want %q", line, got, want)
		}
	}
}
