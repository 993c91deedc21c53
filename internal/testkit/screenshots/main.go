// Command screenshots makes the screenshots of the README and the docs. Each is of
// a seeded game of the stock brains, shown by the real page in Chromium.
//
//	go run ./internal/testkit/screenshots docs/images [NAME...]
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/browsertest"
)

const (
	seed    = 1
	timeout = 10 * time.Minute // for one picture
)

// pictures makes the contents of each file, in a tab of its own.
var pictures = map[string]func(tab context.Context) ([]byte, error){
	"demo.png": capturePlayer, "demo.gif": captureFight, "phone.png": capturePhone,
	"inspector.png": captureInspector, "report.png": captureReport,
}

func main() {
	all := slices.Sorted(maps.Keys(pictures))
	if len(os.Args) < 2 || slices.ContainsFunc(os.Args[2:], func(name string) bool { return pictures[name] == nil }) {
		fmt.Fprintf(os.Stderr, "usage: screenshots FOLDER [%s]\n", strings.Join(all, "] ["))
		os.Exit(2)
	}
	folder := os.Args[1]
	names := os.Args[2:]
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if err := save(folder, name); err != nil {
			fmt.Fprintf(os.Stderr, "screenshots: %s: %v\n", name, err)
			os.Exit(1)
		}
	}
}

func save(folder, name string) error {
	chromium, err := browsertest.Find()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	tab, stop := browsertest.Launch(ctx, chromium)
	defer stop()
	contents, err := pictures[name](tab)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), contents, 0o644)
}

// screenshot takes the steps, and returns a PNG of the window.
func screenshot(tab context.Context, steps ...chromedp.Action[chromedp.Void]) ([]byte, error) {
	if err := chromedp.Do(tab, steps...); err != nil {
		return nil, err
	}
	return chromedp.Run(tab, chromedp.CaptureScreenshot())
}
