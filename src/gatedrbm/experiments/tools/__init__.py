"""Measures and classifiers that several experiments share."""
