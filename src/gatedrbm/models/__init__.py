"""The three Boltzmann machines. Equation numbers are those of the paper."""
