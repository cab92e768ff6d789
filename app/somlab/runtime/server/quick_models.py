"""Shortcuts in how Bokeh makes and sends models, which is most of what a page costs."""

from functools import cache
from typing import Any

from bokeh.core.has_props import HasProps
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.settings import settings

_all_values = HasProps.properties_with_values
_has_unstable_default = PropertyDescriptor.has_unstable_default
_is_unstable: dict[tuple[PropertyDescriptor, type], bool] = {}


def install() -> None:
    settings.perform_document_validation = False  # the same page would be checked at each visit
    settings.perform_error_diagnostics = False  # and so would each callback's signature
    # These two depend on a model's class alone.
    overridden: Any = cache(HasProps._overridden_defaults.__func__)
    HasProps._overridden_defaults = classmethod(overridden)
    PropertyDescriptor.has_unstable_default = _remembered_instability
    HasProps.properties_with_values = _values


def _remembered_instability(descriptor: PropertyDescriptor, model: HasProps) -> bool:
    if (key := (descriptor, type(model))) not in _is_unstable:
        _is_unstable[key] = _has_unstable_default(descriptor, model)
    return _is_unstable[key]


def _values(model: HasProps, *, include_defaults: bool = True, **options: Any) -> dict[str, Any]:
    """Bokeh would work out every default, only to leave it out."""
    if include_defaults or model.themed_values():
        return _all_values(model, include_defaults=include_defaults, **options)
    given = {*model._property_values, *model._unstable_default_values}
    return model.query_properties_with_values(
        lambda it: it.name in given and it.serialized, include_defaults=False, **options
    )
