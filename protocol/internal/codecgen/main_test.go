package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheGeneratedCodecIsCurrent(t *testing.T) {
	want, err := generate("../..")
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join("../..", outputFile)); !bytes.Equal(got, want) {
		t.Errorf("protocol/%s is stale; run go generate ./protocol", outputFile)
	}
}

func TestAFieldThatWouldNotTravelIsNamed(t *testing.T) {
	for _, field := range []string{"Armour float64", "Armour float64 `wire:\"armour,needed\"`"} {
		dir := t.TempDir()
		source := "package protocol\ntype Entity struct {\nTeam string `wire:\"team\"`\n" + field + "\n}"
		if err := os.WriteFile(filepath.Join(dir, "entity.go"), []byte(source), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := generate(dir); err == nil || !strings.Contains(err.Error(), "Entity.Armour") {
			t.Errorf("%s: got %v", field, err)
		}
	}
}
