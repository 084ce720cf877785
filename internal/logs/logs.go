// Package logs says where a log goes when a config names none.
package logs

import (
	"context"
	"log/slog"
)

// OrDefault is log, unless that is nil. Then warnings and errors go to slog.Default as it
// is now, since nothing may go wrong in silence, and the rest nowhere, since nobody asked.
func OrDefault(log *slog.Logger) *slog.Logger {
	if log != nil {
		return log
	}
	return Warnings(slog.Default())
}

// Warnings passes on to log only warnings and errors.
func Warnings(log *slog.Logger) *slog.Logger { return slog.New(warnings{log.Handler()}) }

type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}

func (w warnings) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warnings{w.Handler.WithAttrs(attrs)}
}

func (w warnings) WithGroup(name string) slog.Handler { return warnings{w.Handler.WithGroup(name)} }
