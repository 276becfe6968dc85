"""One contrastive-divergence trainer for every model."""
