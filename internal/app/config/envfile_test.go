package config

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

const untidyFile = `
# a comment
BOT_COUNT = 2   # two
export bot_name="Сидор # 1" # quoted
BOT_TOKEN=pa$WORD#1==
	BOT_MAP='C:\new\maps'
BOT_TEAM=red
BOT_TEAM= # the later line wins
`

func TestAnEnvFileAsWindowsSavesIt(t *testing.T) {
	crlf := strings.ReplaceAll(untidyFile, "\n", "\r\n")
	utf16 := []byte{0xff, 0xfe}
	for _, r := range crlf {
		utf16 = append(utf16, byte(r), byte(r>>8))
	}
	want := Environment{"BOT_COUNT": "2", "BOT_NAME": "Сидор # 1", "BOT_TOKEN": "pa$WORD#1==", "BOT_MAP": `C:\new\maps`}
	for _, content := range []string{untidyFile, "\ufeff" + crlf, string(utf16)} {
		if got, err := ReadEnvFile(writeFile(t, content)); err != nil || !maps.Equal(got, want) {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestEnvFileErrorsGiveEveryLineAndNoContent(t *testing.T) {
	_, err := parseEnvFile("a.env", "A=1\ns3cret\nBOT_TOKEN=\"s3cret\nBOT_TOKEN='s3'cret\n")
	if err == nil || strings.Contains(err.Error(), "s3") || !regexp.MustCompile(`(?s)a.env:2: .*a.env:3: .*a.env:4: `).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func FuzzEnvFile(f *testing.F) {
	f.Add(untidyFile)
	f.Add("A=“b”\nB='")
	onlyLineNumbers := regexp.MustCompile(`^(f:\d+: (expected NAME=value|a value that starts with a quote)[^\n]*\n?)+$`)
	f.Fuzz(func(t *testing.T, text string) {
		environment, err := parseEnvFile("f", text)
		if err != nil && !onlyLineNumbers.MatchString(err.Error()) {
			t.Errorf("the error is %q", err)
		}
		for name, value := range environment {
			if value == "" || !strings.Contains(text, value) || name != strings.ToUpper(name) {
				t.Errorf("%q=%q is not in the file", name, value)
			}
		}
	})
}
