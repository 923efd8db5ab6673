//go:build unix

package cli

import (
	"context"
	"errors"
	"syscall"
	"testing"
)

func TestASignalLetsWorkFinish(t *testing.T) {
	finished := false
	err := deferSignals(t.Context(), func(ctx context.Context) error {
		if err := syscall.Kill(syscall.Getpid(), syscall.SIGTERM); err != nil {
			return err
		}
		<-ctx.Done()
		finished = true
		return nil
	})
	if stopped, ok := errors.AsType[interruption](err); !ok || stopped.status() != 143 || !finished {
		t.Errorf("error %v, finished %v", err, finished)
	}
}
