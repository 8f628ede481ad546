"""The lecture's workflow: unroll, propagate forward, take the cost and its gradient, check, minimise."""
