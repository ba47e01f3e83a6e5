"""Finds the CUDA toolkits that the tests parse against and compile with."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DEPS = Path(__file__).resolve().parents[2] / ".deps"


class ToolkitError(Exception):
    pass


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: tuple[int, int]
    root: Path
    include: Path
    # Without suffixes: 90, never 90a.
    capabilities: tuple[int, ...]

    def clang_flags(self) -> list[str]:
        return [
            *("-x", "cuda", "-nocudalib", "--no-cuda-version-check"),
            # <<<>>> fails with a toolkit that clang does not know.
            *("-Xclang", "-target-sdk-version=12.3"),
            "-Wno-unknown-cuda-version",
            f"--cuda-path={self.root}",
            # Ahead of /usr/local/include, which may hold another toolkit.
            *("-isystem", str(self.include)),
            *("-isystem", str(self.include / "cccl")),
        ]


def load(nvcc: Path) -> Toolkit:
    def ask(*flags: str) -> str:
        try:
            return subprocess.check_output(
                [nvcc, *flags], stderr=subprocess.STDOUT, text=True
            )
        except (OSError, subprocess.CalledProcessError) as error:
            detail = getattr(error, "output", error)
            raise ToolkitError(f"cannot run {nvcc}: {detail}") from error

    # The path of nvcc says little: it may be a wrapper script.
    layout = ask("--dryrun", "-c", "-x", "cu", os.devnull)
    top = re.search(r"^#\$ TOP=(.*)", layout, re.MULTILINE)
    include = re.search(r'^#\$ INCLUDES="-I([^"]*)', layout, re.MULTILINE)
    version = re.search(r"release (\d+)\.(\d+)", ask("--version"))
    if not version:
        raise ToolkitError(f"{nvcc} is not nvcc")
    # Debian's own package names no folders.
    root = Path(top[1] if top else "/usr/lib/cuda").resolve()
    codes = re.findall(r"^sm_(\d+)$", ask("--list-gpu-code"), re.MULTILINE)
    return Toolkit(
        nvcc=nvcc,
        version=(int(version[1]), int(version[2])),
        root=root,
        include=Path(include[1]).resolve() if include else Path("/usr/include"),
        capabilities=tuple(sorted(map(int, codes))),
    )


def default() -> Toolkit:
    """The toolkit in use, looked for in the same order as scripts/setup does."""
    if named := os.environ.get("CUDA_TIDY_NVCC"):
        return load(Path(named))
    for nvcc in ("nvcc", "/usr/local/cuda/bin/nvcc", f"{DEPS}/cuda/bin/nvcc"):
        if found := shutil.which(nvcc):
            return load(Path(found))
    raise ToolkitError("no CUDA toolkit was found; run scripts/test")


def of_version(version: tuple[int, int], variable: str, path: str) -> Toolkit | None:
    if named := os.environ.get(variable):
        return load(Path(named))
    installed = DEPS / path
    toolkit = load(installed) if installed.exists() else default()
    return toolkit if toolkit.version == version else None


def cuda12() -> Toolkit | None:
    """The last toolkit that compiles for 5.0 to 7.2."""
    return of_version((12, 9), "CUDA_TIDY_NVCC12", "cuda12/bin/nvcc")


def cuda135() -> Toolkit | None:
    """The newest toolkit that is supported."""
    return of_version((13, 5), "CUDA_TIDY_NVCC135", "cuda135/nvidia/cu13/bin/nvcc")


def more_headers() -> Iterator[tuple[tuple[int, int], Path]]:
    """Folders of headers that come without a compiler, each with its release."""
    for version, pattern in (
        ((11, 8), "cuda118/nvidia/*/include"),
        ((12, 9), "cuda12libs/targets/*/include"),
    ):
        yield from ((version, folder) for folder in sorted(DEPS.glob(pattern)))
