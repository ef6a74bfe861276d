package kernel

// Problem is the signature of a product: C = alpha·A·B + beta·C, then the
// Epilogue. It has been checked, and C is ByRow.
type Problem struct {
	M, N, K       int
	LDA, LDB, LDC int // in bytes; per column for Panels

	A, B        Matrix
	C           Type
	Alpha, Beta Class
	// Reproducible asks for the one order of summation that every level shares.
	Reproducible bool
	Batch        Batch
	// Shared keeps to the kernels that serve every shape.
	Shared bool
	// Passing adds that the problem may never come again, so a small one is best
	// served by quick decisions and the commonest kernels.
	Passing bool
	// Turned says that C is ByColumn after all. See Turn.
	Turned   bool
	Epilogue Epilogue
}

// Accumulator returns the type that the sums are kept in.
func (p *Problem) Accumulator() Type { return Accumulator(p.A.Type, p.B.Type) }

// Normalize rewrites a problem whose C has the given layout into the one form
// that the engine knows, and reports whether A and B changed places.
//
// A ByColumn C is the ByRow Cᵀ = Bᵀ·Aᵀ. A contiguous column becomes a row too,
// because vectors run along the rows of C.
func (p *Problem) Normalize(c Layout) (swapped bool) {
	rows, cols := p.M, p.N
	if swapped = c == ByColumn; swapped {
		rows, cols = cols, rows
	}
	if cols == 1 && rows > 1 && p.LDC == p.C.Size() {
		swapped, p.LDC = !swapped, rows*p.LDC
	}
	if swapped {
		p.swap()
	}

	// A contiguous vector has both layouts. Give it the one that kernels read best.
	if p.A.Layout == ByColumn && p.M == 1 && p.LDA == p.A.Type.Size() {
		p.A.Layout, p.LDA = ByRow, p.K*p.LDA
	}
	switch size := p.B.Type.Size(); {
	case p.B.Layout == ByColumn && p.K == 1 && p.LDB == size:
		p.B.Layout, p.LDB = ByRow, p.N*size
	case p.B.Layout == ByRow && p.N == 1 && p.K > 1 && p.LDB == size:
		p.B.Layout, p.LDB = ByColumn, p.K*size
	}
	return swapped
}

// Turn rewrites the problem as Cᵀ = Bᵀ·Aᵀ, and leaves C where it is. It undoes itself.
func (p *Problem) Turn() {
	p.swap()
	p.Turned = !p.Turned
}

func (p *Problem) swap() {
	p.M, p.N, p.LDA, p.LDB = p.N, p.M, p.LDB, p.LDA
	p.A, p.B = p.B.Transposed(), p.A.Transposed()
}

// Output returns how C lies in memory.
func (p *Problem) Output() Matrix {
	if p.Turned {
		return Matrix{Type: p.C, Layout: ByColumn}
	}
	return Matrix{Type: p.C}
}
