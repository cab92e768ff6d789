"""Shortcuts in how Bokeh makes and sends models, which is most of what a page costs."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.settings import settings
from bokeh.util import callback_manager

_all_values = HasProps.properties_with_values
_has_unstable_default = PropertyDescriptor.has_unstable_default
_count_arguments = callback_manager._nargs
_argument_counts: dict[object, int] = {}
_is_unstable: dict[tuple[PropertyDescriptor, type], bool] = {}


def install() -> None:
    settings.perform_document_validation = False  # the same page would be checked at each visit
    settings.perform_error_diagnostics = False  # and so would each callback's signature
    # These two depend on a model's class alone.
    overridden: Any = cache(HasProps._overridden_defaults.__func__)
    HasProps._overridden_defaults = classmethod(overridden)
    PropertyDescriptor.has_unstable_default = _remembered_instability
    HasProps.properties_with_values = _values
    callback_manager._nargs = _remembered_count


def _remembered_instability(descriptor: PropertyDescriptor, model: HasProps) -> bool:
    if (key := (descriptor, type(model))) not in _is_unstable:
        _is_unstable[key] = _has_unstable_default(descriptor, model)
    return _is_unstable[key]


def _remembered_count(callback: Callable[..., object]) -> int:
    """Bokeh reads a signature for every event. Panel's callbacks are partials of a few methods."""
    if not isinstance(callback, partial) or not hasattr(callback.func, "__func__"):
        return _count_arguments(callback)
    if (key := (callback.func.__func__, len(callback.args))) not in _argument_counts:
        _argument_counts[key] = _count_arguments(callback)
    return _argument_counts[key]


def _values(model: HasProps, *, include_defaults: bool = True, **options: Any) -> dict[str, Any]:
    """Bokeh would work out every default, only to leave it out."""
    if include_defaults or model.themed_values():
        return _all_values(model, include_defaults=include_defaults, **options)
    given = {*model._property_values, *model._unstable_default_values}
    return model.query_properties_with_values(
        lambda it: it.name in given and it.serialized, include_defaults=False, **options
    )
