//! Inline constants: the immediates that cost no literal and no slot of the constant bus.

use mird_mir::Operand;
use mird_target::{Generation, OperandType, Subtarget};

/// The inline values of a floating-point format: 0.5, 1, 2 and 4 with either sign, and 1/(2π).
struct Floats {
    sign: u64,
    powers: [u64; 4],
    inverse_two_pi: u64,
}

const DOUBLE: Floats = Floats {
    sign: 1 << 63,
    powers: [0.5f64.to_bits(), 1f64.to_bits(), 2f64.to_bits(), 4f64.to_bits()],
    inverse_two_pi: 0x3fc4_5f30_6dc9_c882,
};
const SINGLE: Floats =
    Floats { sign: 1 << 31, powers: [0x3f00_0000, 0x3f80_0000, 0x4000_0000, 0x4080_0000], inverse_two_pi: 0x3e22_f983 };
const HALF: Floats = Floats { sign: 1 << 15, powers: [0x3800, 0x3c00, 0x4000, 0x4400], inverse_two_pi: 0x3118 };
const BFLOAT: Floats = Floats { sign: 1 << 15, powers: [0x3f00, 0x3f80, 0x4000, 0x4080], inverse_two_pi: 0x3e22 };

impl Floats {
    fn contains(&self, subtarget: &Subtarget, bits: u64) -> bool {
        self.powers.contains(&(bits & !self.sign))
            || (bits == self.inverse_two_pi && subtarget.has_inv_2pi_inline_imm())
    }

    /// The test for a 32-bit operand, of which a 16-bit format fills the low half.
    fn inline_in_dword(&self, subtarget: &Subtarget, value: i64) -> bool {
        is_inline_integer((value as i32).into()) || self.contains(subtarget, (value as u32).into())
    }

    fn inline_in_half(&self, subtarget: &Subtarget, value: i64) -> bool {
        (i16::MIN.into()..=u16::MAX.into()).contains(&value)
            && subtarget.has_16bit_insts()
            && (is_inline_integer((value as i16).into()) || self.contains(subtarget, (value as u16).into()))
    }
}

/// Whether an integer is inline in an operand of any type.
pub fn is_inline_integer(value: i64) -> bool {
    (-16..=64).contains(&value)
}

/// Whether the low 32 bits of `value` are an inline constant.
pub fn is_inline_32(subtarget: &Subtarget, value: i64) -> bool {
    SINGLE.inline_in_dword(subtarget, value)
}

/// Whether `value` is an inline constant of 64 bits.
pub fn is_inline_64(subtarget: &Subtarget, value: i64) -> bool {
    is_inline_integer(value) || DOUBLE.contains(subtarget, value as u64)
}

/// Whether `value` needs no literal in an operand of this type.
pub fn is_inline_constant(subtarget: &Subtarget, value: i64, kind: OperandType) -> bool {
    use OperandType::*;
    match kind {
        RegImmInt32
        | RegImmFp32
        | RegImmV2Fp32
        | RegImmV2Int32
        | RegImmV2Int16
        | RegInlineCInt32
        | RegInlineCFp32
        | RegInlineCV2Int16
        | RegInlineAcInt32
        | RegInlineAcFp32
        | InlineSplitBarrierInt32 => is_inline_32(subtarget, value),
        RegImmInt64 | RegImmFp64 | RegInlineCInt64 | RegInlineCFp64 | RegInlineAcFp64 => is_inline_64(subtarget, value),
        RegImmInt16 | RegInlineCInt16 => is_inline_integer(value),
        RegImmFp16 | RegInlineCFp16 => HALF.inline_in_half(subtarget, value),
        RegImmBf16 | RegInlineCBf16 => BFLOAT.inline_in_half(subtarget, value),
        RegImmV2Fp16Splat if subtarget.generation() >= Generation::Gfx11 => {
            value as u16 == (value >> 16) as u16 && HALF.inline_in_dword(subtarget, value & 0xffff)
        }
        RegImmV2Fp16 | RegImmV2Fp16Splat | RegInlineCV2Fp16 => HALF.inline_in_dword(subtarget, value),
        RegImmV2Bf16 | RegInlineCV2Bf16 => BFLOAT.inline_in_dword(subtarget, value),
        InlineCAv64Pseudo => is_inline_32(subtarget, value) && is_inline_32(subtarget, value >> 32),
        RegImmNoInlineV2Fp16 | KImm16 | KImm32 | KImm64 => false,
        _ => true,
    }
}

/// Whether an operand is an immediate that needs no literal in a place of this type.
pub fn is_inline_operand(subtarget: &Subtarget, operand: &Operand, kind: OperandType) -> bool {
    operand.as_imm().is_some_and(|value| is_inline_constant(subtarget, value, kind))
}
