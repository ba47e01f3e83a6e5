// Look-ups by place that do not visit every range. Ranges include their ends.
// Each file has its own stretch of locations, so one container serves them all.

#ifndef CUDA_TIDY_ANALYSIS_CODE_SOURCERANGES_H
#define CUDA_TIDY_ANALYSIS_CODE_SOURCERANGES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <vector>

namespace cuda_tidy {

/// The union of some ranges.
class RangeSet {
public:
  void add(clang::SourceRange New) {
    clang::SourceLocation Begin = New.getBegin(), End = New.getEnd();
    auto Next = BeginByEnd.lower_bound(Begin);
    while (Next != BeginByEnd.end() && Next->second <= End) {
      Begin = std::min(Begin, Next->second);
      End = std::max(End, Next->first);
      Next = BeginByEnd.erase(Next);
    }
    BeginByEnd.emplace_hint(Next, End, Begin);
  }

  bool overlaps(clang::SourceRange Range) const {
    const auto Next = BeginByEnd.lower_bound(Range.getBegin());
    return Next != BeginByEnd.end() && Next->second <= Range.getEnd();
  }

private:
  std::map<clang::SourceLocation, clang::SourceLocation> BeginByEnd;
};

/// Values by their ranges, which may nest. Answers keep the order of adding.
template <class Value> class RangeMap {
public:
  void add(clang::SourceRange Range, Value V) {
    Entries.push_back({Range, Values.size()});
    Values.push_back(std::move(V));
    IsSorted = false;
  }

  llvm::SmallVector<Value> around(clang::SourceRange Inner) const {
    return reaching(Inner.getBegin(), Inner.getEnd());
  }

  llvm::SmallVector<Value> overlapping(clang::SourceRange Range) const {
    return reaching(Range.getEnd(), Range.getBegin());
  }

private:
  struct Entry {
    clang::SourceRange Range;
    size_t Index;
    /// One past the nearest earlier entry that ends later; 0 if none does.
    size_t Longer = 0;
  };

  void sort() const {
    llvm::sort(Entries, [](const Entry &A, const Entry &B) {
      return A.Range.getBegin() < B.Range.getBegin();
    });
    for (size_t At = 0; At < Entries.size(); ++At) {
      size_t Longer = At;
      while (Longer > 0 &&
             Entries[Longer - 1].Range.getEnd() <= Entries[At].Range.getEnd())
        Longer = Entries[Longer - 1].Longer;
      Entries[At].Longer = Longer;
    }
    IsSorted = true;
  }

  llvm::SmallVector<Value> reaching(clang::SourceLocation LatestBegin,
                                    clang::SourceLocation EarliestEnd) const {
    if (!IsSorted)
      sort();
    const auto After = llvm::partition_point(Entries, [&](const Entry &E) {
      return E.Range.getBegin() <= LatestBegin;
    });
    llvm::SmallVector<size_t> Indices;
    for (size_t Left = After - Entries.begin(); Left > 0;) {
      const Entry &Last = Entries[--Left];
      if (EarliestEnd <= Last.Range.getEnd())
        Indices.push_back(Last.Index);
      else
        Left = Last.Longer;
    }
    llvm::sort(Indices);
    llvm::SmallVector<Value> Found;
    for (const size_t Index : Indices)
      Found.push_back(Values[Index]);
    return Found;
  }

  std::vector<Value> Values;
  mutable std::vector<Entry> Entries;
  mutable bool IsSorted = true;
};

} // namespace cuda_tidy

#endif
