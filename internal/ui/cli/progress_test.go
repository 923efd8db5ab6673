package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	for lasts, want := range map[time.Duration]string{
		progressDelay / 2:                  "",
		progressDelay + progressInterval/2: eraseLine + `crlint: loading \x1b a ...` + eraseLine,
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			update, done := showProgress(&terminal, 27)
			update("loading \x1b a long name")
			time.Sleep(lasts)
			done()
			if terminal.String() != want {
				t.Errorf("after %v: got %q, want %q", lasts, &terminal, want)
			}
		})
	}
}
