// DEFINE: %{check} = %check_tidy %s cuda-printf-zu-portability %t --no-compile
// DEFINE: %{flags} = -nostdinc -isystem %S/Inputs/library
// RUN: %{check} -- %{flags} --target=x86_64-pc-windows-msvc -fms-compatibility-version=18
// RUN: %{check} -- %{flags} --target=x86_64-w64-mingw32
// RUN: %{check} --option LegacyHostRuntime=true -- %{flags} --target=x86_64-linux-gnu -DBYTES
// RUN: %{check} --prefix NONE -- %{flags} --target=x86_64-pc-windows-msvc -fms-compatibility-version=19
// RUN: %{check} --prefix NONE -- %{flags} --target=x86_64-w64-mingw32 -D_UCRT
// RUN: %{check} --prefix NONE -- %{flags} --target=x86_64-w64-mingw32 -D__USE_MINGW_ANSI_STDIO=1
#include <bytes.h>
typedef __SIZE_TYPE__ size_t;
int printf(const char *, ...);

void print(size_t n, unsigned char c) {
  printf("%8zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:11: warning: the printf of MSVC before 2015 and of msvcrt does not know '%8zu'
  // CHECK-FIXES: printf("%8llu", (unsigned long long)(n));
#if defined(_MSC_VER) && _MSC_VER >= 1900
  printf("%zu", n);
#endif
#ifdef BYTES
  // The old runtime has a header of its own.
  printf("%" PRIu8, c);
#endif
}
