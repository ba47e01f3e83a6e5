// A check for tests alone. It prints what the analyses know: of the argument of
// `probe` in a kernel, of that of `size` anywhere, and of the memory that a
// kernel uses if it calls `accesses`.

#include "CudaCheck.h"
#include "analysis/code/Names.h"
#include "analysis/device/Accesses.h"
#include "analysis/device/Simulator.h"
#include "analysis/value/Facts.h"
#include "analysis/value/Print.h"
#include "clang-tidy/ClangTidyModule.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace cuda_tidy;

namespace {

struct EveryStep : Observer {
  bool watches(const Step &) const override { return true; }
  void visit(const Step &, const Lanes &) override {}
};

std::string inFirstThreads(const Program &Code, const Term &T) {
  const BlockShape Shape{{4, 1, 1}};
  Simulator Run(Code, Shape);
  EveryStep All;
  std::ignore = Run.run(All);
  const Lanes &Value = Run.valueOf(T);
  std::string Text = Value.Symbol ? " N +" : "";
  for (const int64_t Number : Value.Values)
    Text += Number == Lanes::Unknown ? " ?" : " " + std::to_string(Number);
  return Text;
}

class ThreadFacts : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void checkUnit(Unit &U, const Pass &) override {
    constexpr StringRef Names[] = {"block", "warp", "thread", "unknown"};
    for (const Function &F : U.code().functions())
      for (const Stmt *S : F.statementsOf<CallExpr>()) {
        const auto &Call = *cast<CallExpr>(S);
        const FunctionDecl *Callee = Call.getDirectCallee();
        if (nameOf(Callee) == "size") {
          const Operand Value{Call.getArg(0), {}};
          report(Call.getBeginLoc(),
                 print(U.get<Values>().term(F, Value)) + " is " +
                     print(Facts(U, Facts::AsSize).of(F, Value)) + ";");
        }
        if (nameOf(Callee) == "accesses")
          for (const Access &A : U.get<Programs>().of(F)->Accesses)
            report(A.By->At->getBeginLoc(), print(A) + ";");
        if (nameOf(Callee) != "probe")
          continue;
        const Program *Code = U.get<Programs>().of(F);
        const Term *T =
            Code ? Code->Values.lookup(Call.getArg(0)->IgnoreParens())
                 : nullptr;
        report(Call.getBeginLoc(),
               !T ? std::string("not analysed")
                  : llvm::formatv("{0}; {1} to {2};{3};",
                                  Names[static_cast<int>(T->UniformIn)],
                                  T->Range.Lowest, T->Range.Highest,
                                  inFirstThreads(*Code, *T))
                        .str());
      }
  }
};

struct TestModule : tidy::ClangTidyModule {
  void addCheckFactories(tidy::ClangTidyCheckFactories &Factories) override {
    Factories.registerCheck<ThreadFacts>("test-thread-facts");
  }
};

} // namespace

static const tidy::ClangTidyModuleRegistry::Add<TestModule>
    Registration("test-module", "Shows the thread analysis to tests.");
