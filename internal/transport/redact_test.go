package transport

import (
	"net/http"
	"strings"
	"testing"
)

func TestAllThatARequestCarriesIsHiddenInTheServersWords(t *testing.T) {
	server := newServer(t, Options{URL: "ws://me:pass-1@host/v2/key%201/key-2?q=key/3", Header: http.Header{"Cookie": {"a=key-4; b=key-5"}}})
	target, _ := server.Target(Request{})
	const words = "v2: pass-1 bWU6cGFzcy0x key 1 key%201 key-2 key/3 key%2F3 key-4 key-5"
	if got, want := Redact(words, target.Secrets()...), "v2:"+strings.Repeat(" [token]", 9); got != want {
		t.Errorf("got %q", got)
	}
}

func TestASecretWithinAnotherOrWithinTheMarkLeavesNothing(t *testing.T) {
	if got := Redact("[token] abcd-efgh", "abcd", "token", "abcd-efgh"); got != "[token] [token]" {
		t.Errorf("got %q", got)
	}
}

func TestLongWordsAreNotCutInsideASecret(t *testing.T) {
	secret := strings.Repeat("s", maxQuotedBytes)
	if got := Redact(Quote("bad token "+secret), secret); got != `"bad token..."` {
		t.Errorf("got %s", got)
	}
}
