package lobby

import (
	"context"
	"errors"
	"time"
)

func defaultPing(context.Context, string) (time.Duration, error) { return 0, errors.ErrUnsupported }
