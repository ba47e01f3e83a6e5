// The input is the value of the option CudaModels.

#include "Harness.h"
#include "models/Rows.h"

using namespace llvm;

bool cuda_tidy::parseInput(StringRef Input) {
  const auto Rows = expectedToOptional(parseRows(Input));
  if (!Rows)
    return false;
  for (const ApiFunction &Row : *Rows)
    require(!Row.Name.empty() && Input.contains(Row.Name),
            "a row's name is a part of the text");
  return !Rows->empty();
}
