package match

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestAnotherProtocolIsRefusedByName(t *testing.T) {
	refusal := new(Door).greet(time.Now(), &applicant{}, wire.JSON(wire.KindHello, wire.Hello{Protocol: wire.Protocol + 1})[1:])
	if refusal == nil || refusal.Cause != link.WrongProtocol || !strings.Contains(refusal.Error(), "the host speaks protocol") {
		t.Errorf("got %v", refusal)
	}
}
