// Package jobs has one function for each thing that websift does with pages.
// The command line, the server, the studio, the MCP server and the public
// package only translate to and from these.
//
// A job takes a context that stops it, an Input and a struct of options. It
// returns an error only if it cannot go on; what concerns one page or one field
// is a Notice. Nothing here imports a database or a browser.
package jobs
