"""The audit sampler, shares, intervals and tests, as functions on arrays.

Every figure is a count of the coded rows, so an audit's correction is moved into the rows:

1. `calibration.calibrate` learns from the audit how the model errs, and `calibration.estimate`
   gives the corrected shares.
2. `cuts.cut` finds the cuts at which the rows have those shares, and `cuts.apply_cuts` codes the
   rows with them.
3. `shares.tally` counts the rows in any groups. `shares.interval` and `differences` read tallies.
4. `drivers.drivers` regresses a rating on the rows' themes.
"""
