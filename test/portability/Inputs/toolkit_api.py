"""Asks clang what the headers of a toolkit declare."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

C_HEADERS = """
    cuda.h cuda_runtime.h cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_fp6.h cuda_fp4.h
    cuda_profiler_api.h cudaProfiler.h cuda_gl_interop.h cudaGL.h cuda_egl_interop.h
    cudaEGL.h cuda_vdpau_interop.h cudaVDPAU.h cuda_occupancy.h cuComplex.h
    cublas_v2.h cublasLt.h cublasXt.h cufft.h cufftXt.h cufftw.h curand.h cusparse.h
    cusolverDn.h cusolverSp.h cusolverMg.h cusolverRf.h cusolverSp_LOWLEVEL_PREVIEW.h
    nvrtc.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCuda.h nvtx3/nvToolsExtCudaRt.h
    nvtx3/nvToolsExtSync.h
"""
CXX_HEADERS = """
    curand_kernel.h mma.h cuda_awbarrier.h cuda_pipeline.h cooperative_groups.h
    cub/cub.cuh
"""
# Every public header in these is read.
FOLDERS = ("cooperative_groups/", "cub/", "cuda/", "thrust/")
INTERNAL_FILE = re.compile(
    r"(^|/)(_|crt/|CL/|details?/|nvtxDetail/|cmake/)|/(agent|dispatch|specializations)/"
    r"|_$|\.(?!h$|cuh$)\w+$"
)
# These need another library, or refuse to be read along with the others.
UNREAD = re.compile(r"/(omp|tbb)/|^cuda/.*(dlpack|nccl)")

# What the graphics headers would declare.
GRAPHICS_FILES = ("GL/gl.h", "EGL/egl.h", "EGL/eglext.h", "vdpau/vdpau.h")
GRAPHICS_TYPES = """
    GLuint GLenum EGLint EGLImageKHR EGLStreamKHR EGLSyncKHR VdpDevice
    VdpGetProcAddress VdpVideoSurface VdpOutputSurface
"""

# Users do not write the inline namespaces that hold a version.
VERSIONED = re.compile(r"\b(CUB_\d\w*|THRUST_\d\w*|_V_\d\w*|__\d+|__v\d)::")


class Api:
    """The headers in some folders, of which the first with a file supplies it.

    A library that is not installed is read from the earlier release, so that its
    names do not seem to have gone.
    """

    def __init__(
        self, clang: str, folders: list[Path], scratch: Path, earlier: "Api | None"
    ) -> None:
        self.clang = clang
        folders = [each for top in folders for each in (top, top / "cccl")]
        self.files = {
            os.path.relpath(os.path.join(parent, name), top)
            for top in folders
            for parent, _, names in os.walk(top, followlinks=True)
            for name in names
        }
        self.files -= {file for file in self.files if file.startswith("cccl/")}
        self.folders: list[Path] = folders + (earlier.folders if earlier else [])
        self.readable: set[str] = self.files | (earlier.readable if earlier else set())
        self.search = [f"-isystem{folder}" for folder in (*self.folders, scratch)]
        for file in GRAPHICS_FILES:
            (scratch / file).parent.mkdir(parents=True, exist_ok=True)
            (scratch / file).write_text(
                "".join(f"typedef int {name};\n" for name in GRAPHICS_TYPES.split())
            )
        # Clang includes this in every CUDA file.
        (scratch / "curand_mtgp32_kernel.h").touch()
        self.source = scratch / "all.cuh"
        self.pch = scratch / "all.pch"

    def public_files(self) -> set[str]:
        return {file for file in self.files if not INTERNAL_FILE.search(file)}

    def includes(self, files: Iterable[str]) -> str:
        return "".join(
            f"#include <{file}>\n" for file in files if file in self.readable
        )

    def run(self, text: str, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [self.clang, "-w", "-fsyntax-only", *self.search, *flags, "-"]
        return subprocess.run(command, input=text, text=True, capture_output=True)

    def run_cuda(self, text: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return self.run(
            text,
            *("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", "-std=c++17"),
            *(
                "-Xclang",
                "-target-sdk-version=12.3",
                "-Xclang",
                "-skip-function-bodies",
            ),
            *("-ferror-limit=0", "-fno-spell-checking", "-fno-caret-diagnostics"),
            *("-Xclang", "-fallow-pch-with-compiler-errors"),
            *flags,
        )

    def parse(self) -> None:
        """Prepares for ask. Old headers have errors, which hide no declaration."""
        more = [
            file
            for file in sorted(self.public_files())
            if file.startswith(FOLDERS) and not UNREAD.search(file)
        ]
        self.source.write_text(
            "#define _CG_ABI_EXPERIMENTAL\n"
            "#define LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE\n"
            "#include <__clang_cuda_runtime_wrapper.h>\n"
            + self.includes((C_HEADERS + CXX_HEADERS).split() + more)
        )
        pch = ("-Xclang", "-emit-pch", "-Xclang", "-o", "-Xclang", str(self.pch))
        errors = self.run_cuda("", "-include", str(self.source), *pch).stderr
        if "fatal error" in errors or not self.pch.exists():
            raise RuntimeError(errors)

    def ask(self, text: str, *flags: str) -> subprocess.CompletedProcess[str]:
        return self.run_cuda(
            text, "-Xclang", "-include-pch", "-Xclang", str(self.pch), *flags
        )

    def candidates(self) -> set[str]:
        """Every name, along with members and parameters, which having rejects."""
        listing = VERSIONED.sub("", self.ask("", "-Xclang", "-ast-list").stdout)
        macros = self.run_cuda(
            self.source.read_text(), "-Xclang", "-E", "-Xclang", "-dM"
        )
        return {
            *re.findall(r"^\w+(?:::\w+)*$", listing, re.M),
            *re.findall(r"^#define (\w+)", macros.stdout, re.M),
        }

    def having(self, names: Iterable[str]) -> set[str]:
        """Those that are a macro, a namespace or a member of a namespace."""
        order = sorted(names)
        text = "".join(
            f"#ifndef {name if '::' not in name else '__qualified'}\n"
            f"namespace probe{i} {{ using ::{name}; }}\n#endif\n"
            for i, name in enumerate(order)
        )
        errors = re.findall(
            r"^<stdin>:(\d+):\d+: error: (.*)", self.ask(text).stderr, re.M
        )
        return set(order) - {
            order[int(line) // 3]
            for line, error in errors
            if not re.search("cannot refer to a namespace|is ambiguous", error)
        }

    def parameters(self) -> dict[str, list[str]]:
        """The types of the parameters of each C function."""
        text = self.includes(C_HEADERS.split())
        found: dict[str, list[str]] = {}
        dump = self.run(text, "-xc", "-Xclang", "-ast-dump").stdout
        for decl in re.split(r"^[|`]-", dump, flags=re.M):
            if function := re.match(r"FunctionDecl .* (\w+) '", decl):
                found[function[1]] = re.findall(
                    r"^. [|`]-ParmVarDecl [^']*'([^']*)'", decl, re.M
                )
        # cuCtxCreate is a macro for cuCtxCreate_v2, at times through another macro.
        macros = self.run(text, "-xc", "-E", "-dM").stdout
        aliases = re.findall(r"^#define (\w+) (?:\w+\()?(\w+)\)?$", macros, re.M)
        return found | {name: found[body] for name, body in aliases if body in found}

    def device_properties(self) -> set[str]:
        listing = self.run("#include <driver_types.h>", "-xc", "-Xclang", "-ast-list")
        return set(re.findall(r"^cudaDeviceProp::(\w+)$", listing.stdout, re.M))
