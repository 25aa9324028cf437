"""ICC, intervals, folds, the bootstrap and lead times."""
