//go:build !js

package direct

import (
	"context"

	"github.com/pion/ice/v4"
	"github.com/pion/stun/v4"
)

// connectICE joins two native machines. The link is sealed already, so its datagrams go bare.
func connectICE(ctx context.Context, a *attempt) error {
	agent, err := newAgent(a.network)
	if err != nil {
		return err
	}
	defer agent.GracefulClose() //nolint:errcheck // nothing more is to be sent
	defer context.AfterFunc(ctx, func() { _ = agent.Close() })()

	local, err := gatherICE(ctx, agent)
	if err != nil {
		return err
	}
	a.describe(local)
	remote, err := a.awaitRemote(ctx)
	if err != nil {
		return err
	}
	if err := addCandidates(agent, remote); err != nil {
		return err
	}
	meet := agent.Accept
	if a.offers {
		meet = agent.Dial
	}
	conn, err := meet(ctx, remote.ufrag, remote.password)
	if err != nil {
		return err
	}
	a.open(func(data []byte) { _, _ = conn.Write(data) }) // as if it were lost
	return a.carry(conn)
}

func newAgent(n network) (*ice.Agent, error) {
	server, err := stun.ParseURI("stun:" + n.stun)
	if err != nil {
		return nil, err
	}
	options := []ice.AgentOption{
		ice.WithUrls([]*stun.URI{server}),
		ice.WithSTUNGatherTimeout(gatherPatience),
		ice.WithNetworkTypes([]ice.NetworkType{ice.NetworkTypeUDP4, ice.NetworkTypeUDP6}),
		ice.WithCandidateTypes([]ice.CandidateType{ice.CandidateTypeHost, ice.CandidateTypeServerReflexive}),
		ice.WithMulticastDNSMode(ice.MulticastDNSModeDisabled),
		ice.WithIPFilter(n.localFilter()),
		ice.WithRemoteIPFilter(n.remoteFilter()),
		ice.WithMaxBindingRequests(maxChecks),
		ice.WithLoggerFactory(pionLog()),
	}
	if n.loopback {
		options = append(options, ice.WithIncludeLoopback())
	}
	return ice.NewAgentWithOptions(options...)
}

func gatherICE(ctx context.Context, agent *ice.Agent) (d description, err error) {
	var lines []string
	gathered := make(chan struct{})
	err = agent.OnCandidate(func(c ice.Candidate) {
		if c == nil {
			close(gathered)
			return
		}
		lines = append(lines, c.Marshal())
	})
	if err != nil {
		return d, err
	}
	if err := agent.GatherCandidates(); err != nil {
		return d, err
	}
	select {
	case <-gathered:
	case <-ctx.Done():
		return d, ctx.Err()
	}
	d.candidates = parseCandidates(lines)
	d.ufrag, d.password, err = agent.GetLocalUserCredentials()
	return d, err
}

func addCandidates(agent *ice.Agent, remote description) error {
	for i := range remote.candidates {
		c, err := ice.UnmarshalCandidate(remote.candidateLine(i))
		if err != nil {
			return err
		}
		if err := agent.AddRemoteCandidate(c); err != nil {
			return err
		}
	}
	return nil
}
