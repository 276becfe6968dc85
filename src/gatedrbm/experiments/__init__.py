"""One module an experiment: arrays and models in, a tidy table out."""
