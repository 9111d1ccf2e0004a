"""The measurements behind docs/performance.md. scripts/compare runs them."""
