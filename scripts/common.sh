# shellcheck shell=bash
# Finds or installs what cuda-tidy needs, and builds it. Sourced by the other
# scripts. Everything here prints to stderr, which leaves stdout to findings.

readonly llvm_major=22
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=$root/.deps
build=${CUDA_TIDY_BUILD_DIR:-build}
[[ $build == /* ]] || build=$root/$build
installer=${CUDA_TIDY_INSTALLER:-auto}
# Actionlint comes last, as it brings a Python of its own.
PATH=$deps/tools/bin:$deps/neovim/bin:$PATH:$deps/actionlint/bin

readonly cuda_parts="cuda-nvcc-impl cuda-cudart-dev libcurand-dev cuda-cccl"
readonly biome_version=2.4.10 tsc_version=5.9.3
readonly wheel_glibc=2.28 conda_processor=${HOSTTYPE#x86_}
# GCC 14 is the newest that nvcc 12.9 accepts.
declare -rA conda_packages=(
  [llvm]="clangdev=$llvm_major clang-tools=$llvm_major llvm-tools=$llvm_major
          clangxx=$llvm_major lit gxx=14 ccache"
  [cmake]="cmake ninja" [gcc]="gxx=14" [python]="python" [bear]="bear git patch"
  [cuda]="cuda-version=13.0 $cuda_parts"
  [cuda12]="cuda-version=12.9 $cuda_parts" [cuda135]=""
  [cuda118]="" [cuda12libs]="libcublas-dev=12.9.1.4 libcufft-dev=11.4.1.4
      libcusolver-dev=11.7.5.82 libcusparse-dev=12.5.10.65 cuda-nvrtc-dev=12.9.86
      cuda-nvtx-dev=12.9.79 cuda-profiler-api=12.9.79"
  [clients]="pre-commit jsonschema" [actionlint]="actionlint" [neovim]="nvim>=0.11"
  [dpkg]="" [fuzzer]="compiler-rt=$llvm_major" [browser]=""
  [web]="biome=$biome_version typescript=$tsc_version"
  [wheel]="clangdev=$llvm_major llvmdev=$llvm_major clang-tools=$llvm_major
           clangxx=$llvm_major lld=$llvm_major gxx=14 zlib zstd-static
           sysroot_linux-$conda_processor=$wheel_glibc"
  [packaging]="" [wheelhouse]="" [torch]=""
)
declare -rA debian_packages=(
  [llvm]="clang-$llvm_major clang-tidy-$llvm_major clang-format-$llvm_major
          libclang-$llvm_major-dev libclang-cpp$llvm_major-dev
          llvm-$llvm_major-dev llvm-$llvm_major-tools ccache"
  [cmake]="cmake ninja-build" [gcc]="g++" [python]="python3 python3-venv"
  [bear]="bear git patch" [cuda]="nvidia-cuda-toolkit" [cuda12]="" [cuda135]=""
  [cuda118]="" [cuda12libs]=""
  [clients]="pre-commit python3-jsonschema" [actionlint]="" [neovim]="neovim"
  [dpkg]="dpkg-dev file" [fuzzer]="libclang-rt-$llvm_major-dev"
  [browser]="chromium-headless-shell fonts-dejavu-core" [web]=""
  [wheel]="" [packaging]="" [wheelhouse]="" [torch]=""
)
# NVIDIA's own wheels have a toolkit before anybody else does.
declare -rA pypi_packages=(
  [cuda135]="nvidia-cuda-nvcc==13.5.79.post1 nvidia-cuda-crt==13.5.79
             nvidia-nvvm==13.5.79 nvidia-cuda-tileiras==13.5.79
             nvidia-cuda-runtime==13.5.76 nvidia-cuda-cccl==13.3.5.0.6
             nvidia-curand==10.4.5.76"
  [cuda118]="nvidia-cuda-runtime-cu11==11.8.89 nvidia-cuda-nvcc-cu11==11.8.89
             nvidia-cuda-cccl-cu11==11.8.89.post1 nvidia-nvtx-cu11==11.8.86
             nvidia-cuda-profiler-api-cu11==11.8.86"
  [packaging]="auditwheel==6.8.2 patchelf" [torch]="torch==2.14.0"
  # An old runtime with the newest of the rest, as pip picks beside a PyTorch.
  [wheelhouse]="scikit-build-core==1.2.1 ninja nvidia-cuda-runtime==13.0.96
                nvidia-cuda-crt==13.5.79 nvidia-cuda-cccl==13.3.5.0.6
                nvidia-curand==10.4.5.76"
)
declare -rA descriptions=(
  [llvm]="LLVM $llvm_major with clang-tidy and its headers"
  [cmake]="CMake 3.20 or newer, with Ninja or Make"
  [gcc]="g++, which nvcc runs" [python]="Python 3.10 or newer" [bear]="Bear, git and patch"
  [cuda]="a CUDA toolkit with the cuRAND headers (or set CUDA_TIDY_NVCC)"
  [cuda12]="CUDA 12.9, for the tests of old GPUs (or set CUDA_TIDY_NVCC12)"
  [cuda135]="CUDA 13.5, for the tests of new GPUs (or set CUDA_TIDY_NVCC135)"
  [cuda118]="headers of CUDA 11.8" [cuda12libs]="headers of CUDA 12.9's libraries"
  [clients]="pre-commit and jsonschema" [actionlint]="actionlint"
  [neovim]="Neovim 0.11 or newer" [dpkg]="dpkg-shlibdeps and file, to build the .deb"
  [fuzzer]="libFuzzer and the sanitizers of clang $llvm_major"
  [browser]="Chromium or Chrome" [web]="Biome $biome_version and TypeScript $tsc_version"
  [wheel]="LLVM $llvm_major's static libraries for glibc $wheel_glibc, to build the wheel"
  [packaging]="auditwheel and patchelf" [torch]="the headers of PyTorch"
  [wheelhouse]="what the wheel depends on, so that its test needs no network"
)

say() { printf 'cuda-tidy: %s\n' "$*" >&2; }
die() { say "$*"; exit 2; }
have() { command -v "$1" >/dev/null; }
at_least() { printf '%s\n' "$1" "$2" | sort -C -V; }

# Each find_NEED succeeds if the need is met, and sets the variables it names.

# Sets llvm_config, llvm_bin and, for the tests, lit.
use_llvm() {
  llvm_config=$(command -v "$1") || return
  [[ $("$llvm_config" --version) == "$llvm_major".* ]] || return
  [[ -f $("$llvm_config" --includedir)/clang-tidy/ClangTidyCheck.h ]] || return
  llvm_bin=$("$llvm_config" --bindir)
  local tool
  for tool in "${llvm_tools[@]}"; do
    # Conda keeps the test tools in libexec.
    [[ -x $llvm_bin/$tool || -x $llvm_bin/../libexec/llvm/$tool ]] || return
  done
  [[ $purpose == run ]] || lit=$(PATH=$llvm_bin:$PATH command -v lit)
}

find_llvm() {
  if [[ -n ${LLVM_CONFIG:-} ]]; then
    use_llvm "$LLVM_CONFIG" || die "LLVM_CONFIG=$LLVM_CONFIG is not" \
      "LLVM $llvm_major with clang-tidy's headers and the tools ${llvm_tools[*]}"
    return
  fi
  use_llvm "$(cached LLVM_CONFIG)" || use_llvm "llvm-config-$llvm_major" ||
    use_llvm llvm-config
}

# Sets nvcc.
use_nvcc() {
  nvcc=$(command -v "$1") || return
  # The path of nvcc says little: it may be a wrapper script.
  local layout cuda_include
  layout=$("$nvcc" --dryrun -c -x cu /dev/null 2>&1) || return
  cuda_include=$(sed -n 's/^#\$ INCLUDES="-I\([^"]*\).*/\1/p' <<<"$layout")
  # Debian's own package names no folders.
  : "${cuda_include:=/usr/include}"
  # Clang includes this in every CUDA file.
  [[ -f $cuda_include/curand_mtgp32_kernel.h ]]
}

find_cuda() {
  if [[ -n ${CUDA_TIDY_NVCC:-} ]]; then
    use_nvcc "$CUDA_TIDY_NVCC" || die "CUDA_TIDY_NVCC=$CUDA_TIDY_NVCC is not" \
      "the nvcc of a working toolkit with the cuRAND headers"
    return
  fi
  use_nvcc nvcc || use_nvcc /usr/local/cuda/bin/nvcc ||
    use_nvcc "$deps/cuda/bin/nvcc"
}

# Sets nvcc12.
use_nvcc12() {
  nvcc12=$(command -v "$1") && [[ $("$nvcc12" --version) == *"release 12.9,"* ]]
}

find_cuda12() {
  if [[ -n ${CUDA_TIDY_NVCC12:-} ]]; then
    use_nvcc12 "$CUDA_TIDY_NVCC12" ||
      die "CUDA_TIDY_NVCC12=$CUDA_TIDY_NVCC12 is not the nvcc of CUDA 12.9"
    return
  fi
  use_nvcc12 "$deps/cuda12/bin/nvcc" || use_nvcc12 "${nvcc:-}"
}

# Sets nvcc135.
use_nvcc135() {
  nvcc135=$(command -v "$1") && [[ $("$nvcc135" --version) == *"release 13.5,"* ]]
}

find_cuda135() {
  if [[ -n ${CUDA_TIDY_NVCC135:-} ]]; then
    use_nvcc135 "$CUDA_TIDY_NVCC135" ||
      die "CUDA_TIDY_NVCC135=$CUDA_TIDY_NVCC135 is not the nvcc of CUDA 13.5"
    return
  fi
  use_nvcc135 "$deps/cuda135/nvidia/cu13/bin/nvcc" || use_nvcc135 "${nvcc:-}"
}

find_cuda118() { [[ -f $deps/cuda118/nvidia/cuda_cccl/include/cub/cub.cuh ]]; }
find_cuda12libs() { compgen -G "$deps/cuda12libs/targets/*/include/cusparse.h" >/dev/null; }

find_cmake() {
  have cmake && { have ninja || have make; } &&
    at_least 3.20 "$(cmake --version | sed -n 's/^cmake version //p')"
}

find_python() {
  have python3 && python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))' &&
    python3 -c 'import ensurepip' 2>/dev/null
}

find_gcc() { have g++; }
find_bear() { have bear && have git && have patch; }
find_clients() { have pre-commit && have jsonschema; }
find_actionlint() { have actionlint; }
find_browser() { have chromium-headless-shell || have chromium || have google-chrome; }

# Runs a linter of the report page. Its Node.js stays off the PATH of all else.
web() { CONDA_PREFIX=$deps/web PATH=$deps/web/bin:$PATH "$@"; }

find_web() {
  [[ $(web biome --version) == *" $biome_version" &&
    $(web tsc --version) == *" $tsc_version" ]]
} 2>/dev/null

find_neovim() {
  have nvim && at_least 0.11 "$(nvim --version | sed -n '1s/^NVIM v//p')"
}

# Only Debian's LLVM gives a .deb.
find_dpkg() {
  [[ $installer == conda ]] || ! have apt-get || { have dpkg-shlibdeps && have file; }
}

# Sets wheel_toolchain.
find_wheel() {
  wheel_toolchain=${CUDA_TIDY_WHEEL_TOOLCHAIN:-$deps/wheel}
  local part
  for part in bin/{clang++,ld.lld,llvm-config} lib/lib{clangdMain,LLVMSupport,z,zstd}.a; do
    [[ -e $wheel_toolchain/$part ]] && continue
    [[ -z ${CUDA_TIDY_WHEEL_TOOLCHAIN:-} ]] ||
      die "CUDA_TIDY_WHEEL_TOOLCHAIN=$CUDA_TIDY_WHEEL_TOOLCHAIN lacks $part"
    return 1
  done
}

# Auditwheel and patchelf stay off the PATH of all else.
packaging() { PYTHONPATH=$deps/packaging PATH=$deps/packaging/bin:$PATH "$@"; }

find_packaging() {
  [[ -x $deps/packaging/bin/patchelf ]] &&
    packaging "$deps/packaging/bin/auditwheel" --version &>/dev/null
}

find_wheelhouse() { compgen -G "$deps/wheelhouse/nvidia_curand-*.whl" >/dev/null; }

# Sets torch to the folder that holds the package.
find_torch() {
  torch=$deps/torch/site-packages
  [[ -f $torch/torch/include/c10/cuda/CUDAStream.h ]]
}

find_fuzzer() {
  "$llvm_bin/clang++" -fsanitize=fuzzer,address,undefined -xc++ -o /dev/null - 2>/dev/null \
    <<<'extern "C" int LLVMFuzzerTestOneInput() { return 0; }'
}

# Sets packages to what one of the tables above lists for a need.
split_packages() { read -r -d '' -a packages <<<"$1" || true; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  else
    say "about to run: sudo $*"
    sudo "$@"
  fi
}

debian_offers() {
  local version
  version=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: //p')
  [[ $version == [0-9]* ]] || return
  [[ $1 != nvidia-cuda-toolkit ]] || at_least 12 "$version" || return
  [[ $1 != neovim ]] || at_least 0.11 "$version"
}

install_with_apt() {
  split_packages "${debian_packages[$1]}"
  [[ $installer != conda ]] && ((${#packages[@]})) && have apt-get || return
  ((EUID == 0)) || have sudo || return
  if [[ -z ${apt_status:-} ]]; then
    apt_status=0
    as_root apt-get update -qq || apt_status=$?
    # An unreachable source is no reason to give up, but a refused sudo is.
    ((apt_status != 1)) || say "going on without Debian's packages"
  fi
  ((apt_status != 1)) && debian_offers "${packages[0]}" || return
  say "installing Debian's ${packages[*]}"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

install_with_conda() {
  [[ $installer != apt ]] || return
  local client prefix=$deps/tools verb=create
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    client=${MAMBA_EXE:-${CONDA_EXE:-}}
  [[ -n $client ]] || return
  [[ ! $1 =~ ^(cuda.*|actionlint|neovim|web|wheel)$ ]] || prefix=$deps/$1
  [[ ! -d $prefix/conda-meta ]] || verb=install
  split_packages "${conda_packages[$1]}"
  ((${#packages[@]})) || return
  say "installing conda-forge's ${packages[*]} in $prefix"
  # Only the headers: the libraries themselves are gigabytes.
  [[ $1 != cuda12libs ]] || packages+=(--no-deps)
  "$client" "$verb" --yes --quiet --prefix "$prefix" \
    --override-channels --channel conda-forge "${packages[@]}"
}

install_with_pip() {
  split_packages "${pypi_packages[$1]:-}"
  ((${#packages[@]})) && have python3 || return
  say "installing PyPI's ${packages[*]} in $deps/$1"
  local action=(install --upgrade --target) folder=$deps/$1
  [[ $1 != wheelhouse ]] || action=(download --dest)
  # Its dependencies are several gigabytes, and no test imports it.
  [[ $1 != torch ]] || action=(install --no-deps --no-compile --target) folder=$torch
  # Debian's Python has pip only inside a virtual environment.
  python3 -m venv "$deps/pip" &&
    "$deps/pip/bin/pip" "${action[@]}" "$folder" --quiet \
      --disable-pip-version-check --only-binary :all: "${packages[@]}"
}

provide() {
  "find_$1" && return
  [[ $installer != none ]] || return
  local route
  for route in apt conda pip; do
    "install_with_$route" "$1" >&2 && hash -r && "find_$1" && return
  done
  return 1
}

explain_missing() {
  say "could not find or install:"
  local need
  for need; do
    echo "  ${descriptions[$need]}"
    split_packages "${debian_packages[$need]}"
    ((${#packages[@]} == 0)) || echo "    Debian:      ${packages[*]}"
    split_packages "${conda_packages[$need]}"
    ((${#packages[@]} == 0)) || echo "    conda-forge: ${packages[*]}"
    split_packages "${pypi_packages[$need]:-}"
    ((${#packages[@]} == 0)) || echo "    PyPI:        ${packages[*]}"
  done >&2
  die "install these, or one of micromamba, mamba and conda, and run this again"
}

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null; }

configure() {
  local flags=("-DLLVM_CONFIG=$llvm_config")
  ! have ninja || flags+=(-G Ninja)
  # Clang-tidy can read the precompiled header only if its own clang wrote it.
  if [[ -z ${CXX:-} && -x $llvm_bin/clang++ ]]; then
    flags+=("-DCMAKE_CXX_COMPILER=$llvm_bin/clang++"
      "-DCMAKE_CXX_FLAGS=${CXXFLAGS:-} -Xclang -fno-pch-timestamp")
  fi
  # Without these settings ccache passes over whatever uses that header.
  local settings=CCACHE_SLOPPINESS=pch_defines,time_macros
  ! have ccache ||
    flags+=("-DCMAKE_CXX_COMPILER_LAUNCHER=env;$settings;$(command -v ccache)")
  rm -f "$build/CMakeCache.txt"
  cmake --log-level=WARNING -S "$root" -B "$build" "${flags[@]}"
}

# provide_all run|test|lint: each purpose needs all that the one before does, but
# only the tests build the wheel.
provide_all() {
  purpose=$1
  [[ $OSTYPE == linux* ]] || die "the platform is Linux, WSL included"
  [[ $installer =~ ^(auto|apt|conda|none)$ ]] ||
    die "CUDA_TIDY_INSTALLER=$installer is none of auto, apt, conda and none"

  local need needs=(gcc cmake llvm cuda) missing=()
  llvm_tools=(clang-tidy)
  if [[ $purpose != run ]]; then
    needs+=(python bear clients actionlint neovim dpkg cuda12 cuda135)
    llvm_tools+=(FileCheck not count split-file)
  fi
  [[ $purpose != test ]] || needs+=(wheel packaging wheelhouse torch)
  if [[ $purpose == lint ]]; then
    needs+=(web)
    llvm_tools+=(clang++ clang-format)
  fi
  for need in "${needs[@]}"; do
    provide "$need" || missing+=("$need")
  done
  ((${#missing[@]} == 0)) || explain_missing "${missing[@]}"
  # Only Debian packages one, and the other tests are worth running elsewhere.
  [[ $purpose != test ]] || provide browser ||
    say "found no ${descriptions[browser]}, so the HTML report is not tested"
  for need in cuda118 cuda12libs; do
    [[ $purpose != test ]] || provide "$need" ||
      say "found no ${descriptions[$need]}, so fewer removed APIs are verified"
  done
}

# Silent when there is nothing to do. Arguments go to `cmake --build`.
# shellcheck disable=SC2120
build_project() {
  if [[ ! -f $build/cmake_install.cmake || $(cached LLVM_CONFIG) != "$llvm_config" ]]; then
    configure >&2 || exit 2
  fi
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" |
    sed -u -E '/Re-checking globbed|no work to do|Built target/d' >&2 ||
    die "the build failed"
}
