#include "link/LinkStep.h"
#include "link/Agreement.h"
#include "link/JoinedFixes.h"
#include "link/PythonCallers.h"
#include "link/Unlaunched.h"
#include "project/Sources.h"
#include "run/Merge.h"
#include <numeric>

using namespace llvm;

namespace cuda_tidy {

/// As a rule those of files that compile. An error may have hidden any
/// statement.
static SmallVector<const UnitSummary *> summariesOf(ArrayRef<Outcome> Outcomes,
                                                    ArrayRef<Outcome> Others,
                                                    bool WithBroken = false) {
  SmallVector<const UnitSummary *> All;
  for (const Outcome &O : concat<const Outcome>(Outcomes, Others))
    if (WithBroken || O.Result.Failure.empty())
      append_range(All, make_pointer_range(O.Result.Summaries));
  return All;
}

static Solver solverFor(ArrayRef<const UnitSummary *> Units) {
  Solver Statements(/*Assumes=*/true);
  for (const UnitSummary *Unit : Units)
    for (const Clause &C : Unit->Clauses)
      Statements.add(C);
  return Statements;
}

namespace {

/// What all files give, by symbol.
class FactIndex {
public:
  explicit FactIndex(ArrayRef<const UnitSummary *> Units) {
    for (const UnitSummary *Unit : Units) {
      for (const ForeignLaunch &L : Unit->Gives.Launches)
        Launches[L.Kernel].push_back(&L);
      for (const auto &[Field, Stride] : Unit->Gives.Fields)
        Strides[Field] = std::gcd(Strides[Field], Stride);
      for (const DerivedRow &Row : Unit->Gives.Models)
        if (const auto [Entry, IsNew] = Rows.try_emplace(Row.Function, &Row);
            !IsNew && Entry->second && !isSame(*Entry->second, Row))
          Entry->second = nullptr;
    }
  }

  /// What is new to the file of \p Result, of the things that it wants.
  SharedFacts newsFor(const JobResult &Result) const;

private:
  static bool isSame(const DerivedRow &A, const DerivedRow &B) {
    return std::tie(A.Does, A.Memory, A.Roles) ==
           std::tie(B.Does, B.Memory, B.Roles);
  }

  StringMap<SmallVector<const ForeignLaunch *, 1>> Launches;
  StringMap<int64_t> Strides;
  /// Null where two builds disagree.
  StringMap<const DerivedRow *> Rows;
};

} // namespace

SharedFacts FactIndex::newsFor(const JobResult &Result) const {
  std::set<StringRef> Keys;
  StringMap<int64_t> Own;
  for (const UnitSummary &Unit : Result.Summaries) {
    for (const Symbol &Wanted : Unit.Wants)
      Keys.insert(Wanted.Key);
    for (const auto &[Field, Stride] : Unit.Gives.Fields)
      Own[Field] = Stride;
  }
  SharedFacts News;
  for (const StringRef Key : Keys) {
    for (const ForeignLaunch *L : Launches.lookup(Key))
      News.Launches.push_back(*L);
    if (const int64_t Stride = Strides.lookup(Key);
        std::max<int64_t>(Stride, 1) != std::max<int64_t>(Own.lookup(Key), 1))
      News.Fields.push_back({Key.str(), Stride});
    if (const DerivedRow *Row = Rows.lookup(Key))
      News.Models.push_back(*Row);
  }
  return News;
}

static std::vector<KernelTemplate> uninstantiatedIn(ArrayRef<Outcome> Outcomes,
                                                    ArrayRef<Outcome> Others) {
  std::map<std::pair<StringRef, unsigned>, const KernelTemplate *> Left;
  for (const UnitSummary *Unit : summariesOf(Outcomes, {}))
    for (const KernelTemplate &T : Unit->Templates)
      Left[{T.File, T.Line}] = &T;
  for (const UnitSummary *Unit : summariesOf(Outcomes, Others))
    for (const KernelTemplate &T : Unit->Templates)
      if (T.IsInstantiated)
        Left.erase({T.File, T.Line});
  std::vector<KernelTemplate> All;
  for (const KernelTemplate *T : make_second_range(Left))
    All.push_back(*T);
  return All;
}

/// False if other files take \p F back. A broken file, which only \p WithBroken
/// has read, may do that too, but it cannot bring a finding about.
static bool settle(Finding &F, Solver &Statements, Solver &WithBroken) {
  if (F.Unless.empty())
    return true;
  const auto Open = find_if(F.Unless, [&](auto &C) {
    return !Statements.holds(C) && !WithBroken.holds(C);
  });
  if (Open == F.Unless.end())
    return false;
  if (std::string Note = WithBroken.assumptionOf(*Open); !Note.empty())
    F.Notes.push_back({std::move(Note), F.Main.Where, {}, {}});
  F.Unless.clear();
  return true;
}

Linked linkOutcomes(Session &Run, MutableArrayRef<Outcome> Outcomes,
                    ArrayRef<Outcome> Others, const Inputs &All, bool IsShard) {
  const FactIndex Index(summariesOf(Outcomes, Others));
  SmallVector<Outcome *> Changed;
  for (Outcome &O : Outcomes)
    if (SharedFacts News = Index.newsFor(O.Result); !News.empty()) {
      O.Of->Settings.Linked = std::move(News);
      Changed.push_back(&O);
    }
  Run.complete(Changed);

  Solver OfProject = solverFor(summariesOf(Outcomes, Others));
  Solver WithBroken =
      solverFor(summariesOf(Outcomes, Others, /*WithBroken=*/true));
  PythonCallers Python(All.Project.empty() ? projectAround(absolutePath("."))
                                           : All.Project);
  OfProject.AskPython =
      WithBroken.AskPython = [&](auto &Claim) { return Python.holds(Claim); };
  KernelUses Kernels(Outcomes, Others, All);
  Linked Whole;
  for (const Outcome &O : Outcomes) {
    // The findings of a broken file rest on its own clauses.
    std::optional<Solver> Alone;
    if (!O.Result.Failure.empty()) {
      Alone = solverFor(to_vector(make_pointer_range(O.Result.Summaries)));
      Alone->AskPython = OfProject.AskPython;
    }
    // A program of its own may be compiled by hand.
    const bool IsUnbuilt =
        All.Unbuilt.contains(identityOf(O.File)) && !hasEntryPoint(O);
    const auto Add = [&](ArrayRef<Finding> From, std::vector<Finding> &To) {
      for (Finding F : From)
        if (settle(F, Alone ? *Alone : OfProject, WithBroken)) {
          F.RunsIn.IsLive = !Kernels.isUnlaunched(F, O);
          F.IsUnbuilt = IsUnbuilt;
          if (F.Usual.IsMinorWithOwnDevice && Python.givesEachItsDevice()) {
            F.Usual.Text += ", and its Python code sets the device";
            F.Usual.MostApartInProject = 1;
          }
          To.push_back(std::move(F));
        }
    };
    Add(O.Result.Findings, Whole.Findings);
    Add(O.Result.Silenced, Whole.Silenced);
  }
  Whole.Findings = mergeFindings(std::move(Whole.Findings));

  const auto IsLeftOut = [](const Finding &F) {
    return !F.RunsIn.IsLive && !F.IsWantedUnlaunched;
  };
  Whole.Unlaunched = count_if(Whole.Findings, IsLeftOut);
  erase_if(Whole.Findings, IsLeftOut);
  erase_if(Whole.Silenced, IsLeftOut);
  for (Finding &F : Whole.Findings)
    if (!F.RunsIn.IsLive)
      F.Notes.push_back({(PedanticPrefix + "nothing in the program launches '" +
                          F.RunsIn.Kernels.front() + "'")
                             .str(),
                         F.Main.Where,
                         {},
                         {}});

  requireAgreement(Whole.Findings, Outcomes, All, IsShard);
  joinFixesAcrossFiles(Whole.Findings);
  Whole.Uninstantiated = uninstantiatedIn(Outcomes, Others);
  Whole.IsOfProject = All.IsWholeProject && !IsShard;
  return Whole;
}

StringSet<> openQuestions(ArrayRef<Outcome> Outcomes, ArrayRef<Outcome> Others,
                          const Inputs &All) {
  const KernelUses Kernels(Outcomes, Others, All);
  StringSet<> Names;
  Solver Statements =
      solverFor(summariesOf(Outcomes, Others, /*WithBroken=*/true));
  for (const Outcome &O : Outcomes) {
    for (const UnitSummary &Unit : O.Result.Summaries)
      for (const Symbol &Wanted : Unit.Wants)
        Names.insert(Wanted.Name);
    for (const Finding &F :
         concat<const Finding>(O.Result.Findings, O.Result.Silenced)) {
      Kernels.addQuestions(F, O, Names);
      for (const Clause &C : F.Unless)
        Statements.forEachPremise(
            C, [&](const Premise &P) { Names.insert(P.Name); });
    }
  }
  Names.erase("");
  return Names;
}

} // namespace cuda_tidy
