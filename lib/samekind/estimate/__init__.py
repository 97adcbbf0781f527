"""The audit sampler, shares, intervals and tests, as functions on arrays."""
