"""Matrix products for training on the CPU.

At these sizes BLAS spends much of its time repacking operands, cannot skip zeros, and adds in an
order that depends on its thread count. These kernels add in index order, always.
"""

import numpy as np

from gatedrbm.backend import crew, cuda, simd, tracing
from gatedrbm.backend.compiling import inline, kernel
from gatedrbm.backend.devices import Array
from gatedrbm.backend.graphs import recording
from gatedrbm.backend.primitives import suits_kernels
from gatedrbm.backend.simd import LANES, SPARSE_VECTORS, TILE_ROWS, TILE_VECTORS

# The operands of a pass stay in the level-2 cache, or with narrow vectors a panel in the first.
ROW_BLOCK, DEPTH_BLOCK = 50 * TILE_ROWS, 25 * LANES
PANEL = LANES * TILE_VECTORS
WORTH_SHARING = 700_000  # multiply-adds

# glibc hands freed blocks back to the system, to be faulted in again at the next update, unless
# it has once seen a larger one freed.
np.empty(31 * 2**20, np.uint8)


def is_accelerated(array: Array) -> bool:
    return simd.AVAILABLE and suits_kernels(array)


def product(left: Array, right: Array, onto: Array = None) -> Array:
    """left @ right, for matrices on either device. If `onto` is given it is added to, in place."""
    if not (is_accelerated(left) and suits_kernels(right)):
        if type(left) is tracing.Traced:
            return tracing.product(left, right, onto)
        if recording.get():
            return cuda.product(left, right)
        if onto is None:
            return left @ right
        onto += left @ right
        return onto
    if left.shape[1] != right.shape[0]:
        raise ValueError(f"Cannot multiply {left.shape} by {right.shape}.")
    return _dense_product(crew.board(), _dense_part(), *_stored(left), *_stored(right), onto)


def sparse_product(left: Array, offset: float, right: Array) -> Array:
    """(left - offset) @ right on the CPU, at a cost that follows the non-zero values of `left`."""
    if left.shape[1] != right.shape[0]:
        raise ValueError(f"Cannot multiply {left.shape} by {right.shape}.")
    return _sparse_product(crew.board(), _sparse_part(), *_stored(left), offset, by_rows(right))


def aligned(array: Array) -> Array:
    """The same values, placed where the products read them fastest."""
    if not is_accelerated(array):
        return array
    copy = _aligned_empty(1, array.size).reshape(array.shape)
    copy[...] = array
    return copy


def by_rows(matrix: Array) -> Array:
    """The same matrix, laid out as a right operand is read fastest."""
    if not is_accelerated(matrix) or matrix.flags.c_contiguous:
        return matrix
    return _transposed(np.ascontiguousarray(matrix.T), 0, len(matrix))


def _stored(matrix: Array) -> tuple[Array, bool]:
    """The matrix or its transpose, in C order, and whether it is the transpose."""
    return (matrix, False) if matrix.flags.c_contiguous else (np.ascontiguousarray(matrix.T), True)


@inline
def _at(matrix: Array, row: int, column: int) -> tuple[int, int]:
    stride = 4 * matrix.shape[1]
    return np.intp(matrix.ctypes.data) + row * stride + 4 * column, stride


@inline
def _crowds_the_cache(matrix: Array) -> bool:
    """Rows a large power of two apart compete for a few places in it, so a copy reads faster."""
    return bool(matrix.shape[1] % 128 == 0)


@inline
def _region(out: Array, part: int, n_parts: int) -> tuple[int, int, int, int]:
    """A part's first row, end row, first column and end column. Given its own columns, a core
    needs only its own share of the weights."""
    height, width = out.shape
    if width >= n_parts * PANEL:
        return (0, height) + crew.span(part, n_parts, width, LANES)  # noqa: RUF005
    return crew.span(part, n_parts, height, TILE_ROWS) + (0, width)  # noqa: RUF005


@inline
def _panel(index: int, n_panels: int, first: int, end: int) -> tuple[int, int]:
    """First column and width of one of `n_panels` near-equal panels of whole vectors."""
    start, stop = crew.span(index, n_panels, end - first, LANES)
    return first + start, stop - start


@kernel
def _aligned_empty(n_rows: int, n_columns: int) -> Array:
    """A matrix that starts on a cache line, since a vector that straddles two loads slowly."""
    memory = np.empty(n_rows * n_columns + 16, np.float32)
    skip = -np.intp(memory.ctypes.data) % 64 // 4
    return memory[skip : skip + n_rows * n_columns].reshape(n_rows, n_columns)


@kernel
def _transposed(matrix: Array, first: int, end: int) -> Array:
    """matrix[:, first:end].T"""
    out = _aligned_empty(end - first, len(matrix))
    _transpose(matrix, first, end, out)
    return out


@kernel
def _transpose(matrix: Array, first: int, end: int, out: Array) -> None:
    """Write matrix[:, first:end].T into the top left of `out`."""
    n_rows, n_columns = len(matrix), end - first
    if min(n_rows, n_columns) < LANES:
        for row in range(n_rows):
            for column in range(n_columns):
                out[column, row] = matrix[row, first + column]
        return
    for column in range(0, n_columns, LANES):
        for row in range(0, n_rows, LANES):
            r, c = min(row, n_rows - LANES), min(column, n_columns - LANES)  # last tiles overlap
            simd.transpose_tile(_at(matrix, r, first + c), _at(out, c, r))


@kernel
def _dense_product(
    board: Array,
    task: int,
    left: Array,
    left_flipped: bool,
    right: Array,
    right_flipped: bool,
    onto: Array,
) -> Array:
    if left_flipped and _crowds_the_cache(left):
        left, left_flipped = _transposed(left, 0, left.shape[1]), False
    height, width = left.shape[int(left_flipped)], right.shape[1 - right_flipped]
    out = _aligned_empty(height, width) if onto is None else onto
    matrices = crew.described(left) + crew.described(right) + crew.described(out)
    flags = np.int64(left_flipped), np.int64(right_flipped), np.int64(onto is None)
    crew.share(board, task, matrices + flags, left.size * width > WORTH_SHARING)
    crew.keep_alive(left)
    return out


@crew.task
def _dense_part(arguments: Array, part: int, n_parts: int) -> None:
    left, right, out = (
        crew.matrix(arguments, 0),
        crew.matrix(arguments, 3),
        crew.matrix(arguments, 6),
    )
    left_flipped, right_flipped, is_fresh = arguments[9], arguments[10], arguments[11]
    depth = right.shape[right_flipped]
    top, bottom, first, end = _region(out, part, n_parts)
    zeros, packed = np.zeros((1, PANEL), np.float32), _aligned_empty(DEPTH_BLOCK, PANEL)
    is_packed = right_flipped != 0 or _crowds_the_cache(right)
    n_panels = -(-(end - first) // PANEL)
    for block in range(top, bottom, ROW_BLOCK):
        for k in range(0, depth, DEPTH_BLOCK):
            terms = min(DEPTH_BLOCK, depth - k)
            for panel in range(n_panels):
                column, columns = _panel(panel, n_panels, first, end)
                if right_flipped:
                    _transpose(right[column : column + columns], k, k + terms, packed)
                elif is_packed:
                    for term in range(terms):
                        simd.copy_row(
                            _at(right, k + term, column)[0], _at(packed, term, 0)[0], columns
                        )
                for row in range(block, min(block + ROW_BLOCK, bottom), TILE_ROWS):
                    address, stride = _at(left, k, row) if left_flipped else _at(left, row, k)
                    target = _at(out, row, column)
                    simd.dense_tile(
                        (address, 4, stride) if left_flipped else (address, stride, 4),
                        _at(packed, 0, 0) if is_packed else _at(right, k, column),
                        (_at(zeros, 0, 0)[0], 0) if is_fresh and k == 0 else target,
                        target,
                        (bottom - row, columns, terms),
                    )
    crew.keep_alive(zeros, packed)


@kernel
def _sparse_product(
    board: Array, task: int, left: Array, flipped: bool, offset: float, right: Array
) -> Array:
    out, shift = (
        _aligned_empty(left.shape[int(flipped)], right.shape[1]),
        np.full((1, 1), offset, np.float32),
    )
    matrices = (
        crew.described(left) + crew.described(right) + crew.described(out) + crew.described(shift)
    )
    crew.share(board, task, matrices + (np.int64(flipped),), out.size * len(right) > WORTH_SHARING)  # noqa: RUF005
    crew.keep_alive(shift)
    return out


@crew.task
def _sparse_part(arguments: Array, part: int, n_parts: int) -> None:
    given, right, out = (
        crew.matrix(arguments, 0),
        crew.matrix(arguments, 3),
        crew.matrix(arguments, 6),
    )
    offset, flipped, (depth, width) = crew.matrix(arguments, 9)[0, 0], arguments[12], right.shape
    top, bottom, first_column, end_column = _region(out, part, n_parts)
    left, height = _transposed(given, top, bottom) if flipped else given[top:bottom], bottom - top
    # Centring is a rank-one correction: the product with one extra, full row of -offset.
    start, minus_offset = np.zeros((1, width), np.float32), np.full((1, 1), -offset, np.float32)
    columns = np.empty((1, (height + 1) * depth + LANES), np.int32)
    ends = np.zeros(height + 2, np.intp)
    ends[1] = depth if offset != 0 else 0
    for k in range(ends[1]):
        columns[0, k] = k
    for row in range(height):
        end = ends[row + 1]
        ends[row + 2] = end + simd.list_nonzero(
            _at(left, row, 0)[0], depth, _at(columns, 0, end)[0]
        )
    n_panels = -(-(end_column - first_column) // (LANES * SPARSE_VECTORS))
    for panel in range(n_panels):
        column, n_columns = _panel(panel, n_panels, first_column, end_column)
        for row in range(-1, height):
            first, end = ends[row + 1], ends[row + 2]
            gains = _at(minus_offset, 0, 0) if row < 0 else _at(left, row, 0)
            simd.sparse_tile(
                (gains[0], _at(columns, 0, first)[0], 0 if row < 0 else 4),
                _at(right, 0, column),
                _at(start, 0, column),
                _at(start, 0, column) if row < 0 else _at(out, top + row, column),
                (1, n_columns, end - first),
            )
    crew.keep_alive(left, start, minus_offset, columns)
