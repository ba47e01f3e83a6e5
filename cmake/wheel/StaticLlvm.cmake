# Defines CudaTidyStaticLlvm, with which a program loads no library but glibc.

add_compile_definitions(CUDA_TIDY_WHEEL)
add_compile_options(-ffunction-sections -fdata-sections)

# Lld takes from the archives what is needed, whatever their order.
file(GLOB archives ${LLVM_LIBDIR}/libclang*.a ${LLVM_LIBDIR}/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "/libclang(Tidy|Daemon|d[A-Z])[^/]*$")
add_library(CudaTidyStaticLlvm INTERFACE)
target_link_libraries(CudaTidyStaticLlvm INTERFACE ${archives}
  ${LLVM_LIBDIR}/libz.a ${LLVM_LIBDIR}/libzstd.a rt)
target_link_options(CudaTidyStaticLlvm INTERFACE
  -fuse-ld=lld -static-libstdc++ -static-libgcc LINKER:--gc-sections,--strip-all)
