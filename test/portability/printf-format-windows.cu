// Long has 32 bits on the device when it has them on the host.
// DEFINE: %{check} = %tidy -checks='-*,cuda-printf-format' %s -- -x cuda -nocudainc -nocudalib -nostdinc -w
// RUN: %{check} --target=x86_64-pc-windows-msvc --cuda-host-only | FileCheck %s --implicit-check-not=warning:
// RUN: %{check} --target=x86_64-pc-windows-msvc --cuda-device-only | FileCheck %s --implicit-check-not=warning:
// RUN: %{check} --target=x86_64-linux-gnu --cuda-host-only | count 0
extern "C" __attribute__((device)) int printf(const char *, ...);

__attribute__((global)) void kernel(unsigned long long wide, long plain) {
  printf("%lu %ld", wide, plain);
  // CHECK: :[[@LINE-1]]:11: warning: in device printf, '%lu' reads a 32-bit integer on Windows, but is given a 64-bit integer
  // CHECK: llu
}
