// Stops a clang-tidy of another major version, in which the plugin would crash
// or find nothing.

#include "clang/Basic/Version.h"
#include <cstdio>
#include <cstdlib>

// Runs before the checks register, and uses nothing whose layout may differ.
[[gnu::constructor(101)]] static void refuseOtherVersions() {
  const std::string Host = clang::getClangFullVersion();
  if (Host.find("version " CLANG_VERSION_MAJOR_STRING ".") != std::string::npos)
    return;
  std::fprintf(stderr,
               "error: the cuda-tidy plugin was built for clang-tidy %d, but "
               "this is %s\n",
               CLANG_VERSION_MAJOR, Host.c_str());
  std::_Exit(2);
}
