package physics_test

import (
	"testing"

	"github.com/foretick/foretick/internal/testrun"
)

func TestMain(m *testing.M) { testrun.VirtualTime(m) }
