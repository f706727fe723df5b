"""Check that a cluster's machines would play the same games as this one."""

from collections.abc import Callable
from contextlib import suppress


def describer() -> Callable[[], str]:
    """Return a function that describes the release of the machine on which it is called.

    Dask sends a nested function whole, so it runs on workers of any release, or of none.
    """

    def describe() -> str:
        import hashlib
        from importlib import metadata, util
        from pathlib import Path

        digest = hashlib.blake2b(digest_size=4)
        for package in ("referee", "bots", "arena"):
            if not (found := util.find_spec(package)) or not found.origin:
                return "no cribbage-arena"
            for file in sorted(Path(found.origin).parent.rglob("*")):
                if file.suffix in (".py", ".pyx", ".pxd", ".npz"):
                    digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
        ours = metadata.version("cribbage-arena")
        dask = metadata.version("distributed")
        return f"cribbage-arena {ours} (code {digest.hexdigest()}) on Dask {dask}"

    return describe


def mismatch(worker: str, theirs: str, ours: str) -> str:
    return (
        f"the Dask worker {worker} has {theirs}, but this machine has {ours}."
        " Install the same on every machine"
    )


def scheduler_dask(address: str, seconds: float) -> str | None:
    """Return a scheduler's version, if it gives one.

    No client is used, since it might refuse one.
    """
    import asyncio

    from distributed import Security
    from distributed.core import rpc

    async def ask() -> str:
        security = Security().get_connection_args("client")
        async with rpc(address, timeout=seconds, connection_args=security) as scheduler:
            versions = await asyncio.wait_for(scheduler.versions(packages=[]), seconds)
        return str(versions["packages"]["distributed"])

    with suppress(Exception):
        return asyncio.run(ask())
    return None
