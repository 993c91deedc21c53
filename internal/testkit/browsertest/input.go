package browsertest

import (
	"fmt"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Click waits until the element that a CSS selector matches is visible, and
// clicks its middle with the mouse. Whatever covers it gets the click instead.
func (p *Page) Click(selector string) {
	p.t.Helper()
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	p.Wait(element + "?.checkVisibility()")
	middle := Eval[[2]float64](p, `((e) => {
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(`+element+`)`)
	p.ClickAt(middle[0], middle[1])
}

// ClickAt clicks at a point in CSS pixels, with the left button unless an option says otherwise.
func (p *Page) ClickAt(x, y float64, options ...chromedp.MouseOption) {
	p.t.Helper()
	p.Do(chromedp.MouseEvent(chromedp.MouseMoved, x, y), chromedp.MouseClickXY(x, y, options...))
}

// Fill replaces the text of a field by typing.
func (p *Page) Fill(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	p.Run(fmt.Sprintf("document.querySelector(%q).select()", selector))
	p.Do(chromedp.KeyEvent(text))
}

// Key holds down or lets go of a key, named by its code, such as KeyW. It types nothing.
func (p *Page) Key(code string, down bool) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Code: code}
	if down {
		event.Type = input.DispatchKeyEventTypeKeyDown
	}
	Call(p, input.DispatchKeyEvent, event)
}

// Press holds down a key and lets go of it.
func (p *Page) Press(code string) {
	p.t.Helper()
	p.Key(code, true)
	p.Key(code, false)
}
