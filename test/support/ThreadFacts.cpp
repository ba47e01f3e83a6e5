// A check for tests alone: prints what the thread analysis knows of the
// argument of each call to `probe`.

#include "CudaCheck.h"
#include "LlvmCompat.h"
#include "analysis/device/Simulator.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace cuda_tidy;

namespace {

class FirstThreads : public Simulator {
public:
  FirstThreads(const Program &Code, const BlockShape &Shape)
      : Simulator(Code, Shape) {
    std::ignore = run();
  }

  std::string describe(const Term &T) {
    const Lanes &Value = valueOf(T);
    std::string Text = Value.Symbol ? " N +" : "";
    for (const int64_t Number : Value.Values)
      Text += Number == Lanes::Unknown ? " ?" : " " + std::to_string(Number);
    return Text;
  }

private:
  bool watches(const Step &) const override { return true; }
  void visit(const Step &, const Lanes &) override {}
};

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
        if (!Callee || Callee->getNameAsString() != "probe")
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
                                  FirstThreads(*Code, {{4, 1, 1}}).describe(*T))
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
