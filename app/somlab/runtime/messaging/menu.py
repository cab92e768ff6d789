"""Panel's menu, made safe for a slow network. It leans on Panel's private API."""

from typing import Any

import panel as pn


class Menu(pn.widgets.Select):
    def _process_events(self, events: dict[str, Any]) -> None:
        """A choice may arrive after its entry has gone. Then the menu goes back to its value."""
        if "value" not in events or events["value"] in (*self.unicode_values, *self.labels):
            super()._process_events(events)
            return
        for model, _ in self._models.values():
            model.update(**self._process_param_change({"value": self.value}))
