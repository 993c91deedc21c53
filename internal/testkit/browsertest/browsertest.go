// Package browsertest drives headless Chromium for the tests of our pages.
package browsertest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

// stepTimeout bounds every step. It is long because test machines are busy.
const stepTimeout = time.Minute

// browsers lists the names under which Chromium is looked for.
var browsers = []string{"chromium", "chromium-browser", "google-chrome"}

// Find returns the path of Chromium, for use outside tests.
func Find() (string, error) {
	for _, name := range browsers {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("there is no chromium on the PATH")
}

// Launch returns a context for chromedp that starts the browser at path, with
// an empty profile and none of its own traffic. Calling stop ends the browser.
func Launch(ctx context.Context, path string) (browser context.Context, stop func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(stepTimeout),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("mute-audio", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, options...)
	browser, stopBrowser := chromedp.NewContext(allocator)
	return browser, func() {
		stopBrowser()
		stopAllocator()
	}
}

// Page is a tab in a browser of its own. A step that fails ends the test.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu        sync.Mutex
	tolerated []string
}

// Open shows url in a window of 1280 by 720 until the test ends. Anything that
// the console reports as an error fails the test. Start servers first, so that
// they are stopped last.
func Open(t testing.TB, url string) *Page {
	t.Helper()
	ctx, stop := Launch(context.Background(), sharedtest.Tool(t, browsers...))
	p := &Page{t: t, ctx: ctx}
	var console sync.WaitGroup
	t.Cleanup(func() {
		if t.Failed() {
			_ = p.save("failure") // the browser itself may be what failed
		}
		stop()
		console.Wait()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	messages := chromedp.Console(ctx)
	console.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == "error" || message.IsException()) && !p.tolerates(message.Text) {
				t.Errorf("console: %s (%s:%d)", message.Text, message.URL, message.Line+1)
			}
		}
	})
	p.Resize(1280, 720)
	p.Do(chromedp.Navigate(url))
	return p
}

// Tolerate lets console errors that contain text pass from now on, such as
// the browser's own when a test stops a server.
func (p *Page) Tolerate(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tolerated = append(p.tolerated, text)
}

func (p *Page) tolerates(message string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.tolerated, func(text string) bool { return strings.Contains(message, text) })
}

func run[T any](p *Page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, stepTimeout)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Do runs any of chromedp's actions.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if _, err := run(p, chromedp.Steps(steps...)); err != nil {
		p.t.Fatal(err)
	}
}

// Call sends any command of the DevTools protocol.
func Call[P, R any](p *Page, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, stepTimeout)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	if err != nil {
		p.t.Fatalf("%s: %v", command.Method, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, which may use await.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	value, err := run(p, chromedp.Evaluate[T]("(async () => ("+expression+"))()", chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// Run evaluates a JavaScript expression, which may use await, for its effect.
func (p *Page) Run(expression string) {
	p.t.Helper()
	Eval[chromedp.Void](p, "void ("+expression+")")
}

// Wait waits until a JavaScript expression is truthy.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	p.Until(expression, func() bool { return Eval[bool](p, "Boolean("+expression+")") })
}

// Until calls done, which may itself use the page, until it reports true.
func (p *Page) Until(what string, done func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(stepTimeout); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("not within %v: %s", stepTimeout, what)
		}
	}
}

// Text returns the text of the first element that a CSS selector matches, or "".
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return Eval[string](p, fmt.Sprintf(`document.querySelector(%q)?.textContent ?? ""`, selector))
}

// WaitText waits until the first element that a CSS selector matches holds a text.
func (p *Page) WaitText(selector, text string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("%q in %s", text, selector), func() bool { return strings.Contains(p.Text(selector), text) })
}

// Screenshot saves TEST-name.png in the folder that SQUADMATE_SCREENSHOTS names, if it is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if err := p.save(name); err != nil {
		p.t.Fatalf("screenshot %s: %v", name, err)
	}
}

func (p *Page) save(name string) error {
	folder := os.Getenv("SQUADMATE_SCREENSHOTS")
	if folder == "" {
		return nil
	}
	picture, err := run(p, chromedp.CaptureScreenshot())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, strings.ReplaceAll(p.t.Name(), "/", "-")+"-"+name+".png"), picture, 0o644)
}
