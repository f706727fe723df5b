"""Make up for what Wine lacks. It does not answer trio's question about layered sockets."""

import _winapi
import sys
from importlib.machinery import PathFinder

_MODULE = "trio._core._io_windows"


class _Patcher:
    def find_spec(self, name, path, target=None):
        if name != _MODULE:
            return None
        spec = PathFinder.find_spec(name, path)
        load = spec.loader.exec_module

        def load_and_patch(module):
            load(module)
            usual = module._get_underlying_socket
            module._get_underlying_socket = lambda socket, which=None: usual(socket)

        spec.loader.exec_module = load_and_patch
        return spec


sys.meta_path.insert(0, _Patcher())
sys.modules["_wmi"] = None  # which Wine lacks, and `platform` can do without
del _winapi.CopyFile2  # likewise for `shutil`
