package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSecretsAppearInNoError(t *testing.T) {
	for _, entry := range []string{
		"BOT_SERVER_URL=ws://me:s3cret@host:port/?key=s3cret",
		"BOT_SERVER_URL=ws://me:1234/s3cret@host",
		"BOT_HEADERS=Bearer s3cret",
		"BOT_TOKEN_FILE=s3cret",
		"BOT_TOKEN_FILE=" + strings.Repeat("s3cret", 100),
		"BOT_TOKNE=s3cret",
	} {
		all, err := parse(entry)
		if err == nil {
			_, err = all.Tokens()
		}
		if err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}

func TestSecretsAreHiddenWhenPrintedOrRepeated(t *testing.T) {
	all, err := parse("BOT_SERVER_URL=wss://me:s3cret-1@host/ws?key=s3cret%2F2&v=1", "BOT_TOKEN=s3cret-3",
		"BOT_HEADERS=Authorization: Bearer s3cret-4, Cookie: a=s3cret-5; b=s3cret-6", "BOT_HTTP_TOKEN=s3cret-7")
	if err != nil {
		t.Fatal(err)
	}
	if printed := fmt.Sprintf("%+v", all.Bots); strings.Contains(printed, "s3cret") || !strings.Contains(printed, "wss://host/ws") {
		t.Error(printed)
	}
	tokens, _ := all.Tokens()
	got := all.Redactor(tokens)("1 of s3cret-1 s3cret/2 s3cret%2F2 s3cret-3 s3cret-4 s3cret-5 s3cret-6 s3cret-7")
	if want := "1 of" + strings.Repeat(" [hidden]", 8); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTokenFiles(t *testing.T) {
	three := "BOT_TOKEN_FILE=" + writeFile(t, "\ufeff# staging\r\na \r\n\r\n\"b\"\r\n#c")
	for _, c := range []struct {
		entries []string
		want    []string
		problem string
	}{
		{entries: []string{three, "BOT_COUNT=3"}, want: []string{"a", "b", "#c"}},
		{entries: []string{"BOT_TOKEN_FILE=" + writeFile(t, "a\n"), "BOT_COUNT=3"}, want: []string{"a"}},
		{entries: []string{three, "BOT_FILL=4"}, problem: "3 tokens for 4 bots"},
		{entries: []string{"BOT_TOKEN_FILE=" + writeFile(t, "\n")}, problem: "0 tokens"},
		{entries: []string{three, "BOT_TOKEN=a"}, problem: "both set"},
	} {
		all, _ := parse(c.entries...)
		got, err := all.Tokens()
		if c.problem != "" && !strings.Contains(fmt.Sprint(err), c.problem) || c.problem == "" && (err != nil || !slices.Equal(got, c.want)) {
			t.Errorf("%v: got %q, %v", c.entries, got, err)
		}
	}
}
