// Declarations of AMDGPU helpers that LLVM's static libraries define and no installed header declares.
// The signatures come from `nm -C`.
#pragma once
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include <optional>

// Opcode-to-opcode relations: our name, LLVM's function.
#define RELATIONS(X)                                                                               \
  X(e32, getVOPe32) X(e64, getVOPe64) X(dpp32, getDPPOp32) X(dpp64, getDPPOp64)                    \
  X(commute_rev, getCommuteRev) X(commute_orig, getCommuteOrig) X(sdwa, getSDWAOp)                 \
  X(basic_from_sdwa, getBasicFromSDWAOp) X(scratch_ss_from_sv, getFlatScratchInstSSfromSV)         \
  X(scratch_st_from_ss, getFlatScratchInstSTfromSS)                                                \
  X(scratch_sv_from_ss, getFlatScratchInstSVfromSS)                                                \
  X(scratch_sv_from_svs, getFlatScratchInstSVfromSVS) X(global_saddr, getGlobalSaddrOp)            \
  X(global_vaddr, getGlobalVaddrOp) X(addr64, getAddr64Inst) X(if_addr64, getIfAddr64Inst)         \
  X(sopk, getSOPKOp) X(vcmpx_no_sdst, getVCMPXNoSDstOp) X(vcmpx_from_vcmp, getVCMPXOpFromVCMP)     \
  X(mfma_early_clobber, getMFMAEarlyClobberOp) X(mfma_agpr_form, getMFMASrcCVDstAGPROp)            \
  X(sopp_with_relaxation, getSOPPWithRelaxation)

// The same, for functions that take and return `unsigned`.
#define WIDE_RELATIONS(X)                                                                          \
  X(wmma_three_address, mapWMMA2AddrTo3AddrOpcode) X(wmma_two_address, mapWMMA3AddrTo2AddrOpcode)

// Opcode predicates: our name, LLVM's function.
#define PREDICATES(X)                                                                              \
  X(is_true16, isTrue16Inst) X(is_vopd, isVOPD) X(is_mac, isMAC) X(is_dgemm, getMAIIsDGEMM)        \
  X(is_gfx940_xdl, getMAIIsGFX940XDL) X(is_smem_buffer, getSMEMIsBuffer)                           \
  X(mubuf_has_vaddr, getMUBUFHasVAddr) X(mubuf_has_srsrc, getMUBUFHasSrsrc)                        \
  X(mubuf_has_soffset, getMUBUFHasSoffset) X(mubuf_has_tfe, getMUBUFTfe)                           \
  X(is_buffer_invalidate, getMUBUFIsBufferInv) X(mtbuf_has_vaddr, getMTBUFHasVAddr)                \
  X(mtbuf_has_srsrc, getMTBUFHasSrsrc) X(mtbuf_has_soffset, getMTBUFHasSoffset)                    \
  X(is_vopc64_dpp, isVOPC64DPP) X(is_packed_fp32, isPackedFP32Inst) X(is_wmma_xdl, getWMMAIsXDL)   \
  X(is_permlane16, isPermlane16) X(is_generic_atomic, isGenericAtomic)                             \
  X(is_dp_alu_dpp_32bit, isDPALU_DPP32BitOpc) X(is_dp_macc, isDPMACCInstruction)                   \
  X(is_async_store, isAsyncStore) X(is_tensor_store, isTensorStore)                                \
  X(is_cvt_f32_fp8_e64, isCvt_F32_Fp8_Bf8_e64)

namespace llvm {
class SIInstrInfo {
public:
  int pseudoToMCOpcode(int) const;
};

class AMDGPUSubtarget {
public:
  using Range = std::pair<unsigned, unsigned>;
  static const AMDGPUSubtarget &get(const MachineFunction &);
  Range getOccupancyWithWorkGroupSizes(unsigned, Range) const;
};

class GCNSubtarget {
public:
  unsigned getOccupancyWithNumSGPRs(unsigned) const;
  unsigned getBaseReservedNumSGPRs(bool) const;
  unsigned getConstantBusLimit(unsigned) const;
  unsigned getMaxNumPreloadedSGPRs() const;
};

namespace AMDGPU {
#define DECLARE(ours, theirs) int theirs(uint16_t);
RELATIONS(DECLARE)
#undef DECLARE
#define DECLARE(ours, theirs) unsigned theirs(unsigned);
WIDE_RELATIONS(DECLARE)
#undef DECLARE
#define DECLARE(ours, theirs) bool theirs(unsigned);
PREDICATES(DECLARE)
#undef DECLARE

enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t, int16_t);
int getMUBUFBaseOpcode(unsigned);
int getMUBUFElements(unsigned);
int getMTBUFBaseOpcode(unsigned);
int getMTBUFElements(unsigned);
bool isIntrinsicSourceOfDivergence(unsigned);
bool isIntrinsicAlwaysUniform(unsigned);
unsigned getMaxNumUserSGPRs(const MCSubtargetInfo &);
unsigned getNumFlatOffsetBits(const MCSubtargetInfo &);
unsigned getNSAMaxSize(const MCSubtargetInfo &, bool);

struct MIMGInfo {
  uint16_t Opcode, Base;
  uint8_t Encoding, DataDwords, AddressDwords, AddressOperands;
};
struct MIMGBaseOpcodeInfo {
  unsigned Base;
  uint8_t Fields[16];
};
struct MIMGDimInfo {
  unsigned Dim;
  uint8_t Fields[4];
};
const MIMGInfo *getMIMGInfo(unsigned);
const MIMGBaseOpcodeInfo *getMIMGBaseOpcodeInfo(unsigned);
const MIMGDimInfo *getMIMGDimInfoByEncoding(uint8_t);

namespace IsaInfo {
using Info = const MCSubtargetInfo *;
unsigned getEUsPerCU(Info);
unsigned getMaxWavesPerEU(Info);
unsigned getLocalMemorySize(Info);
unsigned getMaxWorkGroupsPerCU(Info, unsigned);
unsigned getMinNumSGPRs(Info, unsigned);
unsigned getMaxNumSGPRs(Info, unsigned, bool);
unsigned getMinNumVGPRs(Info, unsigned, unsigned);
unsigned getMaxNumVGPRs(Info, unsigned, unsigned);
unsigned getNumExtraSGPRs(Info, bool, bool, bool);
unsigned getVGPREncodingGranule(Info, std::optional<bool>);
unsigned getNumWavesPerEUWithNumVGPRs(Info, unsigned, unsigned);
} // namespace IsaInfo
} // namespace AMDGPU
} // namespace llvm
