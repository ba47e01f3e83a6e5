# bash use-installed.sh PREFIX NVCC LLVM_BIN FOLDER...
#
# Copies PREFIX out of the checkout and uses it there as a newcomer would. No
# installed file may name one of the FOLDERs.
set -euo pipefail
installed=$1 nvcc=$2 llvm_bin=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved hére"
mv "$installed" "$prefix"

# LLVM itself may have been installed in the checkout's .deps.
for folder; do
  if grep -rahoP "\\Q$folder\\E(?!/\\.deps/)[[:print:]]*" "$prefix"; then
    echo "an installed file names $folder"
    exit 1
  fi
done
for program in "$prefix"/bin/*; do
  "$program" --version
done

cp -r "$prefix/share/doc/cuda-tidy/examples" "$work/project"
cd "$work/project"
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(smooth CUDA)
add_library(smooth smooth.cu)
find_package(CudaTidy 0.1 REQUIRED)
cuda_tidy_add_target(lint ALL TARGETS smooth OPTIONS --warnings-as-errors=*)
END
cmake -B build "-DCMAKE_PREFIX_PATH=$prefix" "-DCMAKE_CUDA_COMPILER=$nvcc" \
  -DCMAKE_CUDA_ARCHITECTURES=86

echo "== plugin"
printf '#include <stdio.h>\nvoid show(size_t n) { printf("%%zu", n); }\n' >host.c
"$llvm_bin/clang-tidy" -load="$(echo "$prefix"/lib*/libCudaTidy.so)" host.c --
echo "== lint"
cmake --build build --target lint && exit 1
echo "== fix"
"$prefix/bin/cuda-tidy" -p build --fix
cat smooth.cu
echo "== build"
cmake --build build
