package browsertest

import (
	"fmt"

	"github.com/chromedp/chromedp"
)

// Resize sets the size of the window's content in CSS pixels, and waits until the page has been drawn at it.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(int64(width), int64(height)))
	p.Run("await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
}

// CheckWidth fails the test if the page scrolls sideways.
func (p *Page) CheckWidth() {
	p.t.Helper()
	if size := Eval[[2]int](p, "[document.documentElement.scrollWidth, innerWidth]"); size[0] > size[1] {
		p.t.Errorf("in a window of %d pixels the page is %d wide", size[1], size[0])
	}
}

// CheckApart fails the test if, of the visible elements that a CSS selector
// matches, one overlaps another or reaches out of the window.
func (p *Page) CheckApart(selector string) {
	p.t.Helper()
	for _, fault := range Eval[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter((e) => e.checkVisibility())
		.map((e) => ({ name: e.id || e.textContent, box: e.getBoundingClientRect() }))
		.flatMap(({ name, box: a }, i, all) => [
			...(a.left < 0 || a.top < 0 || a.right > innerWidth || a.bottom > innerHeight ? [name + " leaves the window"] : []),
			...all.slice(0, i).filter(({ box: b }) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
				.map((other) => name + " overlaps " + other.name),
		])
		.map((fault) => "at " + innerWidth + " by " + innerHeight + ", " + fault)`, selector)) {
		p.t.Error(fault)
	}
}
