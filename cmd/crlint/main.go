// Crlint finds the CloudFormation and CDK custom resources that will hang a deployment, fail it
// or delete data. Run "crlint --help" for its usage. It is also a tool for "go vet -vettool".
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/crlint/crlint/internal/cli"
	"github.com/crlint/crlint/internal/vet"
)

func main() {
	delayFirstCollection()
	if vet.IsInvocation(os.Args[1:]) {
		os.Exit(vet.Main(os.Args[1:]))
	}
	os.Exit(cli.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// delayFirstCollection lets the heap reach 32 MB, not 4, before garbage is first collected.
// Most runs end before that. Longer ones go on at the usual pace, so their peak stays the same.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
