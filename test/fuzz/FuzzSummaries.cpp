// The input is a file's result with its summaries, as a worker sends it and the
// cache stores it.

#include "Harness.h"
#include "run/Finding.h"

using namespace llvm;

bool cuda_tidy::parseInput(StringRef Input) {
  const std::optional<JobResult> Result = deserialize(Input);
  if (!Result)
    return false;
  const std::string Bytes = serialize(*Result);
  const std::optional<JobResult> Again = deserialize(Bytes);
  require(Again && serialize(*Again) == Bytes,
          "it is read back as it was written");
  // Clauses may refer to each other in any way.
  Solver Statements(/*Assumes=*/true);
  for (const UnitSummary &Unit : Result->Summaries)
    for (const Clause &C : Unit.Clauses)
      Statements.add(C);
  for (const UnitSummary &Unit : Result->Summaries)
    for (const Clause &C : Unit.Clauses)
      require(Statements.holds(C) || !C.Holds, "a clause that holds is true");
  return true;
}
