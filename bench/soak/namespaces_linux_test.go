package soak

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
)

var (
	namespaces = flag.Duration("namespaces", 0, "run 30 bots for this long between two network namespaces; it needs root, ip and nft")
	junk       = flag.Duration("junk", 0, "send a server on loopback 20,000 packets of junk a second for this long")
)

func command(t *testing.T, line string) string {
	t.Helper()
	words := strings.Fields(line)
	out, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func build(t *testing.T) string {
	program := filepath.Join(t.TempDir(), "udm")
	command(t, "go build -o "+program+" ../../examples/urban-dm/server")
	return program
}

// A run is the game's program, at work.
type run struct {
	*exec.Cmd
	report  bytes.Buffer
	address string
}

// start returns once a server listens.
func start(t *testing.T, line string) *run {
	words := strings.Fields(line + " -report -")
	r := &run{Cmd: exec.CommandContext(t.Context(), words[0], words[1:]...)}
	r.Stdout = &r.report
	log, _ := r.StderrPipe()
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(log)
	for strings.Contains(line, " serve ") && r.address == "" && lines.Scan() {
		if m := regexp.MustCompile(`listening on ([\d.:]+)`).FindStringSubmatch(lines.Text()); m != nil {
			r.address = m[1]
		}
	}
	go func() {
		for lines.Scan() {
		}
	}()
	return r
}

func (r *run) finish(t *testing.T) (report foretick.Report) {
	if err := r.Wait(); err != nil {
		t.Errorf("%s: %v", r, err)
	}
	if err := json.Unmarshal(r.report.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func (r *run) residentMB() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.Process.Pid))
	kb := 0
	if m := regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status); m != nil {
		kb, _ = strconv.Atoi(string(m[1]))
	}
	return float64(kb) / 1000
}

// sum adds up what the bots counted, and checks that each played to the end.
func sum(t *testing.T, bots foretick.Report) (all foretick.PlayerReport) {
	for _, p := range bots.Players {
		if p.EndReason != "finished" || p.MetresMoved < 10 {
			t.Errorf("got %+v", p)
		}
		all.Ticks, all.Corrections, all.LateInputs, all.Reconnects = all.Ticks+p.Ticks, all.Corrections+p.Corrections, all.LateInputs+p.LateInputs, all.Reconnects+p.Reconnects
		all.Shots, all.ShotsResolved, all.PacketsLost = all.Shots+p.Shots, all.ShotsResolved+p.ShotsResolved, all.PacketsLost+p.PacketsLost
		all.DownKbps, all.LongestSilenceMillis = max(all.DownKbps, p.DownKbps), max(all.LongestSilenceMillis, p.LongestSilenceMillis)
	}
	t.Logf("%d bots: %d ticks, %d corrections, %d late inputs, %d reconnects, %d of %d shots resolved, %d packets lost; at worst %.1f kbps and %d ms of silence",
		len(bots.Players), all.Ticks, all.Corrections, all.LateInputs, all.Reconnects, all.ShotsResolved, all.Shots, all.PacketsLost, all.DownKbps, all.LongestSilenceMillis)
	return all
}

func TestBetweenNamespaces(t *testing.T) {
	if *namespaces == 0 {
		t.Skip("it runs in real time; give -namespaces 10m")
	}
	program, name := build(t), fmt.Sprint("foretick-soak-", os.Getpid())
	var in [2]string
	for i := range in {
		command(t, fmt.Sprint("ip netns add ", name, i))
		t.Cleanup(func() { command(t, fmt.Sprint("ip netns delete ", name, i)) })
		in[i] = fmt.Sprint("ip netns exec ", name, i, " ")
	}
	command(t, in[0]+"ip link add wire type veth peer name wire netns "+name+"1")
	for i := range in {
		command(t, fmt.Sprintf("%sip address add 10.77.0.%d/24 dev wire", in[i], i+1))
		command(t, in[i]+"ip link set wire up")
		command(t, in[i]+"nft add table ip soak ; add chain ip soak in { type filter hook input priority 0 ; } ; add rule ip soak in meta l4proto udp numgen random mod 100 < 5 counter drop")
	}
	server := start(t, fmt.Sprintf("%s%s serve -listen 10.77.0.1:0 -lan=false -for %v", in[0], program, *namespaces+10*time.Second))
	bots := start(t, fmt.Sprintf("%s%s bots -n 30 -link rtt=100ms -for %v %s", in[1], program, *namespaces, server.address))
	tenths := time.NewTicker(*namespaces / 10)
	defer tenths.Stop()
	for n := 1; n <= 10; n++ {
		<-tenths.C
		t.Logf("%3d%%: the server holds %.1f MB", 10*n, server.residentMB())
	}
	all, s := sum(t, bots.finish(t)), server.finish(t).Server
	t.Logf("a tick took %d µs at the median and %d µs at the 99th percentile", s.TickP50Micros, s.TickP99Micros)
	for i := range in {
		t.Logf("nftables dropped %s", regexp.MustCompile(`packets \d+`).FindString(command(t, in[i]+"nft list ruleset")))
	}
	if all.PacketsLost == 0 || all.Shots == 0 || s.PlayersJoined != 30 || s.Kicks > 0 {
		t.Errorf("got %+v", s)
	}
}

func TestJunkOnLoopback(t *testing.T) {
	if *junk == 0 {
		t.Skip("it runs in real time; give -junk 20s")
	}
	program := build(t)
	for _, perMilli := range []int{0, 20} {
		server := start(t, fmt.Sprintf("%s serve -listen 127.0.0.1:0 -for %v", program, *junk+2*time.Second))
		bots := start(t, fmt.Sprintf("%s bots -n 4 -behave walk -link rtt=50ms -for %v %s", program, *junk, server.address))
		conn, err := net.Dial("udp", server.address)
		if err != nil {
			t.Fatal(err)
		}
		beat, datagram, sent := time.NewTicker(time.Millisecond), make([]byte, 1200), 0
		for began := time.Now(); time.Since(began) < *junk; <-beat.C {
			for ; sent < int(time.Since(began).Milliseconds())*perMilli; sent++ {
				copy(datagram, []byte{byte(sent % 131), 'F', 'T', 'K', 0, 1, byte(sent), byte(sent >> 8)})
				_, _ = conn.Write(datagram[:sent*37%1200]) // the server may be gone
			}
		}
		beat.Stop()
		all, s := sum(t, bots.finish(t)), server.finish(t).Server
		t.Logf("%d packets of junk: a tick took %d µs at the median and %d µs at the 99th percentile", sent, s.TickP50Micros, s.TickP99Micros)
		if err := conn.Close(); err != nil || all.Reconnects > 0 || all.Corrections*100 > all.Ticks {
			t.Errorf("the players were harmed, or %v", err)
		}
	}
}
