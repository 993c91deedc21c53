package launch

import (
	"fmt"
	"net"
	"os"

	"github.com/squadmate/squadmate/internal/app/config"
)

// inContainer knows the marks of Docker, Podman and Kubernetes. Tests replace it.
var inContainer = func() bool {
	_, docker := os.Stat("/.dockerenv")
	_, podman := os.Stat("/run/.containerenv")
	return docker == nil || podman == nil || os.Getenv("KUBERNETES_SERVICE_HOST") != ""
}

// publishedPort returns the port of a listener that is reached from outside a
// container, at an address that only the host knows. For any other it returns 0.
func publishedPort(listener net.Listener) int {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() && inContainer() {
		return address.Port
	}
	return 0
}

// DescribeAddress says where a person finds what a listener serves.
func DescribeAddress(listener net.Listener) string {
	if port := publishedPort(listener); port != 0 {
		return fmt.Sprintf("port %d of this container", port)
	}
	return PageURL(listener)
}

// unreachableHint explains why a container may not reach the server, if it knows a reason.
func (s Server) unreachableHint() string {
	if config.Address(net.JoinHostPort(s.URL.Hostname(), "0")).IsLoopback() && inContainer() {
		return "in a container, localhost is the container itself, and Docker's machine is host.docker.internal"
	}
	return ""
}
