package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// An interruption is a signal that ended the run.
type interruption struct{ signal syscall.Signal }

func (i interruption) Error() string { return "stopped by a signal: " + i.signal.String() }

// status is what a shell reports for a process that the signal killed.
func (i interruption) status() int { return 128 + int(i.signal) }

// deferSignals runs work that makes temporary files. A signal cancels its context and does not end
// the process, so that work can remove them; a second signal does.
func deferSignals(ctx context.Context, work func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		if s, ok := (<-signals).(syscall.Signal); ok {
			signal.Stop(signals)
			cancel(interruption{s})
		}
	}()
	err := work(ctx)
	signal.Stop(signals)
	close(signals)
	<-watched
	if stopped, ok := errors.AsType[interruption](context.Cause(ctx)); ok {
		return stopped
	}
	return err
}
