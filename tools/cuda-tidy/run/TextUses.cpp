#include "run/TextUses.h"
#include "run/Serialize.h"

using namespace llvm;

namespace cuda_tidy {

static auto fields(TextUse &U) {
  return std::tie(U.Begin, U.End, U.Types, U.NamesOfDouble, U.NamesOfOthers);
}

UsesInFile packUses(std::string File, const std::set<TextUse> &Uses) {
  return {std::move(File), toBytes(Uses)};
}

void UseIndex::add(ArrayRef<UsesInFile> Uses, StringRef User) {
  for (const UsesInFile &Each : Uses)
    Files[identityOf(Each.File)].UserByBytes.emplace(Each.Bytes, User);
}

SmallVector<const UseIndex::Entry *> UseIndex::around(const Edit &E) {
  InFile &Own = Files[identityOf(E.Where.File)];
  if (!Own.Places) {
    Own.Places.emplace(Nodes);
    std::map<TextUse, StringRef> Distinct;
    for (const auto &[Bytes, User] : Own.UserByBytes)
      if (std::vector<TextUse> Uses; fromBytes(Bytes, Uses))
        for (TextUse &Use : Uses)
          Distinct.emplace(std::move(Use), User);
    for (const auto &[Use, User] : Distinct) {
      Own.Places->insert(Use.Begin, Use.End, Own.Entries.size());
      Own.Entries.push_back({Use, User});
    }
    Own.Places->create();
  }
  SmallVector<const Entry *> Found;
  if (!Own.Entries.empty())
    for (const auto *Place : Own.Places->getContaining(E.Where.Offset))
      Found.push_back(&Own.Entries[Place->value()]);
  sort(Found);
  return Found;
}

} // namespace cuda_tidy
