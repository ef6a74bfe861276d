package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/stat"
)

// A result is one line of a race's table.
type result struct {
	label   string
	figures map[string]float64 // by contestant
	ratio   float64            // above 1 where jitgemm wins; 0 with no rival
	rival   string             // whom the ratio is against
}

// newResult compares the first contestant, which is ours, with the one that it does worst against.
func newResult(label string, names []string, measured []speeds) result {
	r := result{label: label, figures: map[string]float64{}}
	for i, name := range names {
		r.figures[name] = median(measured[i])
		if i == 0 {
			continue
		}
		if ratio := measured[0].over(measured[i]); r.rival == "" || ratio < r.ratio {
			r.ratio, r.rival = ratio, name
		}
	}
	return r
}

// columns returns the contestants in results: jitgemm first, gonum last.
func columns(results []result) []string {
	var names []string
	for _, r := range results {
		for name := range r.figures {
			names = append(names, name)
		}
	}
	rank := map[string]int{ourName: -1, gonumName: 1}
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(strings.ToLower(a), strings.ToLower(b)))
	})
	return slices.Compact(names)
}

// printResults prints a column for each contestant, under a corner that names the unit.
func printResults(corner string, results []result) {
	names := columns(results)
	rows := [][]string{slices.Concat([]string{corner}, names, []string{"ratio", "against"})}
	for _, r := range results {
		row := []string{r.label}
		for _, name := range names {
			row = append(row, cell("%.1f", r.figures[name]))
		}
		rows = append(rows, append(row, cell("%.2f", r.ratio), r.rival))
	}
	fmt.Println(markdown(rows))
}

// printSummary prints the geometric mean of the ratios, and the worst.
func printSummary(results []result) {
	results = slices.DeleteFunc(slices.Clone(results), func(r result) bool { return r.rival == "" })
	if len(results) == 0 {
		fmt.Println("No peer ran, so there is no ratio. Give their location with -peers or JITGEMM_PEERS.")
		return
	}
	ratios := make([]float64, len(results))
	for i, r := range results {
		ratios[i] = r.ratio
	}
	worst := results[slices.Index(ratios, slices.Min(ratios))]
	fmt.Printf("Geometric mean of %d ratios: %.3f. Worst: %.2f, at %s against %s.\n",
		len(ratios), stat.GeometricMean(ratios, nil), worst.ratio, worst.label, worst.rival)
}

// cell formats a figure, leaving an absent one blank.
func cell(format string, figure float64) string {
	if figure == 0 {
		return ""
	}
	return fmt.Sprintf(format, figure)
}

// markdown lays out a table whose first row is its header, aligned for a terminal too.
func markdown(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var out strings.Builder
	for r, row := range rows {
		fmt.Fprintf(&out, "| %-*s |", widths[0], row[0])
		for i, text := range row[1:] {
			fmt.Fprintf(&out, " %*s |", widths[i+1], text)
		}
		out.WriteString("\n")
		if r == 0 {
			out.WriteString("|" + strings.Repeat("-", widths[0]+2) + "|")
			for _, width := range widths[1:] {
				out.WriteString(strings.Repeat("-", width+1) + ":|")
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

// printTotals prints the time that each contestant took for the work in line.
func printTotals(flops float64, names []string, line result) {
	times := make([]string, len(names))
	for i, name := range names {
		times[i] = fmt.Sprintf("%s %.1f ms", name, flops/line.figures[name]/1e6)
	}
	fmt.Printf("Total time: %s.\n", strings.Join(times, ", "))
}
