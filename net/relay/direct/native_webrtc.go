//go:build !js

package direct

import (
	"context"
	"errors"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/webrtc/v4"
)

// sctpBuffer bounds the bytes that a browser can have this end hold of messages that are not whole.
const sctpBuffer = 256 << 10

// connectDataChannel joins a native machine to a browser.
func connectDataChannel(ctx context.Context, a *attempt) error {
	pc, err := newPeerConnection(a.network)
	if err != nil {
		return err
	}
	defer pc.GracefulClose() //nolint:errcheck // nothing more is to be sent
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer context.AfterFunc(ctx, func() { _ = pc.Close() })()
	pc.OnDataChannel(func(*webrtc.DataChannel) { fail(errors.New("the other end opened a second channel")) })

	channel, err := pc.CreateDataChannel("", &webrtc.DataChannelInit{
		Ordered: new(false), MaxRetransmits: new(uint16(0)), Negotiated: new(true), ID: new(uint16(0)),
	})
	if err != nil {
		return err
	}
	opened := make(chan struct{})
	channel.OnOpen(func() { close(opened) })
	if err := a.negotiate(ctx, pionConnection{pc}); err != nil {
		return err
	}
	select {
	case <-opened:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	stream, err := channel.Detach()
	if err != nil {
		return err
	}
	a.open(func(data []byte) {
		if channel.BufferedAmount() < maxBacklog {
			_, _ = stream.Write(data) // as if it were lost
		}
	})
	return a.carry(stream)
}

func newPeerConnection(n network) (*webrtc.PeerConnection, error) {
	s := webrtc.SettingEngine{LoggerFactory: pionLog()}
	s.SetSTUNGatherTimeout(gatherPatience)
	s.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	s.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	s.SetIPFilter(n.localFilter())
	s.SetRemoteIPFilter(n.remoteFilter())
	s.SetIncludeLoopbackCandidate(n.loopback)
	s.SetICEMaxBindingRequests(maxChecks)
	s.SetSCTPMaxReceiveBufferSize(sctpBuffer)
	s.SetSCTPMinCwnd(maxBacklog) // the link has congestion control of its own, which does not take loss for it
	s.DetachDataChannels()
	api := webrtc.NewAPI(webrtc.WithSettingEngine(s), webrtc.WithMediaEngine(new(webrtc.MediaEngine)), webrtc.WithInterceptorRegistry(new(interceptor.Registry)))
	return api.NewPeerConnection(webrtc.Configuration{ICEServers: []webrtc.ICEServer{{URLs: []string{"stun:" + n.stun}}}})
}

type pionConnection struct{ *webrtc.PeerConnection }

func (pc pionConnection) gather(ctx context.Context, offer bool) (sdp string, err error) {
	var local webrtc.SessionDescription
	if offer {
		local, err = pc.CreateOffer(nil)
	} else {
		local, err = pc.CreateAnswer(nil)
	}
	if err != nil {
		return "", err
	}
	gathered := webrtc.GatheringCompletePromise(pc.PeerConnection)
	if err := pc.SetLocalDescription(local); err != nil {
		return "", err
	}
	select {
	case <-gathered:
		return pc.LocalDescription().SDP, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (pc pionConnection) setRemote(_ context.Context, sdp string, offer bool) error {
	remote := webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: sdp}
	if offer {
		remote.Type = webrtc.SDPTypeOffer
	}
	return pc.SetRemoteDescription(remote)
}
