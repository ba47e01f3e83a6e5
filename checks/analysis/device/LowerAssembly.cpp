// Inline PTX: its waits, and its accesses to shared memory.

#include "analysis/code/Syntax.h"
#include "analysis/device/InlinePtx.h"
#include "analysis/device/LibraryBodies.h"
#include "analysis/device/Lowering.h"

using namespace clang;

namespace cuda_tidy {

/// The input of \p Asm that \p Name stands for, as `%2` does; or null.
static const Expr *inputNamed(const AsmStmt &Asm, StringRef Name) {
  unsigned Number = 0;
  return Name.consume_front("%") && !Name.getAsInteger(10, Number) &&
                 Number - Asm.getNumOutputs() < Asm.getNumInputs()
             ? Asm.getInputExpr(Number - Asm.getNumOutputs())
             : nullptr;
}

/// 16 for `ld.v4.f32`; 0 if it has no type.
static unsigned bytesMovedBy(const PtxInstruction &Move) {
  unsigned Count = 1, Bits = 0;
  for (const StringRef Qualifier : Move.Qualifiers)
    if (unsigned Number = 0; !Qualifier.substr(1).getAsInteger(10, Number))
      (Qualifier.starts_with("v") ? Count : Bits) = Number;
  return Count * Bits / 8;
}

/// PTX has the address of shared memory as a 32-bit number. This is the pointer
/// again.
const Term *Lowering::asPointer(const Term *Number) {
  const Term &T = Number->uncast();
  if (T.Kind != Op::Add || T.Type.Bits == PointerWidth.Bits)
    return &T;
  const bool IsSecond = !T.Operands[0]->MayBeShared;
  const Term *Step = Pool.cast(T.Operands[!IsSecond], {IndexWidth.Bits, true});
  return Pool.binary(Op::Add, asPointer(T.Operands[IsSecond]),
                     Pool.cast(Step, PointerWidth));
}

/// Adds the access to \p Operand, such as `[%1+16]`, of the threads for which
/// \p Runs holds. False if its place is not known.
bool Lowering::accessInPtx(Step::Kind What, const AsmStmt &Asm,
                           StringRef Operand, unsigned Bytes,
                           const Term *Runs) {
  const auto [Name, Added] = Operand.trim("[] ").split('+');
  const Expr *Input = inputNamed(Asm, Name.trim());
  int64_t Offset = 0;
  if (!Input || (!Added.empty() && Added.trim().getAsInteger(0, Offset)))
    return false;
  const Term *Place = valueOf(Input);
  return (Place->MayBeShared || Input->getType()->isPointerType()) &&
         accessBytes(What, offset(asPointer(Place), Offset), Bytes, *Input,
                     Runs);
}

/// Whether a thread runs \p One of \p All, going by a `setp.ne p, %0, 0` there.
/// Null if that is not known.
const Term *Lowering::predicateOf(const AsmStmt &Asm, const PtxInstruction &One,
                                  ArrayRef<PtxInstruction> All) {
  if (One.Predicate.empty())
    return Always;
  const Expr *Flag = nullptr;
  for (const PtxInstruction &Set : ArrayRef(All.data(), &One))
    if (!Set.Operands.empty() && Set.Operands[0] == One.Predicate)
      Flag = Set.Opcode == "setp" && Set.Predicate.empty() &&
                     llvm::is_contained(Set.Qualifiers, "ne") &&
                     Set.Operands.size() == 3 && Set.Operands[2] == "0"
                 ? inputNamed(Asm, Set.Operands[1])
                 : nullptr;
  return Flag ? Pool.cast(valueOf(Flag), BoolWidth) : nullptr;
}

/// False if \p Move may use shared memory in a way that is not followed.
bool Lowering::moveInPtx(const AsmStmt &Asm, const PtxInstruction &Move,
                         const Term *Runs) {
  const auto Has = [&](StringRef Qualifier) {
    return llvm::is_contained(Move.Qualifiers, Qualifier);
  };
  const ArrayRef<StringRef> Operands = Move.Operands;
  if (llvm::none_of(Operands, [](StringRef O) { return O.starts_with("["); }))
    return true;
  if (!Runs || Move.IsPartial || Operands.size() < 2)
    return false;
  // A copy may land at any time from here on, so what races with its start
  // races with it.
  if (Move.Opcode == "cp" && (Has("ca") || Has("cg")) && Operands.size() > 2) {
    unsigned Bytes = 0;
    if (const Expr *Size = inputNamed(Asm, Operands[2]))
      Bytes = valueOf(Size)->constant().value_or(0);
    else if (Operands[2].getAsInteger(0, Bytes))
      return false;
    // A fourth operand may say how much of the source there is.
    if (Operands.size() == 3)
      accessInPtx(Step::Read, Asm, Operands[1], Bytes, Runs);
    return accessInPtx(Step::Write, Asm, Operands[0], Bytes, Runs);
  }
  const bool Writes = Move.Opcode.starts_with("st");
  const Step::Kind What = Writes ? Step::Write : Step::Read;
  if ((Move.Opcode == "ldmatrix" || Move.Opcode == "stmatrix") && Has("m8n8")) {
    // Eight lanes for each matrix give the addresses of its rows.
    constexpr unsigned Rows = 8, RowBytes = 16;
    const unsigned Lanes = Rows * (Has("x4") ? 4 : Has("x2") ? 2 : 1);
    if (Lanes < WarpSize && Asm.getNumInputs() > 0)
      Runs = Pool.binary(Op::And, Runs,
                         Pool.binary(Op::Less, laneOf(*Asm.getInputExpr(0)),
                                     Pool.constant(Lanes, IndexWidth)));
    addStep(Step::WarpCall, &Asm);
    return accessInPtx(What, Asm, Operands[!Writes], RowBytes, Runs);
  }
  // The other forms have an order of their own.
  return (Move.Opcode == "ld" || Move.Opcode == "st") && Has("shared") &&
         llvm::none_of(std::array{"volatile", "relaxed", "acquire", "release"},
                       Has) &&
         accessInPtx(What, Asm, Operands[!Writes], bytesMovedBy(Move), Runs);
}

const Term *Lowering::laneOf(const Expr &At) {
  return Pool.binary(Op::Remainder, threadRank(At),
                     Pool.constant(WarpSize, IndexWidth));
}

/// What the one output of \p Asm is set to; null if that is not known.
const Term *Lowering::resultOfPtx(const AsmStmt &Asm,
                                  ArrayRef<PtxInstruction> All) {
  if (Asm.getNumOutputs() != 1 || All.empty())
    return nullptr;
  if (All.size() == 2 && All[0].Opcode == "mov" && All[1].Opcode == "%laneid")
    return laneOf(*Asm.getOutputExpr(0));
  const auto Converts = [](const PtxInstruction &Each) {
    return Each.Opcode == "cvta" || Each.Opcode == "cvt";
  };
  return All[0].Opcode == "cvta" && llvm::all_of(All, Converts) &&
                 Asm.getNumInputs() == 1
             ? valueOf(Asm.getInputExpr(0))
             : nullptr;
}

void Lowering::assembly(const AsmStmt &Asm) {
  const auto *Gnu = dyn_cast<GCCAsmStmt>(&Asm);
  const std::string Text = Gnu ? asmText(*Gnu) : "bar";
  const std::vector<PtxInstruction> All = ptxInstructions(Text);
  const Synchronisation Has = Synchronisation::ofPtx(Text);
  const auto Jumps = [](const PtxInstruction &Each) {
    return Each.Opcode == "bra";
  };
  const bool IsFollowed =
      !Text.empty() && !Has.MayWait && llvm::none_of(All, Jumps) &&
      llvm::all_of(All, [&](auto &Each) {
        return moveInPtx(Asm, Each, predicateOf(Asm, Each, All));
      });
  const Term *Result = resultOfPtx(Asm, All);
  for (const Expr *Output : Asm.outputs())
    store(valueOf(Output), Output->getType(),
          Result ? Result : Pool.unknown(widthOf(Output->getType())), *Output);
  markOrdering(Has);
  const auto IsShared = [&](const Expr *Input) {
    return valueOf(Input)->MayBeShared;
  };
  if (Has.MayWait || (!IsFollowed && llvm::any_of(Asm.inputs(), IsShared)))
    addStep(Step::Unseen, &Asm);
  else if (Has.HasWarpCall)
    addStep(Step::WarpCall, &Asm);
}

} // namespace cuda_tidy
