package launch

import (
	"net/url"
	"strings"
	"testing"
)

func TestInAContainerNoAddressPassesForTheHosts(t *testing.T) {
	defer func(original func() bool) { inContainer = original }(inContainer)
	for contained, address := range map[bool]string{true: "port 9090 of this container", false: "http://127.0.0.1:9090/"} {
		inContainer = func() bool { return contained }
		if got := DescribeAddress(publicListener{}); got != address {
			t.Errorf("got %q, want %q", got, address)
		}
		for host, isLocal := range map[string]bool{"localhost:7000": true, "[::1]:7000": true, "game:7000": false} {
			hint := Server{URL: &url.URL{Host: host}}.unreachableHint()
			if strings.Contains(hint, "host.docker.internal") != (contained && isLocal) {
				t.Errorf("%s, in a container %v: %q", host, contained, hint)
			}
		}
	}
}
