"""Writes a typed function as LLVM instructions: fewer than Numba would, and under a symbol of our own."""

import hashlib
from typing import Any

from llvmlite import ir
from numba.core import cgutils, itanium_mangler, lowering, types
from numba.core.errors import LoweringError

_WORD = ir.IntType(types.intp.bitwidth)
#: Places in the structure that stands for an array.
_DATA, _SHAPE = 4, 5


def _describe_type(kind: Any) -> object:
    if isinstance(kind, types.BaseTuple):  # a named tuple's name leaves out the order of its fields
        return kind.name, getattr(kind, "fields", None), [_describe_type(member) for member in kind.types]
    return kind.name


def describe_types(kinds: Any) -> str:
    """A hash of Numba types that is the same in every process."""
    return hashlib.sha256(repr([_describe_type(kind) for kind in kinds]).encode()).hexdigest()[:12]


def _is_element(array: Any, index: Any) -> bool:
    """Whether indexing an `array` by an `index` of these types picks one element of contiguous memory."""
    indices = index.types if isinstance(index, types.BaseTuple) else [index]
    return (
        isinstance(array, types.Array)
        and array.layout == "C"
        and array.aligned
        and isinstance(array.dtype, types.Number | types.Boolean | types.Record)
        and len(indices) == array.ndim
        and all(isinstance(kind, types.Integer) for kind in indices)
    )


class Lower(lowering.Lower):
    """Game code is mostly `record.field[index]`, for which Numba builds whole arrays in memory."""

    def __init__(self, context: Any, library: Any, fndesc: Any, func_ir: Any, metadata: Any = None) -> None:
        # Numba's own symbols hold numbers that are counted by process, so cached code could not call them.
        name = f"{fndesc.qualname}_{describe_types(fndesc.argtypes)}"
        fndesc.mangled_name = itanium_mangler.mangle(f"bee.{name}", ())
        fndesc.env_name = itanium_mangler.mangle(f".NumbaEnv.bee.{name}", ())
        super().__init__(context, library, fndesc, func_ir, metadata)
        library.symbol, library.is_inline = fndesc.mangled_name, fndesc.inline
        if not self.flags.no_cpython_wrapper:
            library.exports = [fndesc.llvm_cpython_wrapper_name]
        self._is_direct = not (context.enable_nrt or context.enable_boundscheck)

    def lower_block(self, block: Any) -> None:
        """As Numba's, which first spells out each statement in case of an error."""
        self.pre_block(block)
        for statement in block.body:
            self.loc = statement.loc
            try:
                self.lower_inst(statement)
            except NotImplementedError as error:
                raise LoweringError(str(error), loc=self.loc) from error
        self.post_block(block)

    def alloca_lltype(self, name: str, lltype: Any, datamodel: Any = None) -> Any:
        """As Numba's, which also asks LLVM for the variable's size, in case of a debugger."""
        if self.flags.debuginfo:
            return super().alloca_lltype(name, lltype, datamodel)
        return cgutils.alloca_once(self.builder, lltype, name=name)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getattr" and isinstance(resty, types.NestedArray) and self._is_direct:
            record = self.typeof(expr.value.name)
            if isinstance(record, types.Record) and record.aligned and record.typeof(expr.attr) == resty:
                return self._field_array(resty, self.loadvar(expr.value.name), record.offset(expr.attr))
        return super().lower_expr(resty, expr)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        array = self.typeof(value.name)
        if not (self._is_direct and _is_element(array, self.typeof(index.name))):
            return super().lower_getitem(resty, expr, value, index, signature)
        element = self.context.unpack_value(self.builder, array.dtype, self._element_pointer(value, index))
        return self.context.cast(self.builder, element, signature.return_type, resty)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        array = self.typeof(target.name)
        if not (self._is_direct and _is_element(array, self.typeof(index.name))):
            return super().lower_setitem(target, index, value, signature)
        taken = self._cast_var(value, signature.args[2])
        element = self.context.cast(self.builder, taken, signature.args[2], array.dtype)
        return self.context.pack_value(
            self.builder, array.dtype, element, self._element_pointer(target, index)
        )

    def _field_array(self, array: Any, record: Any, offset: int) -> Any:
        structure = self.context.get_value_type(array)
        known = [None, None, array.nitems, array.size, None, list(array.shape), list(array.strides)]
        element = self.context.get_data_type(array.dtype)
        data = cgutils.get_record_member(self.builder, record, offset, element)
        return self.builder.insert_value(structure(known), data, _DATA)

    def _element_pointer(self, target: Any, index: Any) -> Any:
        builder, array, value = self.builder, self.typeof(target.name), self.loadvar(target.name)
        kinds, indices = [self.typeof(index.name)], [self.loadvar(index.name)]
        if isinstance(kinds[0], types.BaseTuple):
            kinds, indices = kinds[0].types, cgutils.unpack_tuple(builder, indices[0], array.ndim)
        offset = _WORD(0)
        for axis, (kind, place) in enumerate(zip(kinds, indices, strict=True)):
            if isinstance(array, types.NestedArray):
                length = _WORD(array.shape[axis])
            else:
                length = builder.extract_value(value, [_SHAPE, axis])
            place = self.context.cast(builder, place, kind, types.intp if kind.signed else types.uintp)
            if kind.signed:
                is_negative = builder.icmp_signed("<", place, _WORD(0))
                place = builder.select(is_negative, builder.add(place, length), place)
            offset = builder.add(builder.mul(offset, length), place) if axis else place
        return builder.gep(builder.extract_value(value, _DATA), [offset])
