package browser_test

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/internal/netlab"
	"github.com/foretick/foretick/net/transport/web"
)

var nativeLine = flag.String("lab-native", "", "be the native player of a test in a lab, with this command `line`")

const (
	labPage     = "http://" + netlab.Internet + ":8080/"
	joinCode    = `join -relay \S+ ([\w-]+)`
	wentDirect  = "the path is direct"
	wentRelayed = "the path is relayed again"
	adaWalked   = "Ada has walked another 3 m"
)

// TestInALab is not parallel, since a path fails when a page gets no time to run.
func TestInALab(t *testing.T) {
	if *nativeLine != "" {
		playNatively(*nativeLine)
		return
	}
	dir := buildForLab(t)
	t.Run("FirefoxJoinsAServer", func(t *testing.T) { firefoxJoinsAServer(t, dir) })
	t.Run("ChromiumGoesDirectToANativeHost", func(t *testing.T) { goesDirectToANativeHost(t, dir, startChromium) })
	t.Run("FirefoxGoesDirectToANativeHost", func(t *testing.T) {
		needFirefox(t)
		goesDirectToANativeHost(t, dir, startFirefox)
	})
	t.Run("ChromiumHostsChromiumAndANativePlayerDirectly", func(t *testing.T) { chromiumHostsDirectly(t, dir) })
}

// playNatively runs a command line, and writes a line whenever its world has seen Ada go further.
func playNatively(line string) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	seen := new(sighting)
	go func() {
		var told float64
		for range time.Tick(100 * time.Millisecond) {
			if _, _, walked := seen.get(); walked > told+3 {
				told = walked
				fmt.Println(adaWalked)
			}
		}
	}()
	launch.Program{NewGame: seen.watch(urban.New, foretick.Present), Stdout: os.Stdout, Stderr: os.Stderr}.Run(ctx, strings.Fields(line))
}

func startNative(t *testing.T, home *netlab.Home, command string) *netlab.Process {
	line := "-direct -autoplay -for 3m -report - -relay " + netlab.RelayAddress + " " + command
	return netlab.Start(t, home.Command(os.Args[0], "-test.run=^TestInALab$", "-lab-native="+line))
}

// startRelay starts one that serves the page too.
func startRelay(t *testing.T, lab *netlab.Lab, dir string) *netlab.Relay {
	pages, err := web.Listen(web.Config{Address: netlab.Internet + ":8080", Dir: dir, Relay: true, NativePort: netlab.RelayPort, Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return lab.Relay(pages)
}

func directPage(query string) string {
	return labPage + "?direct&autoplay&for=5m&relay=" + labPage + "&" + query
}

// awaitDirectWalk waits until the native player has seen Ada go 3 m while the relay passed nothing on.
func awaitDirectWalk(t *testing.T, relay *netlab.Relay, native *netlab.Process) {
	t.Helper()
	eventually(t, "Ada to walk while the relay is idle", func() bool {
		before := strings.Count(native.Output(), adaWalked)
		return relay.Forwards(2*time.Second) == 0 && strings.Count(native.Output(), adaWalked) >= before+2
	})
}

func goesDirectToANativeHost(t *testing.T, dir string, start func(*testing.T, commander, string) *netlab.Process) {
	lab := enterLab(t, dir)
	if lab == nil {
		return
	}
	relay, home := startRelay(t, lab, dir), lab.Home(netlab.Ordinary)
	host := startNative(t, home, "host -bots 0")
	page := start(t, lab.Home(netlab.Ordinary).Command, directPage("name=Ada&code="+host.Await(joinCode, 1)))
	page.Await(wentDirect, 1)
	awaitDirectWalk(t, relay, host)

	home.Cut(true, true)
	page.Await(wentRelayed, strings.Count(page.Output(), wentDirect))
	if n := relay.Forwards(time.Second); n < 20 {
		t.Errorf("with the path cut, the relay passed on only %d datagrams", n)
	}
	home.Cut(false, false)
	awaitDirectWalk(t, relay, host)

	host.Interrupt()
	r := page.Player()
	t.Logf("the page's longest silence was %d ms, and it lost %d packets", r.LongestSilenceMillis, r.PacketsLost)
	if r.Path != foretick.PathDirect || r.Reconnects > 0 || r.EndReason != "finished" {
		t.Errorf("got %+v; want unbroken play that ends direct", r)
	}
}

func chromiumHostsDirectly(t *testing.T, dir string) {
	lab := enterLab(t, dir)
	if lab == nil {
		return
	}
	relay := startRelay(t, lab, dir)
	host := startChromium(t, lab.Home(netlab.Ordinary).Command, directPage("name=Grace&bots=0&host"))
	code := host.Await(joinCode, 1)
	page := startChromium(t, lab.Home(netlab.Ordinary).Command, directPage("name=Ada&code="+code+"#leaves"))
	native := startNative(t, lab.Home(netlab.Ordinary), "join "+code)
	for _, guest := range []*netlab.Process{page, native} {
		guest.Await(regexp.QuoteMeta(wentDirect)+`.{0,2} to=relay-1\b`, 1)
	}
	awaitDirectWalk(t, relay, native)

	// A page that unloads has one chance to say so. Without that, the host would wait 5 s.
	if err := os.WriteFile(filepath.Join(dir, leaveFile), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if reason := host.Await(`msg=left.* reason="([^"]*)"`, 1); !strings.Contains(reason, "stepped away") {
		t.Errorf("the page left with %q; want its own word", reason)
	}

	native.Interrupt()
	if r := native.Player(); r.Path != foretick.PathDirect || r.MetresMoved < 3 || r.Reconnects > 0 {
		t.Errorf("got %+v; want unbroken play that ends direct", r)
	}
}
