"""The test suite's substitutions and features; docs/building.md lists them."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

TESTS = Path(__file__).resolve().parent
sys.path.insert(0, str(TESTS / "support"))

import toolkits  # noqa: E402


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True)
    return listing.stdout.startswith("GPU ")


def substitute(name: str, *words: str | Path) -> None:
    text = shlex.join(map(str, words))
    config.substitutions.append((rf"%{name}\b", text))


def add_toolkit(toolkit: toolkits.Toolkit, suffix: str) -> None:
    substitute(f"nvcc{suffix}", toolkit.nvcc)
    substitute(f"cuda{suffix}_home", toolkit.nvcc.parent.parent)
    substitute(f"cuda{suffix}_flags", *toolkit.clang_flags())
    config.environment[f"CUDA_TIDY_NVCC{suffix}"] = str(toolkit.nvcc)


def configure() -> None:
    config.name = "cuda-tidy"
    config.test_format = lit.formats.ShTest()
    config.suffixes = [".cu", ".cpp", ".c", ".test"]
    config.excludes = ["Inputs"]

    tools, llvm = Path(config.build_dir, "bin"), Path(config.llvm_bin)
    # Conda keeps FileCheck in libexec.
    path = [tools, llvm, llvm.parent / "libexec" / "llvm", config.environment["PATH"]]
    config.environment["CUDA_TIDY_ASSERTIONS"] = "1"
    config.environment.update(
        PATH=os.pathsep.join(map(str, path)),
        PYTHONPATH=str(TESTS / "support"),
        CUDA_TIDY_PLUGIN=config.plugin,
        XDG_CACHE_HOME=str(Path(config.build_dir, "test", "cache")),
    )
    substitute("tidy", llvm / "clang-tidy", f"-load={config.plugin}")
    substitute("check_tidy", sys.executable, TESTS / "support" / "check_tidy.py")
    substitute("probe_toolkit", sys.executable, TESTS / "support" / "probe_toolkit.py")
    substitute("show_flags", sys.executable, TESTS / "support" / "show_flags.py")
    substitute("example", sys.executable, TESTS / "docs" / "pages.py")
    substitute("cuda_tidy", tools / "cuda-tidy")
    substitute("plugin", config.plugin)
    substitute("thread_facts", Path(config.plugin).with_name("libThreadFacts.so"))
    substitute("python", sys.executable)
    substitute("llvm_bin", llvm)
    substitute("root", TESTS.parent)
    substitute("build", config.build_dir)
    substitute("cxx", config.cxx)

    try:
        default, cuda12 = toolkits.default(), toolkits.cuda12()
        cuda135 = toolkits.cuda135()
    except toolkits.ToolkitError as error:
        lit_config.fatal(str(error))
    add_toolkit(default, "")
    if default.version[0] == 13:
        config.available_features.add("cuda13")
    if any(Path("/usr/include").glob("python3*/Python.h")):
        config.available_features.add("python3-dev")
    libraries = ("cublas_v2", "cufft", "cusparse", "cusolverDn", "cudnn", "nccl")
    if all((default.include / f"{name}.h").exists() for name in libraries):
        config.available_features.add("cuda-libraries")
    if cuda12:
        add_toolkit(cuda12, "12")
        config.available_features.add("cuda12")
    if cuda135:
        add_toolkit(cuda135, "135")
        config.available_features.add("cuda13.5")
    packages = TESTS.parent / ".deps" / "torch" / "site-packages"
    if (headers := packages / "torch" / "include").exists():
        api = headers / "torch" / "csrc" / "api" / "include"
        flags = ["-std=c++20", f"-I{headers}", f"-I{api}"]
        substitute("torch_flags", *flags)
        substitute("torch", packages)
        config.environment["CUDA_TIDY_TORCH_FLAGS"] = shlex.join(flags)
        config.available_features.add("torch")
    for program in ("actionlint", "jsonschema", "make", "pre-commit"):
        if shutil.which(program):
            config.available_features.add(program)
    if shutil.which("unshare") and not subprocess.call(["unshare", "-rm", "true"]):
        config.available_features.add("mount-namespace")
    browsers = ("chromium-headless-shell", "chromium", "google-chrome")
    if browser := next(filter(None, map(shutil.which, browsers)), None):
        substitute("browser", browser)
        config.available_features.add("browser")
    if has_gpu():
        config.available_features.add("gpu")


if hasattr(config, "build_dir"):
    configure()
else:
    # Lit was given a path in the source tree; the site file loads this one again.
    build = TESTS.parent / os.environ.get("CUDA_TIDY_BUILD_DIR", "build")
    site = build / "test" / "lit.site.cfg.py"
    if not site.exists():
        lit_config.fatal(f"{site} is missing; run scripts/test")
    lit_config.load_config(config, str(site))
