"""Jupyter kernels of the running interpreter, whatever kernels the user has registered."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import IO, Any, TypeVar

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

Result = TypeVar("Result")

# LightGBM's scikit-learn interface asks joblib for a core count, and ignores OMP_NUM_THREADS.
_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "LOKY_MAX_CPU_COUNT",
)
_STARTUP_SECONDS = 120


class KernelStartError(Exception):
    """The kernel did not start. The message is the last thing that it said."""


class OwnKernelOnly(KernelSpecManager):
    """Hides the registered kernels, so that `python3` means ipykernel in this interpreter."""

    def _kernel_dirs_default(self) -> list[str]:
        return []


def run_async(work: Coroutine[Any, Any, Result]) -> Result:
    """Run a coroutine that talks to kernels, on any platform.

    Args:
        work: The coroutine.

    Returns:
        Its result.
    """
    # ZeroMQ needs a selector loop, which is not the default on Windows.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(work)


@contextlib.asynccontextmanager
async def kernel_for(notebook: NotebookNode, folder: Path) -> AsyncIterator[NotebookClient]:
    """Start a fresh kernel with one thread, and stop it on leaving.

    Args:
        notebook: The notebook whose cells will be run.
        folder: The kernel's working folder.

    Yields:
        A client that runs the notebook's cells.

    Raises:
        KernelStartError: If the kernel does not start.
    """
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernelOnly())
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=None,
        startup_timeout=_STARTUP_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        shutdown_kernel="immediate",
    )
    client.reset_execution_trackers()
    # nbclient's stand-in for an Output widget sends on the socket that it is waiting on, and can
    # then miss the cell's reply for ever. Without it, a widget's output is the cell's own.
    client.comm_open_handlers.clear()
    # The kernel's own chatter must reach neither our progress lines nor our JSON.
    with tempfile.TemporaryFile() as log:
        try:
            await _start(client, manager, folder, log)
            yield client
        finally:
            if client.kc:
                client.kc.stop_channels()
            if manager.has_kernel:
                await manager.shutdown_kernel(now=True)


async def _start(
    client: NotebookClient, manager: AsyncKernelManager, folder: Path, log: IO[bytes]
) -> None:
    environment = os.environ | dict.fromkeys(_THREAD_LIMITS, "1")
    # A backend chosen for the user's desktop would open windows in place of drawing on the page.
    environment.pop("MPLBACKEND", None)
    # Started from a notebook's cell, we would pass that notebook's name on as this one's.
    environment.pop("JPY_SESSION_NAME", None)
    try:
        await client.async_start_new_kernel(
            cwd=str(folder), env=environment, stdout=log, stderr=log
        )
        client.kc = manager.client()
        client.kc.start_channels()
        client.kc.allow_stdin = False
        await client.kc.wait_for_ready(timeout=_STARTUP_SECONDS)
    except (RuntimeError, OSError, KeyError) as error:
        log.seek(0)
        said = log.read().decode(errors="replace").strip().splitlines()
        raise KernelStartError(said[-1] if said else str(error)) from error
