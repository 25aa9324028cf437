"""ICC, intervals, folds and lead times."""
