package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/transport"
)

func relayCommand(flags *flag.FlagSet) action {
	var l relay.Config
	listen := flags.String("listen", "127.0.0.1:7781", "the UDP `address` to listen on")
	flags.IntVar(&l.Rooms, "rooms", 1024, "the most `rooms`")
	flags.IntVar(&l.RoomsPerAddress, "rooms-per-address", 8, "the most `rooms` that one address may open")
	flags.IntVar(&l.Members, "members", 64, "the most `machines` in a room")
	flags.IntVar(&l.MembersPerAddress, "members-per-address", 128, "the most `machines` at one address")
	flags.IntVar(&l.Kbps, "kbps", 4000, "the `rate` at which one machine may send")
	browsers := declareBrowsers(flags)
	newLog := declareLog(flags)
	return func(ctx context.Context, _ string, out output) error {
		if min(l.Rooms, l.RoomsPerAddress, l.Members, l.MembersPerAddress, l.Kbps) < 1 {
			return misuse{errors.New("each limit must be at least 1")}
		}
		log := newLog(out.log)
		socket, err := listenForMembers(*listen, browsers, log)
		if err != nil {
			return err
		}
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
		log.Info("listening on " + socket.LocalAddr().String())
		stats := relay.NewServer(socket, l).Run(ctx)
		log.Info("stopped", "rooms", stats.Rooms, "forwarded", stats.Forwarded, "throttled", stats.Throttled, "dropped", stats.Dropped, "stun", stats.Bindings)
		return socket.Close()
	}
}

func listenForMembers(address string, browsers *browserFlags, log *slog.Logger) (transport.Transport, error) {
	if err := browsers.check(); err != nil {
		return nil, misuse{err}
	}
	udp, err := transport.ListenUDP(address)
	if err != nil || browsers.address == "" {
		return udp, err
	}
	native, _ := udp.LocalAddr().AddrPort()
	pages, err := browsers.listen(native.Port(), log)
	if err != nil {
		return nil, errors.Join(err, udp.Close())
	}
	return transport.Merge(udp, pages), nil
}
