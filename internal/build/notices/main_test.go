package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestEveryLinkedModuleHasANotice(t *testing.T) {
	text, err := gather(runtime.GOOS)
	if err != nil && strings.HasPrefix(err.Error(), "The Go standard library") {
		t.Skipf("this Go was packaged without its licence: %v", err)
	}
	for _, want := range []string{"==== The Go standard library", "==== github.com/gorilla/websocket v", "The Prometheus Authors"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing: %v", want, err)
		}
	}
	if strings.Contains(text, "squadmate") || strings.Count(text, "==== github.com/prometheus/client_golang") != 1 {
		t.Error("our own module is listed, or another twice")
	}
}

func TestAModuleWithoutALicenceIsAnError(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"license.go", "LICENSE.txt"} {
		if _, err := noticesIn(folder); err == nil {
			t.Fatalf("no error before %s is there", name)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(name+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := noticesIn(folder); !slices.Equal(got, []string{"LICENSE.txt"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
