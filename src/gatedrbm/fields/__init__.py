"""Dense motion fields on whole frames, from a convolutional factored model."""
