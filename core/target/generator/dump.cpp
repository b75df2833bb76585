// Prints what LLVM knows about the AMDGPU target as one JSON document, for generate.py to pack.
#include "private.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using json::Array;
using json::Object;
using Json = json::Value;

extern "C" {
void LLVMInitializeAMDGPUTargetInfo();
void LLVMInitializeAMDGPUTarget();
void LLVMInitializeAMDGPUTargetMC();
}

namespace {

// Makes empty machine functions, which is how LLVM hands out subtargets.
class Machine {
public:
  explicit Machine(StringRef Name) : TT(Name), M("m", Context) {
    std::string Error;
    TM = TargetRegistry::lookupTarget(TT, Error)->createTargetMachine(TT, "", "", {}, std::nullopt);
    M.setTargetTriple(TT);
    M.setDataLayout(TM->createDataLayout());
    MMI = std::make_unique<MachineModuleInfo>(TM);
  }

  MachineFunction &function(StringRef Cpu, StringRef Features = "", unsigned CC = CallingConv::C) {
    auto *Signature = FunctionType::get(Type::getVoidTy(Context), false);
    auto *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
    F->setCallingConv(CC);
    F->addFnAttr("target-cpu", Cpu);
    F->addFnAttr("target-features", Features);
    return MMI->getOrCreateMachineFunction(*F);
  }

  Triple TT;
  LLVMContext Context;
  Module M;

private:
  TargetMachine *TM;
  std::unique_ptr<MachineModuleInfo> MMI;
};

template <typename Range, typename Fn> Array collect(Range &&Items, Fn Convert) {
  Array Result;
  for (auto &&Item : Items)
    Result.push_back(Convert(Item));
  return Result;
}

template <typename Range> Array integers(Range &&Items) {
  return collect(Items, [](auto N) { return int64_t(N); });
}

template <typename T> Array terminated(const T *Item, T End) {
  Array Result;
  for (; *Item != End; ++Item)
    Result.push_back(int64_t(*Item));
  return Result;
}

int classId(const TargetRegisterClass *RC) { return RC ? int(RC->getID()) : -1; }

Json opcode(const TargetInstrInfo &TII, unsigned Op) {
  const MCInstrDesc &D = TII.get(Op);
  Array Operands, Predicates, Buffer, Image;
  for (auto [Index, O] : enumerate(D.operands()))
    Operands.push_back(Array{O.RegClass, O.isLookupRegClassByHwMode(), int(O.OperandType),
                             D.getOperandConstraint(Index, MCOI::TIED_TO),
                             D.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) != -1,
                             int(AMDGPU::getOperandIdxName(Op, Index))});
  Object Related;
#define RELATE(ours, theirs)                                                                       \
  if (int To = AMDGPU::theirs(Op); To != -1 && To != 0xffff)                                       \
    Related[#ours] = To;
  RELATIONS(RELATE)
  WIDE_RELATIONS(RELATE)
#define TEST(ours, theirs)                                                                         \
  if (AMDGPU::theirs(Op))                                                                          \
    Predicates.push_back(#ours);
  PREDICATES(TEST)
  if (int Base = AMDGPU::getMUBUFBaseOpcode(Op); Base != -1)
    Buffer = Array{Base, AMDGPU::getMUBUFElements(Op)};
  if (int Base = AMDGPU::getMTBUFBaseOpcode(Op); Base != -1)
    Buffer = Array{Base, AMDGPU::getMTBUFElements(Op)};
  if (auto *I = AMDGPU::getMIMGInfo(Op))
    Image = Array{I->Base, I->Encoding, I->DataDwords, I->AddressDwords, I->AddressOperands,
                  integers(AMDGPU::getMIMGBaseOpcodeInfo(I->Base)->Fields)};
  return Object{{"name", TII.getName(Op)},
                {"flags", D.Flags},
                {"target_flags", D.TSFlags},
                {"size", D.getSize()},
                {"sched_class", D.SchedClass},
                {"defs", D.getNumDefs()},
                {"operands", std::move(Operands)},
                {"implicit_uses", integers(D.implicit_uses())},
                {"implicit_defs", integers(D.implicit_defs())},
                {"related", std::move(Related)},
                {"predicates", std::move(Predicates)},
                {"buffer", std::move(Buffer)},
                {"image", std::move(Image)}};
}

Json physReg(const MachineFunction &MF, const TargetRegisterInfo &Wave32, unsigned R) {
  auto &TRI = *MF.getSubtarget().getRegisterInfo();
  Array Units, Lanes, Indexes, Subs;
  for (MCRegUnitMaskIterator U(R, &TRI); U.isValid(); ++U) {
    Units.push_back(unsigned((*U).first));
    Lanes.push_back((*U).second.getAsInteger());
  }
  for (MCSubRegIndexIterator S(R, &TRI); S.isValid(); ++S) {
    Indexes.push_back(S.getSubRegIndex());
    Subs.push_back(S.getSubReg().id());
  }
  return Object{{"name", TRI.getName(R)},
                {"encoding", TRI.getEncodingValue(R)},
                {"dwarf", Array{TRI.getDwarfRegNum(R, false), Wave32.getDwarfRegNum(R, false)}},
                {"base_class", classId(TRI.getPhysRegBaseClass(R))},
                {"minimal_class", classId(TRI.getMinimalPhysRegClass(R))},
                {"flags", Array{TRI.isConstantPhysReg(R), TRI.isArtificial(R), TRI.isInAllocatableClass(R)}},
                {"cost", TRI.getRegisterCosts(MF)[R]},
                {"units", std::move(Units)},
                {"lanes", std::move(Lanes)},
                {"sub_indexes", std::move(Indexes)},
                {"subs", std::move(Subs)},
                {"supers", integers(TRI.superregs(R))}};
}

Json unit(const TargetRegisterInfo &TRI, MCRegUnit U) {
  Array Roots;
  for (MCRegUnitRootIterator R(U, &TRI); R.isValid(); ++R)
    Roots.push_back(unsigned(*R));
  return Object{{"roots", std::move(Roots)},
                {"weight", TRI.getRegUnitWeight(U)},
                {"pressure_sets", terminated(TRI.getRegUnitPressureSets(U), -1)}};
}

Json subReg(const TargetRegisterInfo &TRI, unsigned S) {
  auto Compose = [&](unsigned T) { return TRI.composeSubRegIndices(S, T); };
  auto Forward = [&](unsigned L) {
    return TRI.composeSubRegIndexLaneMask(S, LaneBitmask::getLane(L)).getAsInteger();
  };
  auto Reverse = [&](unsigned L) {
    return TRI.reverseComposeSubRegIndexLaneMask(S, LaneBitmask::getLane(L)).getAsInteger();
  };
  return Object{{"name", S ? TRI.getSubRegIndexName(S) : ""},
                {"offset", S ? TRI.getSubRegIdxOffset(S) : 0},
                {"size", S ? TRI.getSubRegIdxSize(S) : 0},
                {"lanes", TRI.getSubRegIndexLaneMask(S).getAsInteger()},
                {"compose", collect(seq(TRI.getNumSubRegIndices()), Compose)},
                {"forward", collect(seq(64u), Forward)},
                {"reverse", collect(seq(64u), Reverse)}};
}

Json regClass(const MachineFunction &MF, const TargetRegisterClass *RC) {
  auto &TRI = *MF.getSubtarget().getRegisterInfo();
  auto &RBI = *MF.getSubtarget().getRegBankInfo();
  auto Classes = [&](const uint32_t *Mask) {
    Array Ids;
    for (BitMaskClassIterator B(Mask, TRI); B.isValid(); ++B)
      Ids.push_back(B.getID());
    return Ids;
  };
  Array Containers, Banks;
  for (SuperRegClassIterator I(RC, &TRI); I.isValid(); ++I)
    Containers.push_back(Array{I.getSubReg(), Classes(I.getMask())});
  for (unsigned B : seq(RBI.getNumRegBanks()))
    if (RBI.getRegBank(B).covers(*RC))
      Banks.push_back(RBI.getRegBank(B).getName());
  auto Indexes = seq(TRI.getNumSubRegIndices());
  auto With = [&](unsigned S) { return classId(TRI.getSubClassWithSubReg(RC, S)); };
  auto Part = [&](unsigned S) { return classId(S ? TRI.getSubRegisterClass(RC, S) : RC); };
  auto Weight = TRI.getRegClassWeight(RC);
  return Object{{"name", TRI.getRegClassName(RC)},
                {"flags", Array{RC->isAllocatable(), RC->GlobalPriority, RC->isBaseClass(),
                                RC->HasDisjunctSubRegs, RC->CoveredBySubRegs}},
                {"priority", RC->AllocationPriority},
                {"target_flags", RC->TSFlags},
                {"copy_cost", int(RC->getCopyCost())},
                {"bits", TRI.getRegSizeInBits(*RC).getFixedValue()},
                {"spill", Array{TRI.getSpillSize(*RC), TRI.getSpillAlign(*RC).value()}},
                {"weight", Array{Weight.RegWeight, Weight.WeightLimit}},
                {"lanes", RC->LaneMask.getAsInteger()},
                {"regs", integers(RC->getRawAllocationOrder(MF))},
                {"sub_classes", Classes(RC->getSubClassMask())},
                {"super_classes", integers(RC->superclasses())},
                {"with_sub_reg", collect(Indexes, With)},
                {"sub_reg_class", collect(Indexes, Part)},
                {"containers", std::move(Containers)},
                {"pressure_sets", terminated(TRI.getRegClassPressureSets(RC), -1)},
                {"banks", std::move(Banks)}};
}

Json masks(Machine &Hsa, const TargetRegisterInfo &TRI) {
  auto Saved = [&](StringRef Cpu, unsigned CC) {
    auto &MF = Hsa.function(Cpu, "", CC);
    return terminated<MCPhysReg>(MF.getSubtarget().getRegisterInfo()->getCalleeSavedRegs(&MF), 0);
  };
  Object Lists{{"CSR_AMDGPU", Saved("gfx900", CallingConv::C)},
               {"CSR_AMDGPU_GFX90AInsts", Saved("gfx90a", CallingConv::C)},
               {"CSR_AMDGPU_SI_Gfx", Saved("gfx900", CallingConv::AMDGPU_Gfx)},
               {"CSR_AMDGPU_SI_Gfx_GFX90AInsts", Saved("gfx90a", CallingConv::AMDGPU_Gfx)},
               {"CSR_AMDGPU_CS_ChainPreserve", Saved("gfx1100", CallingConv::AMDGPU_CS_ChainPreserve)}};
  return collect(zip(TRI.getRegMaskNames(), TRI.getRegMasks()), [&](auto Mask) {
    auto [Name, Words] = Mask;
    auto *List = Lists.getArray(Name);
    return Object{{"name", Name},
                  {"words", integers(ArrayRef(Words, divideCeil(TRI.getNumRegs(), 32)))},
                  {"saved", List ? Array(*List) : Array()}};
  });
}

Array featureNames(const MCSubtargetInfo &ST, const FeatureBitset &Bits) {
  Array Names;
  for (auto &F : ST.getAllProcessorFeatures())
    if (Bits[F.Value])
      Names.push_back(F.Key);
  return Names;
}

Json schedModel(const MCSubtargetInfo &ST) {
  auto &Model = ST.getSchedModel();
  auto Resource = [&](unsigned Index) {
    auto *R = Model.getProcResource(Index);
    return Array{R->Name, R->NumUnits, R->BufferSize};
  };
  auto Class = [&](unsigned Index) {
    auto *D = Model.getSchedClassDesc(Index);
    auto Latency = [&](unsigned L) {
      auto *W = ST.getWriteLatencyEntry(D, L);
      return Array{W->Cycles, W->WriteResourceID};
    };
    auto Use = [](auto &W) { return Array{W.ProcResourceIdx, W.AcquireAtCycle, W.ReleaseAtCycle}; };
    auto Advance = [](auto &A) { return Array{A.UseIdx, A.WriteResourceID, A.Cycles}; };
    return Object{{"micro_ops", +D->NumMicroOps},
                  {"flags", Array{D->isValid(), D->isVariant(), !!D->BeginGroup, !!D->EndGroup, !!D->RetireOOO}},
                  {"latencies", collect(seq<unsigned>(D->NumWriteLatencyEntries), Latency)},
                  {"uses", collect(make_range(ST.getWriteProcResBegin(D), ST.getWriteProcResEnd(D)), Use)},
                  {"advances", collect(ST.getReadAdvanceEntries(*D), Advance)}};
  };
  bool Detailed = Model.hasInstrSchedModel();
  return Object{{"numbers", Array{Model.IssueWidth, Model.MicroOpBufferSize, Model.LoadLatency,
                                  Model.HighLatency, Model.MispredictPenalty, int(Model.PostRAScheduler)}},
                {"resources", collect(seq(Detailed ? Model.NumProcResourceKinds : 0), Resource)},
                {"classes", collect(seq(Detailed ? Model.NumSchedClasses : 0), Class)}};
}

// Calls Visit with each on/off combination of Features on Cpu; the first feature is the lowest bit.
template <typename Fn> Array combinations(Machine &Hsa, StringRef Cpu, ArrayRef<StringRef> Features, Fn Visit) {
  return collect(seq(1u << Features.size()), [&](unsigned Bits) {
    std::string Text;
    for (auto [Bit, Name] : enumerate(Features))
      Text += (Bits >> Bit & 1 ? "+" : "-") + Name.str() + ",";
    return Visit(Hsa.function(Cpu, Text).getSubtarget());
  });
}

// The real opcode of each pseudo, by generation and by the features that choose an encoding.
Json encodings(Machine &Hsa) {
  std::vector<StringRef> Features{"unpacked-d16-vmem", "gfx90a-insts", "gfx940-insts", "gfx1250-insts"};
  auto Table = [](const TargetSubtargetInfo &ST) {
    auto *TII = reinterpret_cast<const SIInstrInfo *>(ST.getInstrInfo());
    int End = ST.getInstrInfo()->getNumOpcodes();
    while (TII->pseudoToMCOpcode(End - 1) == End - 1)
      --End;
    return collect(seq(End), [&](int Op) { return TII->pseudoToMCOpcode(Op); });
  };
  std::vector<StringRef> Generations{"gfx600", "gfx700", "gfx803", "gfx900", "gfx1010", "gfx1100", "gfx1200"};
  return Object{{"features", Array(Features)},
                {"tables", collect(Generations, [&](StringRef Cpu) { return combinations(Hsa, Cpu, Features, Table); })}};
}

// The classes of mode-dependent operands, by the features that choose the hardware mode.
Json modeClasses(Machine &Hsa, const TargetInstrInfo &TII) {
  int16_t Count = 0;
  for (unsigned Op : seq(TII.getNumOpcodes()))
    for (auto &O : TII.get(Op).operands())
      if (O.isLookupRegClassByHwMode())
        Count = std::max<int16_t>(Count, O.RegClass + 1);
  std::vector<StringRef> Features{"mai-insts", "vgpr-align2", "wavefrontsize32", "wavefrontsize64"};
  auto Table = [&](const TargetSubtargetInfo &ST) {
    return collect(seq(Count), [&](int16_t Id) { return ST.getInstrInfo()->getOpRegClassID({Id, 1, 0, 0}); });
  };
  return Object{{"features", Array(Features)}, {"tables", combinations(Hsa, "generic", Features, Table)}};
}

Json intrinsics(LLVMContext &Context) {
  // Only range attributes look at the signature, and just for an integer's width.
  std::vector<Type *> Params(32, Type::getInt32Ty(Context));
  auto *Signature = FunctionType::get(Params[0], Params, false);
  Array Result;
  for (unsigned Id : seq<unsigned>(1, Intrinsic::num_intrinsics)) {
    StringRef Name = Intrinsic::getBaseName(Id);
    if (Intrinsic::isTargetIntrinsic(Id) && !Name.starts_with("llvm.amdgcn.") && !Name.starts_with("llvm.r600."))
      continue;
    AttributeList Attrs = Intrinsic::getAttributes(Context, Id, Signature);
    auto Access = [&](IRMemLocation Where) { return int(Attrs.getMemoryEffects().getModRef(Where)); };
    Result.push_back(Object{
        {"name", Name},
        {"flags", Array{Intrinsic::isOverloaded(Id), AMDGPU::isIntrinsicSourceOfDivergence(Id),
                        AMDGPU::isIntrinsicAlwaysUniform(Id)}},
        {"memory", collect(MemoryEffects::locations(), Access)},
        {"attributes", Attrs.getFnAttrs().getAsString()},
        {"result", Attrs.getRetAttrs().getAsString()},
        {"parameters", collect(seq(32u), [&](unsigned P) { return Attrs.getParamAttrs(P).getAsString(); })}});
  }
  return Result;
}

// LLVM's answers for one subtarget, against which tests/subtargets.rs checks the rules written in Rust.
Json answers(Machine &On, StringRef Cpu, StringRef Features) {
  using namespace AMDGPU::IsaInfo;
  auto &MF = On.function(Cpu, Features);
  auto *ST = &MF.getSubtarget();
  auto *GCN = reinterpret_cast<const GCNSubtarget *>(ST);
  auto *TII = ST->getInstrInfo();
  Array Bits, Sgprs, Vgprs, Groups, Opcodes;
  for (auto &F : ST->getAllProcessorFeatures())
    Bits.push_back(int(ST->hasFeature(F.Value)));
  for (unsigned Waves : seq(1u, 21u)) {
    for (unsigned N : {getMinNumSGPRs(ST, Waves), getMaxNumSGPRs(ST, Waves, false), getMaxNumSGPRs(ST, Waves, true)})
      Sgprs.push_back(N);
    for (unsigned Block : {0, 16, 32})
      for (unsigned N : {getMinNumVGPRs(ST, Waves, Block), getMaxNumVGPRs(ST, Waves, Block)})
        Vgprs.push_back(N);
  }
  for (unsigned N : seq(120u))
    Sgprs.push_back(GCN->getOccupancyWithNumSGPRs(N));
  for (unsigned Used : seq(8u))
    Sgprs.push_back(getNumExtraSGPRs(ST, Used & 1, Used & 2, Used & 4));
  for (unsigned N : seq(1025u))
    Vgprs.push_back(getNumWavesPerEUWithNumVGPRs(ST, N, 0));
  for (unsigned Lds : {0, 100, 3000, 6500, 21800, 65536, 200000})
    for (unsigned Min : {1, 64, 200, 513, 1024})
      for (unsigned Max : {1, 64, 200, 513, 1024})
        if (Min <= Max) {
          auto [Low, High] = AMDGPUSubtarget::get(MF).getOccupancyWithWorkGroupSizes(Lds, {Min, Max});
          for (unsigned N : {Low, High, getMaxWorkGroupsPerCU(ST, Max)})
            Groups.push_back(N);
        }
  uint64_t Real = 0, Classes = 0, Bus = 0;
  for (unsigned Op : seq(TII->getNumOpcodes())) {
    Real += reinterpret_cast<const SIInstrInfo *>(TII)->pseudoToMCOpcode(Op) + 1;
    Bus += Op * GCN->getConstantBusLimit(Op);
    for (auto &O : TII->get(Op).operands())
      Classes += TII->getOpRegClassID(O) + 1;
  }
  Array Sizes{getEUsPerCU(ST), getMaxWavesPerEU(ST), getLocalMemorySize(ST), getVGPREncodingGranule(ST, std::nullopt),
              GCN->getBaseReservedNumSGPRs(false), GCN->getBaseReservedNumSGPRs(true), GCN->getMaxNumPreloadedSGPRs(),
              AMDGPU::getMaxNumUserSGPRs(*ST), AMDGPU::getNumFlatOffsetBits(*ST), AMDGPU::getNSAMaxSize(*ST, true)};
  return Object{{"target", Array{On.TT.str(), Cpu.str(), Features.str()}},
                {"answers", Array{std::move(Bits), std::move(Sizes), std::move(Sgprs), std::move(Vgprs),
                                  std::move(Groups), Array{Real, Classes, Bus}}}};
}

Json samples(Machine &Hsa, const MCSubtargetInfo &ST) {
  auto &Bare = *new Machine("amdgcn--");
  Array Result;
  for (auto &P : ST.getAllProcessorDescriptions())
    Result.push_back(answers(Hsa, P.Key, ""));
  for (auto Cpu : {"generic", "gfx600", "gfx803", "gfx900", "gfx942", "gfx1010", "gfx1100", "gfx1250"})
    for (auto Features : {"", "+wavefrontsize64", "+wavefrontsize32,+cumode", "-xnack,-flat-for-global", "-dpp,-mai-insts"})
      Result.push_back(answers(Bare, Cpu, Features));
  return Result;
}

} // namespace

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  auto &Hsa = *new Machine("amdgcn-amd-amdhsa");
  auto &MF = Hsa.function("gfx900");
  auto &ST = MF.getSubtarget();
  auto &TII = *ST.getInstrInfo();
  auto &TRI = *ST.getRegisterInfo();
  auto &Wave32 = *Hsa.function("gfx1100", "+wavefrontsize32").getSubtarget().getRegisterInfo();

  json::OStream Out(outs());
  auto List = [&](StringRef Key, auto &&Items, auto Convert) {
    Out.attributeArray(Key, [&] {
      for (auto &&Item : Items)
        Out.value(Convert(Item));
    });
  };
  auto Flag = [](auto &Entry) { return Array{unsigned(Entry.first), Entry.second}; };
  Out.objectBegin();
  Out.attribute("data_layout", Hsa.M.getDataLayoutStr());
  List("opcodes", seq(TII.getNumOpcodes()), [&](unsigned Op) { return opcode(TII, Op); });
  List("image_dims", seq(8u), [](unsigned E) { return integers(AMDGPU::getMIMGDimInfoByEncoding(E)->Fields); });
  List("regs", seq(1u, TRI.getNumRegs()), [&](unsigned R) { return physReg(MF, Wave32, R); });
  List("units", seq(TRI.getNumRegUnits()), [&](unsigned U) { return unit(TRI, MCRegUnit(U)); });
  List("sub_regs", seq(TRI.getNumSubRegIndices()), [&](unsigned S) { return subReg(TRI, S); });
  List("classes", TRI.regclasses(), [&](auto *RC) { return regClass(MF, RC); });
  List("pressure_sets", seq(TRI.getNumRegPressureSets()), [&](unsigned P) { return TRI.getRegPressureSetName(P); });
  Out.attribute("masks", masks(Hsa, TRI));
  List("features", ST.getAllProcessorFeatures(), [&](auto &F) {
    return Object{{"name", F.Key}, {"implies", featureNames(ST, F.Implies.getAsBitset())}};
  });
  List("cpus", ST.getAllProcessorDescriptions(), [&](auto &P) {
    auto Version = AMDGPU::getIsaVersion(P.Key);
    return Object{{"name", P.Key},
                  {"version", Array{Version.Major, Version.Minor, Version.Stepping}},
                  {"implies", featureNames(ST, P.Implies.getAsBitset())},
                  {"model", schedModel(Hsa.function(P.Key).getSubtarget())}};
  });
  Out.attribute("encodings", encodings(Hsa));
  Out.attribute("mode_classes", modeClasses(Hsa, TII));
  Out.attribute("intrinsics", intrinsics(Hsa.Context));
  List("operand_flags", TII.getSerializableDirectMachineOperandTargetFlags(), Flag);
  List("memory_flags", TII.getSerializableMachineMemOperandTargetFlags(), Flag);
  List("target_indexes", TII.getSerializableTargetIndices(), Flag);
  Out.attribute("samples", samples(Hsa, ST));
  Out.objectEnd();
  outs().flush();
  _Exit(0);
}
