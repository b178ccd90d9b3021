//go:build !headless

// Command floor draws the sprite scene with Ebitengine alone: one batch, filled
// by hand from one sheet. It neither interpolates, culls nor orders.
package main

import (
	"image"
	stddraw "image/draw"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shoal/shoal/bench/internal/sprites/turn"
)

type batch struct {
	movers   []turn.Mover
	sheet    *ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint32
	took     time.Duration
}

func (*batch) Layout(int, int) (int, int) { return turn.Width, turn.Height }

func (b *batch) Update() error {
	if !turn.Next(b.took, len(b.movers), 1) {
		return ebiten.Termination
	}
	return nil
}

func (b *batch) Draw(screen *ebiten.Image) {
	start := time.Now()
	for i := range b.movers {
		m := &b.movers[i]
		m.Pos.X += m.Vel.X * (1.0 / 60)
		m.Pos.Y += m.Vel.Y * (1.0 / 60)
		v := b.vertices[4*i : 4*i+4]
		x := m.Pos.X
		y := m.Pos.Y
		u := float32(m.Image * turn.Side)
		set(&v[0], x, y, u, 0)
		set(&v[1], x+turn.Side, y, u+turn.Side, 0)
		set(&v[2], x+turn.Side, y+turn.Side, u+turn.Side, turn.Side)
		set(&v[3], x, y+turn.Side, u, turn.Side)
	}
	screen.DrawTriangles32(b.vertices, b.indices, b.sheet, nil)
	b.took = time.Since(start)
}

func set(v *ebiten.Vertex, x, y, srcX, srcY float32) {
	v.DstX, v.DstY, v.SrcX, v.SrcY = x, y, srcX, srcY
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = 1, 1, 1, 1
}

func main() {
	sheet := image.NewRGBA(image.Rect(0, 0, turn.Images*turn.Side, turn.Side))
	for i := range turn.Images {
		stddraw.Draw(sheet, sheet.Rect.Add(image.Pt(i*turn.Side, 0)), turn.Image(i), image.Point{}, stddraw.Src)
	}
	b := &batch{movers: turn.Movers(), sheet: ebiten.NewImageFromImage(sheet), vertices: make([]ebiten.Vertex, 4*turn.Sprites)}
	for i := uint32(0); i < 4*turn.Sprites; i += 4 {
		b.indices = append(b.indices, i, i+1, i+2, i, i+2, i+3)
	}
	ebiten.SetWindowSize(turn.Width, turn.Height)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(b); err != nil {
		log.Fatal(err)
	}
}
