package launch

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/squadmate/squadmate/internal/app/config"
)

// Listen opens the address that a variable gives. Its error says what to change.
func Listen(variable string, address config.Address) (net.Listener, error) {
	listener, err := net.Listen("tcp", string(address))
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s (%w); set %s to another address, or to 127.0.0.1:0 for any free port", address, err, variable)
	}
	return listener, nil
}

// PageURL returns the address at which a browser on this machine finds a listener.
func PageURL(listener net.Listener) string {
	return "http://" + config.Address(listener.Addr().String()).Local() + "/"
}

// serve answers requests until stop is called, which closes the listener.
func serve(listener net.Listener, handler http.Handler, log *slog.Logger) (stop func()) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("BOT_HTTP_ADDR is no longer served", "error", err)
		}
	}()
	return func() {
		_ = server.Close() // it fails only if the listener is closed already
		<-done
	}
}
