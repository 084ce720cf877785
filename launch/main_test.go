package launch

import (
	"testing"

	"github.com/foretick/foretick/internal/testrun"
)

func TestMain(m *testing.M) { testrun.RealTime(m) }
