package protocol

import (
	"os"
	"regexp"
	"testing"
)

func TestTheManualsFirstConversationCanBeRead(t *testing.T) {
	page, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	lines := regexp.MustCompile(`(?ms)^(?:bot|server) +→ (.*?\}\])\r?$`).FindAllSubmatch(page, -1)
	if len(lines) != 4 {
		t.Fatalf("found %d messages", len(lines))
	}
	for _, line := range lines {
		d := Decoder{OnMisspelt: func(sent, meant string) { t.Errorf("%s stands for %s", sent, meant) }}
		if message, err := decode(&d, JSON, line[1]); message == nil {
			t.Errorf("%s: %v", line[1], err)
		}
	}
}
