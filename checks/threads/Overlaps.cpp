#include "threads/Overlaps.h"

using namespace clang;

namespace cuda_tidy {
namespace {

class OverlapFinder : public Observer {
public:
  OverlapFinder(const Program &Code, const SharedBuffer &Both, bool IsInOrder)
      : Both(Both), IsInOrder(IsInOrder) {
    for (const Access &A : Code.Accesses)
      if (A.Base->Variable == (A.By->What == Step::Read ? Both.In : Both.Out) &&
          !Code.isOptional(*A.By))
        Watched[A.By] = &A;
  }

  std::optional<Simulator> Run;
  const Step *Found = nullptr;

private:
  bool watches(const Step &S) const override { return Watched.contains(&S); }
  bool needsOnlyStart() const override { return true; }
  void visit(const Step &S, const Lanes &Active) override;

  const SharedBuffer &Both;
  bool IsInOrder;
  llvm::DenseMap<const Step *, const Access *> Watched;
  std::map<int64_t, const Step *> Reads, Writes;
};

} // namespace

void OverlapFinder::visit(const Step &S, const Lanes &Active) {
  const Access *A = Watched.lookup(&S);
  if (!A || Run->isInAssumedIteration())
    return;
  const Lanes Offsets = Run->offsetOf(*A);
  const bool IsRead = S.What == Step::Read;
  Run->spend(Run->Shape.threads());
  for (unsigned Thread = 0; Thread < Run->Shape.threads() && !Found; ++Thread) {
    if (Active[Thread] != Yes || Offsets[Thread] == Lanes::Unknown ||
        Offsets.IsAssumed)
      continue;
    const int64_t At =
        *fold(Op::Add, Offsets[Thread], IsRead ? Both.Shift : 0, PointerWidth);
    (IsRead ? Reads : Writes)[At] = &S;
    if (Writes.count(At) && Reads.count(At) && (IsRead || !IsInOrder)) {
      Found = Writes[At];
      Run->stop();
    }
  }
}

const Step *overlapIn(Unit &U, const Program &Code, BlockShape Shape,
                      const SharedBuffer &Both, bool IsInOrder) {
  constexpr unsigned MostBlocks = 4;
  OverlapFinder Finder(Code, Both, IsInOrder);
  for (unsigned Block = 0;
       Block < std::clamp(Shape.Grid[0], 1U, MostBlocks) && !Finder.Found;
       ++Block) {
    Shape.Index[0] = Block;
    U.get<Gaps>().add(
        {{&Code.root(), Finder.Run.emplace(Code, Shape).run(Finder)}});
  }
  return Finder.Found;
}

} // namespace cuda_tidy
