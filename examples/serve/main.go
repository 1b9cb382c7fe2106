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
	password := flag.String("password", "", "put the pages behind a login form that takes `WORD`")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: serve [-port N] [-password WORD] FOLDER")
	}
	folder, err := os.OpenRoot(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", *port))
	if err != nil {
		log.Fatal(err)
	}
	site := http.FileServerFS(folder.FS())
	if *password != "" {
		site = behindLogin(site, *password)
	}
	log.Printf("Serving %s at http://%s/ until Ctrl-C.", flag.Arg(0), listener.Addr())
	log.Fatal(http.Serve(listener, site))
}
