"""`python -m gatedrbm.backend.warm_up`: compile the kernels now, so that no later job waits."""

import numpy as np

from gatedrbm.backend import primitives
from gatedrbm.backend.products import aligned, product
from gatedrbm.backend.random import Random
from gatedrbm.backend.states import States

random = Random(np, 0)
matrix, rate = aligned(random.random((20, 20))), 0.1
product(matrix, matrix.T, product(matrix, matrix))
States(random.bernoulli(matrix) * random.dots(0.1, (20, 20)), 0.1).responses(matrix)
primitives.sigmoid(matrix, matrix[0])
primitives.softplus_sum(matrix, matrix[0])
primitives.column_gaps(matrix, matrix)
primitives.sigmoid_error(matrix[None], matrix[0], matrix[:1])
for weight in matrix, matrix[0]:
    primitives.momentum_step(weight, weight, weight, rate, rate, rate)
    primitives.adam_step(weight, weight, weight, weight, rate, rate, rate)
primitives.roll(matrix[None], *random.integers(0, 2, (2, 1)))
primitives.resample(matrix[None], matrix[None], matrix[None], True)
