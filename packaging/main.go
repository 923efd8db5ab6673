// Packaging compiles crlint, and wraps each binary as an npm package, a wheel and a plain archive.
// Each holds the binary itself, so installing one runs no script and downloads nothing else.
// The script packaging/build runs it.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/source/atomicfile"
)

const (
	summary  = "Finds the AWS CDK and CloudFormation custom resources that will hang a stack or delete data."
	homepage = "https://github.com/crlint/crlint"
)

// A release is one version of the source, and where its packages go.
type release struct {
	source, out string
	version     version
	readme      []byte
}

// A binary is crlint for one target.
type binary struct {
	target
	content  []byte
	licences []byte // of all that is linked into it
}

func main() {
	var (
		source, tag string
		all         bool
	)
	command := &cobra.Command{
		Use:   "packaging/build [flags] OUTDIR",
		Short: "Write the npm tarballs, wheels and archives of crlint to OUTDIR",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			command.SilenceUsage = true
			return build(source, args[0], tag, all)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "cross-compile for every platform, with the zig on PATH")
	command.Flags().StringVar(&tag, "version", "v0.0.0-dev.0", "the `version`, such as v1.2.3 or v1.2.3-rc.1")
	command.Flags().StringVar(&source, "source", ".", "the `directory` of the checkout")
	command.Flag("source").Hidden = true
	if command.Execute() != nil {
		os.Exit(2)
	}
}

func build(source, out, tag string, all bool) (err error) {
	r := release{source: source, out: out}
	if r.version, err = parseVersion(tag); err != nil {
		return err
	}
	if r.readme, err = os.ReadFile(filepath.Join(source, "README.md")); err != nil {
		return err
	}
	chosen, err := chooseTargets(all)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	for _, t := range chosen {
		fmt.Fprintf(os.Stderr, "compiling for %s/%s\n", t.goos, t.goarch)
		b, err := r.compile(t)
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.goos, t.goarch, err)
		}
		if err := errors.Join(r.writeArchive(b), r.writeWheel(b), r.writePlatformPackage(b)); err != nil {
			return err
		}
	}
	return r.writeMainPackage(chosen)
}

// writeArchive writes the archive that the Action downloads.
func (r release) writeArchive(b binary) error {
	rules, err := os.ReadFile(filepath.Join(r.source, "rules.md"))
	if err != nil {
		return err
	}
	return r.write(fmt.Sprintf("crlint_v%s_%s_%s.tar.gz", r.version.semantic, b.goos, b.goarch), tarball, []member{
		{b.command(), b.content, executable},
		{"README.md", r.readme, plain},
		{"rules.md", rules, plain},
		{licencesName, b.licences, plain},
	})
}

// write writes one package, and prints its path.
func (r release) write(name string, pack func([]member) ([]byte, error), members []member) error {
	path := filepath.Join(r.out, name)
	content, err := pack(members)
	if err == nil {
		err = atomicfile.Write(path, content)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	fmt.Println(path)
	return nil
}
