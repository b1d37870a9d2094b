"""Numba turns the plain Python loops of this package into machine code.

All use of its private names is here. Most of that is there to make compiling quick.
"""

import gc
import linecache
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from numbers import Real
from os import urandom
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.binding import parse_assembly
from numba import extending, types
from numba._dispatcher import compute_fingerprint
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.environment import lookup_environment
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AttributeTemplate

from kurs.base.waiting import saying_it_compiles
from kurs.words import _

Function = TypeVar("Function", bound=Callable[..., Any])

Index: Any = np.uint32  # an index without a sign spares Numba its test for counting from the end
_FINGERPRINTS: dict[str, str] = {}  # of each module that holds compiled code


def _fingerprint(function: Any) -> str:
    """It changes with the function's file, and with the compiled code that the file imports."""
    modules = {str(getattr(each, "__module__", "")) for each in function.__globals__.values()}
    imported = [_FINGERPRINTS[name] for name in sorted(modules) if name in _FINGERPRINTS]
    text = linecache.getlines(function.__code__.co_filename)
    return sha256(repr([function.__qualname__, text, imported]).encode()).hexdigest()[:16]


_FINGERPRINTS[__name__] = _fingerprint(_fingerprint)


def _options() -> Any:
    # No fastmath: reordering sums would change how ties between actions fall.
    # Inlining makes a small named helper cost nothing.
    quick = {"pipeline_class": _Compiler, "no_cfunc_wrapper": True}
    return {"error_model": "numpy", "forceinline": True, **quick}


def _for_numba(function: Any, makes_arrays: bool = False) -> Any:
    """Code that makes no arrays is spared the counting of references at every step."""
    if cast(Any, numba.config).DISABLE_JIT:
        return function
    options = _options() | {"_nrt": makes_arrays}
    loop: Any = numba.njit(function, nogil=True, **options)
    with suppress(RuntimeError):  # there is no folder that the cache can be written to
        loop.enable_caching()
        # Two processes that compile at once would give different machine code the same file name.
        loop._cache._cache_file._data_name_pattern += f".{urandom(4).hex()}.nbc"
    # Compiled callers get a twin that Python cannot call, so it needs no machine code of its own.
    twin: Any = numba.njit(function, **options | {"no_cpython_wrapper": True})
    loop.get_call_template, loop.get_overload = twin.get_call_template, twin.get_overload
    return loop


def compiled(function: Function) -> Function:
    """It may make arrays or lists only if it is annotated as returning an array."""
    # Numba's disk cache goes by this name. Left to itself, it overlooks a change to a helper in
    # another file, and after an upgrade it fails on the old entry if a class has moved.
    _FINGERPRINTS[function.__module__] = fingerprint = _fingerprint(function)
    function.__qualname__ += f"_{fingerprint}"
    makes_arrays = function.__annotations__.get("return") is np.ndarray
    return cast(Function, _for_numba(function, makes_arrays))


def compilable(function: Function) -> Function:
    """Ordinary Python, which a compiled loop may also call."""
    _FINGERPRINTS[function.__module__] = _fingerprint(function)
    return cast(Function, extending.register_jitable(**_options())(function))


def by_kind(function: Function) -> Function:
    """In a compiled loop, call the method of this name that the first argument's class has."""

    @extending.overload(function, strict=False, jit_options=_options())
    def method(simulator: Any, *_arguments: Any) -> Any:
        return getattr(simulator.instance_class, function.__name__)

    return function


@cache
def specialised(loop: Any, kind: Any, **parts: Any) -> Callable[..., Any]:
    """A loop compiled for one kind of simulator, with `parts` in place of names that it uses."""
    copy = FunctionType(loop.__code__, loop.__globals__ | parts)
    used = loop, kind.step, kind.__module__, *parts.values()
    marks = [_fingerprint(part) if callable(part) else part for part in used]
    copy.__qualname__ = f"{loop.__name__}_{sha256(repr(marks).encode()).hexdigest()[:16]}"
    return _for_numba(copy)


def with_update(loop: Function, ours: Callable[..., float], update: Any) -> Function:
    """The same loop, run as ordinary Python, calling `update` wherever it called `ours`."""
    if update is None:
        return loop
    if not callable(update):
        raise TypeError(_("update must be a function, not {update!r}", update=update))

    def checked(*arguments: Any) -> Any:
        value = update(*arguments)
        if not isinstance(value, (float, Real)):
            raise TypeError(
                _("update must return the new value, but it returned {value!r:.60}", value=value)
            )
        return value

    original = getattr(loop, "py_func", loop).__globals__
    names = dict(original)
    for name, value in original.items():  # the loop may reach `ours` through others in its file
        plain = getattr(value, "py_func", value)
        if isinstance(plain, FunctionType) and plain.__globals__ is original:
            names[name] = FunctionType(plain.__code__, names)
    names[ours.__name__] = checked
    return cast(Function, names[loop.__name__])


# Making machine code once for a whole loop

# Numba's passes for lists, for sums of whole arrays and for letting arrays go.
_FOR_ARRAYS = {"inline_closure_likes", "nopython_rewrites", "ir_legalization"}
_FLAGS: dict[bool, Any] = {}
_BRANCH = re.compile(r"^  br [^!\n]*$", re.MULTILINE)
_NO_COPIES = (
    '!999999 = distinct !{!999999, !{!"llvm.loop.unroll.runtime.disable"},'
    ' !{!"llvm.loop.interleave.count", i32 1}}'
)


class _Library(JITCodeLibrary):
    """A function's code, which is optimised and made into machine code only if that is asked for.

    Numba's own does both for each helper, and again for it inside each of its callers.
    """

    _put_off = False

    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # it only unpacks Python's arguments
            for function in module.functions:
                if not function.is_declaration:
                    function.attributes.add("noinline")
                    function.attributes.add("optnone")
        # Most loops here are over a short row. Copies of the body, for long ones, gain nothing.
        text = _BRANCH.sub(r"\g<0>, !llvm.loop !999999", cgutils.normalize_ir_text(str(module)))
        self.add_llvm_module(parse_assembly(f"{text}\n{_NO_COPIES}"))

    def finalize(self) -> None:
        self._put_off = True
        super().finalize()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        if not self._put_off:
            super()._finalize_final_module()

    def _make_machine_code(self) -> None:
        self._ensure_finalized()
        if self._put_off:
            self._put_off = False
            super()._optimize_final_module()
            self._finalize_final_module()
            for variable in self._final_module.global_variables:  # a helper's `print` needs this
                if (environment := lookup_environment(variable.name)) is not None:
                    self.codegen.set_env(variable.name, environment)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        if any(function.name == name for function in self._final_module.functions):
            self._make_machine_code()
        return int(super().get_pointer_to_function(name))

    def serialize_using_object_code(self) -> Any:
        self._make_machine_code()
        return super().serialize_using_object_code()


class _Flags(Flags):
    """Part of the key of every helper, and slow to compare by value."""

    __eq__, __hash__ = object.__eq__, object.__hash__


class _Compiler(Compiler):
    """Numba's own, without the work that our loops do not need. It runs under Numba's lock."""

    def define_pipelines(self) -> Any:
        [steps], flags = super().define_pipelines(), self.state.flags
        if not flags.nrt:
            steps.passes = [each for each in steps.passes if each[0].name() not in _FOR_ARRAYS]
        # A helper is compiled again for each caller whose flags differ, so all show it the same.
        steps.run = ConfigStack().enter(_FLAGS.setdefault(flags.nrt, _Flags(flags)))(steps.run)
        return [steps]

    def compile_extra(self, function: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        if codegen._library_class is _Library:  # this is a helper
            return super().compile_extra(function)
        set_env, has_machine_code = codegen.set_env, codegen._engine.is_symbol_defined
        collecting = gc.isenabled()
        try:
            codegen._library_class = _Library
            codegen.set_env = lambda name, to: has_machine_code(name) and set_env(name, to)
            gc.disable()  # it would search the whole heap again and again
            with saying_it_compiles():
                return super().compile_extra(function)
        finally:
            del codegen._library_class, codegen.set_env  # other people's code is compiled as usual
            if collecting:
                gc.enable()


# Passing and copying values in few instructions

_ADDRESSES: dict[bytes, Any] = {}


def _room(builder: Any, kind: Any) -> Any:
    with builder.goto_entry_block():
        room = builder.alloca(kind)
    room.align = 8
    return room


@cast(Any, extending.intrinsic)
def on_the_stack(_typing: Any, given: Any) -> Any:
    """A copy of a record or a `ByAddress`. No array can overlap it, so it may stay in registers."""

    def make(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type.pointee
        room, size = _room(builder, kind), cgutils.intp_t(context.get_abi_sizeof(kind))
        cgutils.raw_memcpy(builder, room, arguments[0], size, 1)
        return room

    return given(given), make


@cast(Any, extending.intrinsic)
def overwrite(_typing: Any, array: Any, source: Any) -> Any:
    """`array[:] = source`, for an array of the same size or for 0, with no loop to compile."""
    if any(isinstance(each, types.Array) and each.layout != "C" for each in (array, source)):
        return None

    def make(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        to = context.make_array(array)(context, builder, arguments[0])
        size = builder.mul(to.nitems, to.itemsize)
        if isinstance(source, types.Array):
            values = context.make_array(source)(context, builder, arguments[1])
            cgutils.raw_memcpy(builder, to.data, values.data, size, 1)
        else:
            cgutils.memset(builder, to.data, size, 0)

    return types.none(array, source), make


class ByAddress:
    """A NamedTuple for a `specialised` loop, which may then also set its fields.

    Numba would hand each array in it to each helper as seven arguments, which is slow to compile.
    """

    def __init__(self, fields: tuple) -> None:
        if (kind := compute_fingerprint(fields)) not in _ADDRESSES:  # `typeof` is slow
            _ADDRESSES[kind] = _Address(numba.typeof(fields))
        self.fields, self._numba_type_ = fields, _ADDRESSES[kind]


class _Address(types.Type):
    def __init__(self, of: Any) -> None:
        self.of = of
        super().__init__(f"&{of}")

    key = property(lambda self: self.of)


@extending.register_model(_Address)
class _Pointer(extending.models.PrimitiveModel):
    def __init__(self, models: Any, address: _Address) -> None:
        super().__init__(models, address, models[address.of].get_value_type().as_pointer())


@extending.infer_getattr
class _Fields(AttributeTemplate):
    key = _Address

    def generic_resolve(self, address: _Address, name: str) -> Any:  # type: ignore[override]
        return dict(zip(address.of.fields, address.of, strict=True)).get(name)


@extending.lower_getattr_generic(_Address)
def _get(_context: Any, builder: Any, address: _Address, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, address.of.fields.index(name)))


@extending.lower_setattr_generic(_Address)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    (address, kind), (pointer, value) = signature.args, arguments
    k = address.of.fields.index(name)
    value = context.cast(builder, value, kind, address.of[k])
    builder.store(value, cgutils.gep_inbounds(builder, pointer, 0, k))


@extending.unbox(_Address)
def _from_python(address: _Address, given: Any, c: Any) -> Any:
    """Numba's own way checks each array again, in fifty instructions. `typeof` has just done so."""
    cleanups = []

    def fill(room: Any, kind: Any, value: Any) -> None:
        if isinstance(kind, types.BaseTuple):
            for k, each in enumerate(cast(Any, kind)):
                place = cgutils.gep_inbounds(c.builder, room, 0, k)
                fill(place, each, c.pyapi.tuple_getitem(value, k))
        elif isinstance(kind, types.Array):
            c.pyapi.numba_array_adaptor(value, c.builder.bitcast(room, c.pyapi.voidptr))
        else:
            native = c.unbox(kind, value)
            c.builder.store(native.value, room)
            cleanups.append(native.cleanup)

    room = _room(c.builder, c.context.get_value_type(address.of))
    fields = c.pyapi.object_getattr_string(given, "fields")
    fill(room, address.of, fields)
    c.pyapi.decref(fields)
    return extending.NativeValue(
        room, c.pyapi.c_api_error(), lambda: [cleanup() for cleanup in cleanups if cleanup]
    )
