package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

//go:embed web/projector.js
var projectorScript string

// runUp is how many ticks are drawn before the first picture, for the camera to settle.
const runUp = 20

// projector plays films to the game page, one tick at a time.
type projector struct {
	browser context.Context
	url     string
}

// show returns a PNG of each tick of a film's liveliest stretch.
func (p projector) show(f *film, length int, width, height int64) ([][]byte, error) {
	tab, closeTab := chromedp.NewContext(p.browser)
	defer closeTab()
	if _, err := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: projectorScript}); err != nil {
		return nil, err
	}
	if err := chromedp.Do(tab, chromedp.EmulateViewport(width, height), chromedp.Navigate(p.url), chromedp.Click(chromedp.CSS("#watch"))); err != nil {
		return nil, err
	}
	var pictures [][]byte
	start := f.liveliest(length)
	for i, frames := range f.ticks[:min(start+length, len(f.ticks))] {
		list, err := json.Marshal(frames)
		if err != nil {
			return nil, err
		}
		if err := chromedp.Do(tab, chromedp.Evaluate[chromedp.Void](fmt.Sprintf("projectTick(%s, %t)", list, i >= start-runUp))); err != nil {
			return nil, err
		}
		if i >= start {
			picture, err := chromedp.Run(tab, chromedp.CaptureScreenshot())
			if err != nil {
				return nil, err
			}
			pictures = append(pictures, picture)
		}
	}
	return pictures, nil
}
