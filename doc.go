// Package websift turns web pages into structured data.
//
// A [Template] is a page with holes in it, matched like a regular expression
// over HTML elements. [Compile] one that you wrote, then [Template.Match] gives
// a [Record], which [Record.Unmarshal] puts into a struct of your own.
//
// The package reads no file and makes no request: it takes each [Page] as bytes.
// The manual in the repository's docs folder describes the template language.
package websift
