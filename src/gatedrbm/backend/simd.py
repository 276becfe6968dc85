"""The innermost loops of the matrix products, written as vector instructions for Numba.

A compiler will not keep a tile of sums in registers by itself, and that is what makes a product
fast. These intrinsics take raw addresses, with strides in bytes; `products` is their only caller.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic

_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
AVAILABLE = "+avx2" in _FEATURES and "+fma" in _FEATURES  # masked loads are slow elsewhere
LANES = 16 if "+avx512f" in _FEATURES else 8

# A tile's sums and one row of operands fill the 32 or 16 vector registers.
TILE_ROWS, TILE_VECTORS = (5, 5) if LANES == 16 else (4, 3)
SPARSE_VECTORS = 13

_FLOAT, _INT, _WORD = ir.FloatType(), ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_BYTES = ir.VectorType(ir.IntType(8), 8)
_SET_BITS = ir.ArrayType(_BYTES, 256)(  # for each byte, the places of its ones come first
    [_BYTES(sorted(range(8), key=lambda place: ~byte >> place & 1)) for byte in range(256)]
)


class _Emitter:
    """Vector operations on an LLVM builder."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def at(self, base: Any, index: Any, stride: Any) -> Any:
        index, stride = (_WORD(n) if isinstance(n, int) else n for n in (index, stride))
        return self.builder.add(base, self.builder.mul(index, stride))

    def scalar(self, address: Any, kind: Any = _FLOAT) -> Any:
        return self.builder.load(self.builder.inttoptr(address, kind.as_pointer()), typ=kind)

    def splat(self, value: Any, lanes: int = LANES) -> Any:
        empty = ir.VectorType(value.type, lanes)(None)
        return self.shuffle(self.builder.insert_element(empty, value, _INT(0)), empty, [0] * lanes)

    def shuffle(self, first: Any, second: Any, order: list[int]) -> Any:
        return self.builder.shuffle_vector(first, second, ir.VectorType(_INT, len(order))(order))

    def first_lanes(self, count: Any) -> Any:
        lanes = ir.VectorType(_INT, LANES)(list(range(LANES)))
        return self.builder.icmp_signed("<", lanes, self.splat(self.builder.trunc(count, _INT)))

    def least(self, first: Any, second: Any) -> Any:
        return self.builder.select(self.builder.icmp_signed("<", first, second), first, second)

    def load(self, address: Any, mask: Any) -> Any:
        pointer = self.builder.inttoptr(address, _VECTOR.as_pointer())
        return self.call("masked.load", _VECTOR, pointer, _INT(4), mask, _VECTOR(None))

    def store(self, value: Any, address: Any, mask: Any) -> None:
        pointer = self.builder.inttoptr(address, _VECTOR.as_pointer())
        self.call("masked.store", ir.VoidType(), value, pointer, _INT(4), mask)

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        name = f"llvm.{name}.v{LANES}f32" + (".p0" if name.startswith("masked") else "")
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, arguments)


def _emit_tile(emit: _Emitter, n_rows: int, n_vectors: int, sparse: bool, arguments: Any) -> None:
    left, right, start, out, (rows, columns, depth) = arguments
    builder = emit.builder
    everything = emit.first_lanes(_WORD(LANES))
    masks = [everything] * (n_vectors - 1)
    masks.append(emit.first_lanes(builder.sub(columns, _WORD(LANES * (n_vectors - 1)))))
    # A short tile repeats its last row instead of branching.
    last = builder.sub(rows, _WORD(1))
    row_numbers = [emit.least(_WORD(row), last) for row in range(n_rows)]

    def places(matrix: Any, row: Any) -> list[tuple[Any, Any]]:
        address = emit.at(matrix[0], row, matrix[1])
        return [(emit.at(address, v, 4 * LANES), mask) for v, mask in enumerate(masks)]

    sums = [
        [cgutils.alloca_once_value(builder, emit.load(*place)) for place in places(start, row)]
        for row in row_numbers
    ]
    with cgutils.for_range(builder, depth) as loop:
        k = loop.index
        source = builder.zext(emit.scalar(emit.at(left[1], k, 4), _INT), _WORD) if sparse else k
        vectors = [emit.load(*place) for place in places(right, source)]
        for row, totals in zip(row_numbers, sums, strict=True):
            gains = left[0] if sparse else emit.at(left[0], row, left[1])
            gain = emit.splat(emit.scalar(emit.at(gains, source, left[2])))
            for total, vector in zip(totals, vectors, strict=True):
                builder.store(emit.call("fma", _VECTOR, gain, vector, builder.load(total)), total)
    # AMD's masked stores are slow even if the mask is full, so whole tiles do without.
    is_whole = builder.icmp_signed("==", columns, _WORD(LANES * n_vectors))
    with builder.if_else(is_whole) as branches:
        for branch, last_mask in zip(branches, (everything, masks[-1]), strict=True):
            with branch:
                masks[-1] = last_mask
                for row, totals in zip(row_numbers, sums, strict=True):
                    for total, place in zip(totals, places(out, row), strict=True):
                        emit.store(builder.load(total), *place)


def _tile(n_rows: int, most_vectors: int, sparse: bool) -> Any:
    def generate(context: Any, builder: Any, signature: Any, tuples: Any) -> Any:
        arguments = [cgutils.unpack_tuple(builder, packed) for packed in tuples]
        needed = builder.sdiv(builder.add(arguments[4][1], _WORD(LANES - 1)), _WORD(LANES))
        for n_vectors in range(1, most_vectors + 1):
            with builder.if_then(builder.icmp_signed("==", needed, _WORD(n_vectors))):
                _emit_tile(_Emitter(builder), n_rows, n_vectors, sparse, arguments)
        return context.get_dummy_value()

    def tile(_: Any, left: Any, right: Any, start: Any, out: Any, size: Any) -> Any:
        two, three = types.UniTuple(types.intp, 2), types.UniTuple(types.intp, 3)
        return types.void(three, two, two, two, three), generate

    return intrinsic(tile)


# out = start + left @ right, where `size` is (rows, columns, depth) and a matrix is (address, row
# stride). A dense `left` adds its column stride; a sparse one is (row, columns, their stride).
dense_tile = _tile(TILE_ROWS, TILE_VECTORS, sparse=False)
sparse_tile = _tile(1, SPARSE_VECTORS, sparse=True)


@intrinsic
def transpose_tile(_: Any, source: Any, out: Any) -> Any:
    """Transpose LANES x LANES values; log2(LANES) rounds of interleaving rows do it."""

    def generate(context: Any, builder: Any, signature: Any, tuples: Any) -> Any:
        emit, half = _Emitter(builder), LANES // 2
        source, out = (cgutils.unpack_tuple(builder, packed) for packed in tuples)
        everything = emit.first_lanes(_WORD(LANES))
        rows = [emit.load(emit.at(source[0], r, source[1]), everything) for r in range(LANES)]
        low = [lane // 2 + LANES * (lane % 2) for lane in range(LANES)]
        orders = low, [lane + half for lane in low]
        for _ in range(half.bit_length()):
            rows = [emit.shuffle(rows[r], rows[r + half], o) for r in range(half) for o in orders]
        for r, row in enumerate(rows):
            emit.store(row, emit.at(out[0], r, out[1]), everything)
        return context.get_dummy_value()

    two = types.UniTuple(types.intp, 2)
    return types.void(two, two), generate


@intrinsic
def list_nonzero(_: Any, row: Any, length: Any, columns: Any) -> Any:
    """List the columns of a row's non-zero values, and return how many. The list may be overrun
    by up to LANES places."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit, eight = _Emitter(builder), ir.VectorType(_INT, 8)
        row, length, columns = arguments
        table = cgutils.global_constant(builder, "set_bits", _SET_BITS)
        found = cgutils.alloca_once_value(builder, _WORD(0))
        with cgutils.for_range_slice(builder, _WORD(0), length, _WORD(LANES)) as (k, _):
            vector = emit.load(emit.at(row, k, 4), emit.first_lanes(builder.sub(length, k)))
            keep = builder.fcmp_unordered("!=", vector, _VECTOR(None))
            bits = builder.zext(builder.bitcast(keep, ir.IntType(LANES)), _WORD)
            for lane in range(0, LANES, 8):
                byte = builder.and_(builder.lshr(bits, _WORD(lane)), _WORD(255))
                places = builder.zext(builder.load(builder.gep(table, [_WORD(0), byte])), eight)
                first = emit.splat(builder.trunc(builder.add(k, _WORD(lane)), _INT), 8)
                count = builder.load(found)
                target = builder.inttoptr(emit.at(columns, count, 4), eight.as_pointer())
                builder.store(builder.add(places, first), target, align=4)
                builder.store(builder.add(count, builder.ctpop(byte)), found)
        return builder.load(found)

    return types.intp(*[types.intp] * 3), generate


@intrinsic
def copy_row(_: Any, source: Any, out: Any, length: Any) -> Any:
    """Fill one row of a tile's width with `length` values, and zeros."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        emit, (source, out, length) = _Emitter(builder), arguments
        for first in range(0, LANES * TILE_VECTORS, LANES):
            mask = emit.first_lanes(builder.sub(length, _WORD(first)))
            vector = emit.load(emit.at(source, first, 4), mask)
            emit.store(vector, emit.at(out, first, 4), emit.first_lanes(_WORD(LANES)))
        return context.get_dummy_value()

    return types.void(*[types.intp] * 3), generate
