package main

import (
	"errors"
	"flag"
	"fmt"
	"image/color"
	"os"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/jitgemm/jitgemm/bench/internal/peer"
)

// plotSizes mixes round sizes with ragged ones.
var plotSizes = []int{4, 6, 8, 12, 16, 23, 32, 47, 64, 100, 128, 191, 256, 383, 512, 750, 1024}

// plotNames and plotColours go together. The colours are Okabe and Ito's, which colour-blind readers can tell apart.
var (
	plotNames   = slices.Concat([]string{ourName}, peer.Names, []string{gonumName})
	plotColours = []color.RGBA{
		{0, 0, 0, 255}, {0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255},
		{204, 121, 167, 255}, {213, 94, 0, 255}, {86, 180, 233, 255},
	}
)

// runPlot races on squares, and draws a panel for each element type.
func runPlot(flags *flag.FlagSet, args []string) error {
	l := newListRace(flags, (*field).prepared)
	path := flags.String("o", "performance.png", "the PNG `file` to write")
	if err := parseFlags(flags, args); err != nil {
		return err
	}
	var shapes []shape
	for _, wide := range []bool{false, true} {
		for _, n := range plotSizes {
			shapes = append(shapes, shape{wide: wide}.square(n))
		}
	}
	results, err := l.run(shapes)
	if err != nil {
		return err
	}
	single, errSingle := panel(fmt.Sprint("float32, threads: ", l.threads), results[:len(plotSizes)])
	double, errDouble := panel(fmt.Sprint("float64, threads: ", l.threads), results[len(plotSizes):])
	if err := errors.Join(errSingle, errDouble); err != nil {
		return err
	}
	return savePanels(*path, single, double)
}

func panel(title string, results []result) (*plot.Plot, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, "M = N = K", "GFLOP/s"
	p.Legend.Top, p.Legend.Left = true, true
	var ticks plot.ConstantTicks
	for n := plotSizes[0]; n <= slices.Max(plotSizes); n *= 2 {
		ticks = append(ticks, plot.Tick{Value: float64(n), Label: strconv.Itoa(n)})
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ticks
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)

	for i, name := range plotNames {
		points := curve(name, results)
		if len(points) == 0 {
			continue
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return nil, err
		}
		line.Color, marks.Color, marks.Shape = plotColours[i], plotColours[i], plotutil.Shape(i)
		if name == ourName {
			line.Width *= 2.5
		}
		p.Add(line, marks)
		p.Legend.Add(name, line, marks)
	}
	// The headroom keeps the curves clear of the legend.
	p.Y.Min, p.Y.Max = 0, 1.25*p.Y.Max
	return p, nil
}

// curve returns the speed of a library's best entry at each size that it ran.
func curve(library string, results []result) plotter.XYs {
	var points plotter.XYs
	for i, r := range results {
		best := 0.0
		for entry, speed := range r.figures {
			if strings.HasPrefix(entry, library) {
				best = max(best, speed)
			}
		}
		if best > 0 {
			points = append(points, plotter.XY{X: float64(plotSizes[i]), Y: best})
		}
	}
	return points
}

func savePanels(path string, panels ...*plot.Plot) error {
	const width, height, pad = 6 * vg.Inch, 5 * vg.Inch, vg.Inch / 6
	image := vgimg.New(width*vg.Length(len(panels)), height)
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}
