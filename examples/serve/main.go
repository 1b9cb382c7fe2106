// Command serve puts a folder of example pages on this machine's loopback
// address, to try the crawler on:
//
//	go run ./examples/serve examples/shop
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
)

func main() {
	log.SetFlags(0)
	port := flag.Int("port", 8000, "the port to listen on")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: serve [-port N] FOLDER")
	}
	folder, err := os.OpenRoot(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("Serving %s at http://%s/ until Ctrl-C.", flag.Arg(0), listener.Addr())
	log.Fatal(http.Serve(listener, http.FileServerFS(folder.FS())))
}
