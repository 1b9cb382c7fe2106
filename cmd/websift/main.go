// Websift turns web pages into structured data. Run "websift help" for its
// commands.
package main

import (
	"os"

	"github.com/websift/websift/internal/cli"
)

func main() { os.Exit(cli.Main()) }
