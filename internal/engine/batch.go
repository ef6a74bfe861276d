package engine

// Batches holds a plan's schedules for batches, which are made on first use.
type Batches struct{}
