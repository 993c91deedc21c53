// Server runs the toy game that the adapter example joins, on 127.0.0.1:7777.
package main

import (
	"context"
	"log"
	"net"

	"github.com/squadmate/squadmate/examples/adapter/internal/toygame"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:7777")
	if err != nil {
		log.Fatal(err)
	}
	log.Println("listening on", listener.Addr())
	toygame.Serve(context.Background(), listener)
}
