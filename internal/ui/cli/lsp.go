package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/ui/lsp"
)

const lspHelp = `lsp is a language server, for an editor to start. It speaks on standard input and output.

It shows findings as you type, offers their fixes and suppressions, and explains a resource on
hover. Each folder of the editor is linted as the crlint command would lint it there.`

// exitNoShutdown is the status that the protocol prescribes for an exit without a shutdown request.
const exitNoShutdown = 1

func (a *app) lspCommand() *cobra.Command {
	var config string
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server for an editor",
		Long:  lspHelp,
		Args:  arguments(cobra.NoArgs),
		RunE: func(command *cobra.Command, _ []string) error {
			err := lsp.Serve(command.Context(), a.stdin, a.stdout, lsp.Options{Version: currentVersion(), Config: a.optionalPath(config), Log: a.stderr})
			if errors.Is(err, lsp.ErrNoShutdown) {
				a.status = exitNoShutdown
				return nil
			}
			return err
		},
	}
	command.Flags().StringVar(&config, "config", "", "read settings from this `file` (default: the nearest .crlint.yaml of each folder)")
	command.Flags().Bool("stdio", true, "has no effect; some editors pass it")
	return command
}
