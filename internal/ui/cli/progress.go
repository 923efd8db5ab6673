package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/ui/report"
)

const (
	progressDelay    = time.Second
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// options returns what lint needs to load the paths. On a terminal, a run that lasts shows a
// progress line: call done before printing anything.
func (a *app) options(c *config.Config, args []string) (options lint.Options, done func()) {
	options = lint.Options{Dir: a.dir, Paths: args, Stdin: a.stdin, Config: c}
	file, _ := a.stderr.(*os.File)
	if !isTerminal(a.stderr) {
		return options, func() {}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	options.Progress, done = showProgress(a.stderr, width)
	return options, done
}

// showProgress keeps the latest activity on one line, from progressDelay on until done erases it.
func showProgress(w io.Writer, width int) (update func(activity string), done func()) {
	var (
		activity atomic.Value
		drawing  sync.WaitGroup
		stop     = make(chan struct{})
		start    = time.Now()
	)
	activity.Store("starting")
	drawing.Go(func() {
		for wait, drawn := progressDelay, false; ; wait, drawn = progressInterval, true {
			select {
			case <-time.After(wait):
				line := report.Line(fmt.Sprintf("crlint: %s (%ds)", activity.Load(), time.Since(start)/time.Second))
				_, _ = io.WriteString(w, eraseLine+runewidth.Truncate(line, width-1, "..."))
			case <-stop:
				if drawn {
					_, _ = io.WriteString(w, eraseLine)
				}
				return
			}
		}
	})
	return func(text string) { activity.Store(text) }, sync.OnceFunc(func() { close(stop); drawing.Wait() })
}
