//go:build e2e

package playtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

// open shows a page from a folder that holds nothing else.
func open(t *testing.T, html []byte) *browsertest.Page {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, html, 0o644); err != nil {
		t.Fatal(err)
	}
	return browsertest.Open(t, "file://"+filepath.ToSlash(path))
}

func lookAt(p *browsertest.Page, check func()) {
	for name, size := range map[string][2]int{"wide": {1280, 1500}, "narrow": {375, 2400}, "sideways": {812, 375}} {
		p.Resize(size[0], size[1])
		p.CheckWidth()
		check()
		p.Screenshot(name)
	}
}

func TestE2EPinsStandOnThePlantedTrapAndPickup(t *testing.T) {
	var survey Survey
	options := soldiersOn(&survey, vault, "crossing")
	options.Red, options.Rounds = rushing, 4
	p := open(t, must(MatchPage(must(match.Run(t.Context(), options)), &survey)))
	if got := p.Text("nav"); got != "crossingvault" {
		t.Errorf("the maps are %q", got)
	}
	drawnAt := func(pin string) grid.Vec {
		return browsertest.Eval[grid.Vec](p, fmt.Sprintf(`(() => {
			const pin = document.querySelector(%q), box = pin.getBoundingClientRect();
			const toMetres = pin.parentElement.querySelector("svg").getScreenCTM().inverse();
			const { x, y } = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2).matrixTransform(toMetres);
			return { X: x, Y: y };
		})()`, pin))
	}
	lookAt(p, func() {
		if trap, item := drawnAt("#map-2 .pin.trap"), drawnAt("#map-2 .pin.walled-off"); trap.Dist(vaultTrap) > 2.8 || item.Dist(vaultPickup) > 0.3 {
			t.Errorf("the pins are at %v and %v", trap, item)
		}
	})
	p.Resize(1280, 900)
	p.Click("#map-2 li.walled-off a")
	p.Wait(`document.querySelector("#map-2 .pin.walled-off:target")`)
	p.Screenshot("followed")

	// The heat of the deaths is at its hottest on the trap.
	hottest := browsertest.Eval[grid.Vec](p, `await (async () => {
		const svg = document.querySelector("#map-2 .died svg"), picture = new Image();
		picture.src = svg.querySelector("image").href.baseVal;
		await picture.decode();
		const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
		pen.drawImage(picture, 0, 0);
		const alphas = pen.getImageData(0, 0, picture.width, picture.height).data.filter((_, i) => i % 4 === 3);
		const i = alphas.indexOf(alphas.reduce((a, b) => Math.max(a, b))), metres = svg.viewBox.baseVal.width / picture.width;
		return { X: (i % picture.width) * metres, Y: (i / picture.width) * metres };
	})()`)
	if hottest.Dist(vaultTrap) > 4 {
		t.Errorf("most deaths are drawn at %v", hottest)
	}
}

func TestE2EAFailedRunShowsItsVerdictAndAServersWordsAsText(t *testing.T) {
	p := open(t, rudePage())
	for selector, want := range map[string]string{
		"#verdict": "Failed", "#reasons .bad": "kicked: " + markup, "li.item b bdi": markup, "li.trap .detail bdi": markup,
	} {
		if got := p.Text(selector); got != want {
			t.Errorf("%s is %q, want %q", selector, got, want)
		}
	}
	p.Wait(`!document.querySelector("img, script") && performance.getEntriesByType("resource").length === 0`)
	lookAt(p, func() {
		p.Wait(`document.querySelector("#latency path.p99").getBoundingClientRect().width > 200`)
	})
}

func TestE2ENoPinCoversAnotherAndThePageSaysWhatItCannotKnow(t *testing.T) {
	var survey Survey
	for _, rows := range []string{field(40, 24), field(10, 60)} {
		var items []protocol.Entity
		for i := range maxItemFindings {
			items = append(items, pickup(fmt.Sprint("item", i), at(0.5, 0.5+float64(i%2))))
		}
		newPuppet(&survey, "Ada", welcomeTo(rows, items...)).stand(at(8, 20))
	}
	p := open(t, must(MatchPage(match.Result{}, &survey)))
	if heading, remark := p.Text("#map-1 h2"), p.Text("#map-1 .remark"); !strings.Contains(heading, "0 of 8 known items") || !strings.Contains(remark, "BOT_MAP") {
		t.Errorf("%s: %s", heading, remark)
	}
	lookAt(p, func() {
		p.Wait(`(() => {
			const boxes = [...document.querySelectorAll(".pin")].map((pin) => pin.getBoundingClientRect());
			return boxes.length > 16 && boxes.every((a) => a.width > 14 && boxes.every((b) => a === b || Math.hypot(a.x - b.x, a.y - b.y) >= a.width));
		})()`)
	})
}
