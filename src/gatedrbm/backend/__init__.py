"""Arrays on either device: random numbers, a few fused primitives, and whole-file writes."""
