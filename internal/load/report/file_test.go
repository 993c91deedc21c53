package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"
)

// leaves returns each number, text and switch of a JSON document, by its path.
func leaves(t *testing.T, data []byte) map[string]any {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var root any
	if err := decoder.Decode(&root); err != nil {
		t.Fatal(err)
	}
	found := map[string]any{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, inner := range value {
				walk(path+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), inner)
			}
		default:
			found[path] = value
		}
	}
	walk("", root)
	return found
}

// Every later release must open this file whole, so never write it again.
func TestAReportOfVersion1LosesNothingInAMerge(t *testing.T) {
	const path = "testdata/version-1.json"
	merged, err := Merge([]string{path}, Logs{})
	if err != nil {
		t.Fatal(err)
	}
	judge(t, merged, merged.Verdict.Thresholds())
	stored, _ := os.ReadFile(path)
	written, _ := merged.JSON()
	got := leaves(t, written)
	for key, want := range leaves(t, stored) {
		if key != ".version" && got[key] != want {
			t.Errorf("%s is %v, and was %v", key, got[key], want)
		}
	}
}

func TestNothingInAnEmptyReportIsSavedAsNull(t *testing.T) {
	data, _ := New(Process{}, &Report{}).JSON()
	for key, value := range leaves(t, data) {
		if value == nil {
			t.Errorf("%s is null", key)
		}
	}
}
