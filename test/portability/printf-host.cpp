// RUN: %check_tidy %s cuda-printf-zu-portability %t --option LegacyHostRuntime=true
// RUN: %check_tidy %s cuda-printf-zu-portability %t --prefix NONE --no-compile
#include <cstdarg>
#include <cstdio>

void note(int, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
}
void translated(const char *format, ...) {
#ifndef _WIN32
  va_list values;
  va_start(values, format);
  vprintf(format, values);
  va_end(values);
#endif
}
struct Log {
  void line(const char *, ...) __attribute__((format(printf, 2, 3)));
};

#ifdef _WIN32
#define SIZE "%Iu"
#else
#define SIZE "%zu"
#endif

void print(size_t n, char *text, Log &log) {
  std::snprintf(text, 9, "%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:27: warning: the printf of MSVC before 2015 and of msvcrt does not know '%zu' [cuda-printf-zu-portability]
  // CHECK-FIXES: std::snprintf(text, 9, "%llu", static_cast<unsigned long long>(n));
  note(1, "%zx", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:12: warning: the printf of MSVC
  // CHECK-FIXES: note(1, "%llx", static_cast<unsigned long long>(n));
  log.line("%zu", n);
  // CHECK-MESSAGES: :[[@LINE-1]]:13: warning: the printf of MSVC
  // CHECK-FIXES: log.line("%llu", static_cast<unsigned long long>(n));
#if !defined(_MSC_VER) || _MSC_VER >= 1900
  printf("%zu", n);
#endif
  printf("size " SIZE "\n", n);
  translated("%zu", n);
  puts("%zu");
}
