"""What a lesson's widgets hold after it ran. A page can show a panel's output, but no control."""

from collections.abc import Iterator, Mapping
from typing import Any

from nbclient import NotebookClient
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode

VIEW = "application/vnd.jupyter.widget-view+json"
_STATE = "application/vnd.jupyter.widget-state+json"


class _Panel(OutputWidget):
    """nbclient's stand-in for an `Output` widget, but one that only listens.

    The original sends on the socket that it is waiting on, and can then miss a reply for ever.
    """

    _from_kernel: tuple[Any, ...] = ()

    def sync_state(self) -> None:
        pass

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state)
        if "outputs" in state:
            # The kernel does not know what was captured here, so its appends must not erase that.
            known, self._from_kernel = self._from_kernel, tuple(state["outputs"])
            if self._from_kernel[: len(known)] == known:
                self.outputs = [*self.outputs, *self._from_kernel[len(known) :]]
            else:
                self.outputs = list(self._from_kernel)
            self.executor.widget_state[self.comm_id]["outputs"] = self.outputs


def capture_panels(client: NotebookClient) -> None:
    """Have the client keep each panel's output in that panel, as JupyterLab does."""
    client.widget_registry = {"@jupyter-widgets/output": {"OutputModel": _Panel}}
    client.comm_open_handlers["jupyter.widget"] = client.on_comm_open_jupyter_widget


def saved_widgets(notebook: NotebookNode) -> Mapping[str, Any]:
    """The widgets in a notebook's metadata, by their ids."""
    return notebook.metadata.get("widgets", {}).get(_STATE, {}).get("state", {})


def parts_of(widget_id: str, widgets: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """The state of a widget or, if it is a box, of each widget inside it."""
    state = widgets.get(widget_id, {}).get("state", {})
    if "children" not in state:
        yield state
    for child in state.get("children", ()):
        yield from parts_of(child.removeprefix("IPY_MODEL_"), widgets)
