#include "link/Hazards.h"
#include "project/Sources.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace cuda_tidy {

bool Hazards::usesForeign(const std::string &File, StringRef Name,
                          StringRef After) {
  const auto [Entry, IsNew] = Foreign.try_emplace((Name + After + File).str());
  if (!IsNew)
    return Entry->second;
  const std::string Word = Regex::escape(Name) + "[[:space:]]*";
  // A type stands before a definition, where `if(f(x)) {` has a bracket.
  const Regex Uses("(^|[^[:alnum:]_])" + Word + After.str()),
      Defines("[[:alnum:]_*&>][[:space:]*&]+" + Word +
              "\\(([^;{}()]|\\([^;{}()]*\\))*\\)[[:space:]]*\\{");
  const std::string Text = textOfFile(File).value_or("");
  return Entry->second = Uses.match(Text) && !Defines.match(Text);
}

std::string Hazards::of(const Finding &F, Includers &OnDisk,
                        const StringSet<> &Read) {
  // A file that declares a kernel may also pass it to a call or a macro.
  const auto MayLaunch = [&](const std::string &File, StringRef Kernel) {
    return usesForeign(File, Kernel, "<<") ||
           (usesForeign(File, Kernel, "\\(") &&
            usesForeign(File, Kernel, "[<,);]"));
  };
  for (const std::string &Kernel : F.Condition.Kernels)
    for (const std::string &File : OnDisk.spelling(Kernel))
      if (!Read.contains(File) && MayLaunch(File, Kernel))
        return formatv("'{0}' may launch '{1}', and was not analysed",
                       sys::path::filename(File), Kernel);
  const auto IsOther = [&](const std::string &File) {
    return File != identityOf(F.Main.Where.File) &&
           none_of(F.Main.Edits,
                   [&](auto &E) { return identityOf(E.Where.File) == File; });
  };
  for (const auto &[Call, Name, Spreads] : F.Condition.Hazards) {
    // What calls the name is called in turn, unless its file has the program's
    // start.
    const auto MayRelay = [&, &Name = Name](const std::string &File) {
      return IsOther(File) && isSource(File) &&
             !StringRef(File).ends_with(".cuh") &&
             !is_contained(OnDisk.spelling("main"), File) &&
             usesForeign(File, Name, "\\(");
    };
    for (const std::string &File :
         make_filter_range(OnDisk.spelling(Call), IsOther)) {
      const Strings &Naming = OnDisk.spelling(Name);
      if (is_contained(Naming, File))
        return formatv("'{0}' has '{1}', and names '{2}'",
                       sys::path::filename(File), Call, Name);
      if (const auto Relay = Spreads ? find_if(Naming, MayRelay) : Naming.end();
          Relay != Naming.end())
        return formatv("'{0}' has '{1}', and may reach '{2}' through '{3}'",
                       sys::path::filename(File), Call, Name,
                       sys::path::filename(*Relay));
    }
  }
  return "";
}

} // namespace cuda_tidy
