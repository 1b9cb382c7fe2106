// Package cli is the command line. Each command has one file, which reads
// flags, makes a call and writes the result; root.go lists the commands, and
// inputs.go and outputs.go hold the flags that they share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// commands lists every command; help sorts them by name.
func commands(a *app) []*cobra.Command {
	var list []*cobra.Command
	for _, command := range []func(*app) *cobra.Command{
		// One line a command, in name order.
		changesCommand,
		checkCommand,
		crawlCommand,
		diffCommand,
		exportCommand,
		extractCommand,
		getCommand,
		learnCommand,
		matchCommand,
		mcpCommand,
		productsCommand,
		readCommand,
		repairCommand,
		searchCommand,
		serveCommand,
		studioCommand,
		tablesCommand,
		workerCommand,
	} {
		list = append(list, command(a))
	}
	return list
}

// version is set by the linker in a release.
var version string

// Main runs the process's command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks for a clean stop, and a second one kills.
	context.AfterFunc(ctx, stop)
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run runs one command line and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr}
	return a.run(newRoot(a), args)
}

func (a *app) run(root *cobra.Command, args []string) int {
	// Cobra checks flags and arguments before this hook, so an error that
	// comes earlier is one of usage.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		if started = err == nil; !started {
			return err
		}
		return spareDatabase(flagValue(cmd, "db"), flagValue(cmd, "output"))
	}
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	cmd, err := root.ExecuteContextC(a.ctx)
	for _, cleanup := range a.cleanups {
		cleanup()
	}
	switch {
	case err == nil:
	case a.ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(a.ctx))):
		a.errorf("interrupted")
	case started:
		a.errorf("%v", err)
	default:
		a.errorf("%v\nUsage: %s\nRun '%s --help' for more.", err, cmd.UseLine(), cmd.CommandPath())
	}
	return a.status()
}

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "websift COMMAND",
		Short: "Turn web pages into structured data",
		Long: `Websift turns web pages into structured data, with no scraper to write.

An INPUT is a file (HTML, JSON, a feed, MHTML, HAR or WARC), a folder, an http(s)
URL, "-" for standard input, or @FILE for a list of them. The exit status is 0 on
success, 1 when a page did not match or nothing was found, and 2 on an error.`,
		Example: `  websift extract pages/                       # similar pages in, a table out
  websift read https://example.com/story       # any page as Markdown
  websift learn pages/ --example title=Metropolis -o film.sift
  websift match film.sift pages/ -o films.csv
  websift products shop.html                   # names and prices`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().Bool("version", false, "print the version") // cobra's own would take -v too
	root.SetVersionTemplate("websift {{.Version}}\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.AddCommand(commands(a)...)
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// completeWith makes the shell offer a flag's few possible values.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	if err := cmd.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(fmt.Sprintf("cli: %v", err))
	}
}
