package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"maps"
	"slices"
)

const (
	paletteSize = 256
	unchanged   = 0  // the transparent entry
	noticeable  = 20 // the least change of a pixel that is worth its bytes
)

// animate returns a looping GIF in which each frame holds only what changed.
// The delay is in hundredths of a second.
func animate(frames []image.Image, delay int) ([]byte, error) {
	palette := choosePalette(frames)
	bounds := frames[0].Bounds()
	out := gif.GIF{Config: image.Config{ColorModel: palette, Width: bounds.Dx(), Height: bounds.Dy()}}
	entries := map[color.RGBA]uint8{}
	shown := image.NewPaletted(bounds, palette)
	for _, frame := range frames {
		changes := image.NewPaletted(bounds, palette)
		for i := range changes.Pix {
			colour := colourAt(frame, i)
			entry, known := entries[colour]
			if !known {
				entry = uint8(1 + palette[1:].Index(colour))
				entries[colour] = entry
			}
			if was := shown.Pix[i]; was == unchanged || was != entry && difference(palette[was].(color.RGBA), colour) > noticeable {
				shown.Pix[i] = entry
				changes.Pix[i] = entry
			}
		}
		out.Image = append(out.Image, changes)
		out.Delay = append(out.Delay, delay)
		out.Disposal = append(out.Disposal, gif.DisposalNone)
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &out)
	return file.Bytes(), err
}

func colourAt(frame image.Image, pixel int) color.RGBA {
	width := frame.Bounds().Dx()
	return color.RGBAModel.Convert(frame.At(pixel%width, pixel/width)).(color.RGBA)
}

// choosePalette takes the commonest colours that differ clearly from those
// already taken, then asks less and less of a difference until it is full.
func choosePalette(frames []image.Image) color.Palette {
	const sampling = 8
	counts := map[color.RGBA]int{}
	for i := 0; i < len(frames); i += sampling {
		for pixel := range frames[i].Bounds().Dx() * frames[i].Bounds().Dy() {
			counts[colourAt(frames[i], pixel)]++
		}
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := color.Palette{unchanged: color.RGBA{}, color.RGBA{A: 255}}
	for _, pass := range []struct{ difference, upTo int }{{36, 150}, {5, paletteSize}} {
		for _, colour := range common {
			if len(palette) < pass.upTo && difference(palette[1:].Convert(colour).(color.RGBA), colour) >= pass.difference {
				palette = append(palette, colour)
			}
		}
	}
	return palette
}

func difference(a, b color.RGBA) int {
	gap := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return gap(a.R, b.R) + gap(a.G, b.G) + gap(a.B, b.B)
}
