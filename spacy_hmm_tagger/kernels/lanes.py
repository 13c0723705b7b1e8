"""Vector instructions for kernels, on LANES consecutive items of a contiguous int16 array.

Numba vectorises only long loops, and a row of label scores is short. LLVM turns these into
whatever the CPU has. Positions count in the flattened array, and are not checked.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32
_ITEM = ir.IntType(16)
_VECTOR = ir.VectorType(_ITEM, LANES)


def _address(context: Any, builder: Any, kind: Any, array: Any, i: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [i]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    kind = ir.FunctionType(result, [_VECTOR] * len(vectors))
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i16")
    return builder.call(function, vectors)


def _add_lanes(typing_context: Any, target: Any, i: Any, source: Any, j: Any, keep: Any) -> Any:
    """Add `source` from `j` to `target` from `i`, or to zeros unless `keep`. Sums saturate."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to = _address(context, builder, target, *arguments[:2])
        old = builder.select(arguments[4], builder.load(to, align=2), _VECTOR(None))
        more = builder.load(_address(context, builder, source, *arguments[2:4]), align=2)
        builder.store(_call(builder, "sadd.sat", _VECTOR, old, more), to, align=2)

    return numba.void(target, numba.intp, source, numba.intp, numba.boolean), emit


def _max_lane(typing_context: Any, array: Any, i: Any) -> Any:
    """The largest of the items from `i`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = builder.load(_address(context, builder, array, *arguments), align=2)
        return _call(builder, "vector.reduce.smax", _ITEM, vector)

    return numba.int16(array, numba.intp), emit


def _lanes_at_least(typing_context: Any, array: Any, i: Any, floor: Any) -> Any:
    """A bit for each of the items from `i`, lowest first, that is set if it reaches `floor`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = builder.load(_address(context, builder, array, *arguments[:2]), align=2)
        floors = builder.insert_element(_VECTOR(None), arguments[2], cgutils.int32_t(0))
        first_everywhere = ir.VectorType(cgutils.int32_t, LANES)(None)
        floors = builder.shuffle_vector(floors, floors, first_everywhere)
        return builder.bitcast(builder.icmp_signed(">=", vector, floors), ir.IntType(LANES))

    return numba.uint32(array, numba.intp, numba.int16), emit


add_lanes: Any = intrinsic(_add_lanes)
max_lane: Any = intrinsic(_max_lane)
lanes_at_least: Any = intrinsic(_lanes_at_least)
