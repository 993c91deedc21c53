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
	text, err := gather("../../../cmd/bot", runtime.GOOS)
	for _, want := range []string{"==== The Go standard library", "==== github.com/gorilla/websocket v", "The Prometheus Authors", "/squadmate ===="} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing: %v", want, err)
		}
	}
	if strings.Count(text, "==== github.com/prometheus/client_golang") != 1 {
		t.Error("a module is listed twice")
	}
	// Some systems package Go without its licence.
	if _, modules, _ := strings.Cut(text, "==== github.com/"); strings.Contains(modules, unlicensed) {
		t.Error("a module that bot links has no licence")
	}
}

func TestAModuleWithoutALicenceIsNamedSo(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"license.go", "LICENSE.txt"} {
		if got, err := noticesIn(folder); !slices.Equal(got, []string{unlicensed}) {
			t.Fatalf("before %s is there: %q, %v", name, got, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(name+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := noticesIn(folder); !slices.Equal(got, []string{"LICENSE.txt"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
