"""Turns LLVM modules into machine code, so that each large function is optimised and assembled only once.

Numba would do both for every function, and again inside each of its callers and each kernel. Here a small
function is only tidied, and waits to be merged into its callers. A large one, with the small ones that it
calls, becomes a *unit* of machine code, which its callers reach by its symbol. LLVM would seldom have inlined
so large a function, so little speed is lost.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from llvmlite import binding as llvm
from numba.core import cgutils, config
from numba.core.codegen import JITCodeLibrary
from numba.core.environment import lookup_environment
from numba.core.runtime import rtsys

#: The most LLVM instructions that a function merged into its callers may have, by whether it is `inline`.
MERGED_SIZE = {False: 300, True: 1200}
_ENVIRONMENT = "_ZN08NumbaEnv"
_ADDRESS = "numba.dynamic.globals"


class Unit(NamedTuple):
    """The machine code of one function."""

    symbol: str
    code: bytes  # an object file
    environments: tuple[Any, ...]  # Numba's Python objects for code that needs them, such as `print`


_loaded: dict[str, Unit] = {}


def _load(codegen: Any, units: Iterable[Unit]) -> None:
    """Make units callable. A symbol says exactly what its code does, so each is loaded only once."""
    new = [unit for unit in units if unit.symbol not in _loaded]
    for unit in new:
        codegen._engine._ee.add_object_file(llvm.ObjectFileRef.from_data(unit.code))
        _loaded[unit.symbol] = unit
    codegen._engine.finalize_object()
    for unit in new:
        for environment in unit.environments:
            codegen.set_env(environment.env_name, environment)


def _units_below(library: Any) -> Iterator[Unit]:
    """Those that a library calls, also through functions that Numba compiled in its own way."""
    if isinstance(library, Library):
        yield from library.units.values()
    else:
        for callee in set(library._linking_libraries):
            yield from _units_below(callee)


class Library(JITCodeLibrary):
    """The code of one function. `symbol`, `is_inline` and `exports` are set when it is lowered."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        self.symbol, self.is_inline = name, False
        self.exports: list[str] = []  # the symbols that Python calls
        self.units: dict[str, Unit] = {}  # all that running it needs
        self._merged: dict[Any, None] = {}  # the libraries whose modules a caller must take in, in order
        self._size = 0  # that it adds to a caller

    @classmethod
    def from_units(cls, codegen: Any, symbol: str, exports: list[str], units: list[Unit]) -> "Library":
        library = cls(codegen, symbol)
        library.exports, library._finalized = exports, True
        library.units = {unit.symbol: unit for unit in units}
        return library

    @property
    def is_unit(self) -> bool:
        return self.symbol in self.units

    @property
    def codegen(self) -> Any:
        return self if self._finalized else self._codegen

    def set_env(self, name: str, environment: Any) -> None:
        """Numba asks this of a finished library's `codegen`, but `_load` sees to it."""

    def add_ir_module(self, module: Any) -> None:
        for name, value in module.globals.items():
            if name.startswith(_ENVIRONMENT):
                value.linkage = "linkonce_odr"  # so that it is dropped unless it is used
            elif name == self.symbol and not value.is_declaration:
                value.linkage = "weak_odr"
        self._final_module.link_in(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def finalize(self) -> None:
        self._codegen._check_llvm_bugs()
        self._final_module.verify()
        self._tidy()
        for callee in self._linking_libraries:  # once for each call
            self._take_in(callee)
        self._merged[self] = None
        if self.exports or self._size > MERGED_SIZE[self.is_inline]:
            self.units[self.symbol] = self._assemble()
            self._merged, self._size = {}, 0
        self._finalized = True

    def _tidy(self) -> None:
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(self._final_module, self._codegen._pass_builder())
        self._size = str(self._final_module).count("\n  ")

    def _take_in(self, callee: Any) -> None:
        self._reload_init |= callee._reload_init
        self._dynamic_globals: list[Any] = list({*self._dynamic_globals, *callee._dynamic_globals})
        self.units |= {unit.symbol: unit for unit in _units_below(callee)}
        if isinstance(callee, Library):
            self._merged |= callee._merged
            self._size += callee._size
        elif callee is not rtsys.library or "@NRT_" in str(self._final_module):
            self._merged[callee] = None

    def _merge(self) -> Any:
        module = llvm.parse_assembly(str(self._codegen._create_empty_module(self.name)))
        for library in reversed(self._merged):  # callers first, since unused functions are left out
            own = isinstance(library, Library)
            module.link_in(library._final_module if own else library._get_module_for_linking(), preserve=True)
        return module

    def _assemble(self) -> Unit:
        module = self._merge()
        for function in module.functions:
            if not function.is_declaration:
                is_exported = function.name in (self.exports or [self.symbol])
                function.linkage = "external" if is_exported else "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(module, builder)
        if config.DUMP_OPTIMIZED:
            print(module)
        names = [value.name for value in module.global_variables if not value.is_declaration]
        # Each call names its callee's address in Python, so only those that outlive optimising count.
        self._dynamic_globals += [name for name in names if name.startswith(_ADDRESS)]
        environments = tuple(filter(None, map(lookup_environment, names)))
        return Unit(self.symbol, self._codegen._tm.emit_object(module), environments)

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way."""
        self._ensure_finalized()
        _load(self._codegen, self.units.values())
        return self._merge()

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        if name not in self.exports:
            return 0
        _load(self._codegen, self.units.values())
        return self._codegen._engine.get_function_address(name)
