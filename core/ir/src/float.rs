//! Floating-point formats, and their literals in every spelling.

use std::fmt::Write;

/// A floating-point format.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub enum FloatKind {
    /// IEEE binary16.
    Half,
    /// The upper half of a `float`.
    BFloat,
    /// IEEE binary32.
    Float,
    /// IEEE binary64.
    Double,
    /// x87 extended precision.
    X86Fp80,
    /// IEEE binary128.
    Fp128,
    /// A pair of doubles.
    PpcFp128,
}

const DOUBLE_FRACTION: u32 = 52;

impl FloatKind {
    /// The format that IR calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "half" => Self::Half,
            "bfloat" => Self::BFloat,
            "float" => Self::Float,
            "double" => Self::Double,
            "x86_fp80" => Self::X86Fp80,
            "fp128" => Self::Fp128,
            "ppc_fp128" => Self::PpcFp128,
            _ => return None,
        })
    }

    /// The type's name in IR.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X86Fp80 => "x86_fp80",
            Self::Fp128 => "fp128",
            Self::PpcFp128 => "ppc_fp128",
        }
    }

    /// The width of a value.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }

    /// The widths of exponent and fraction, for the formats that a double can hold.
    fn fields(self) -> Option<(u32, u32)> {
        match self {
            Self::Half => Some((5, 10)),
            Self::BFloat => Some((8, 7)),
            Self::Float => Some((8, 23)),
            Self::Double => Some((11, DOUBLE_FRACTION)),
            _ => None,
        }
    }

    /// The bits of the value nearest to `value`. None for formats wider than a double.
    pub fn from_f64(self, value: f64) -> Option<u128> {
        let (exponent_bits, fraction_bits) = self.fields()?;
        let bits = value.to_bits();
        if self == Self::Double {
            return Some(bits.into());
        }
        let fraction = bits & ((1 << DOUBLE_FRACTION) - 1);
        let infinity = ((1u64 << exponent_bits) - 1) << fraction_bits;
        let dropped = DOUBLE_FRACTION - fraction_bits;
        let magnitude = if value.is_nan() {
            let payload = fraction >> dropped;
            infinity | if payload == 0 { 1 << (fraction_bits - 1) } else { payload }
        } else {
            let exponent = (bits >> DOUBLE_FRACTION & 0x7ff) as i32 - 1023 + (1 << (exponent_bits - 1)) - 1;
            let shift = (dropped + (1 - exponent).max(0) as u32).min(63);
            let significand = fraction | 1 << DOUBLE_FRACTION;
            let rounded = (significand + (1 << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
            ((((exponent - 1).max(0) as u64) << fraction_bits) + rounded).min(infinity)
        };
        Some((bits >> 63 << (exponent_bits + fraction_bits) | magnitude).into())
    }

    /// The value of `bits`, with a NaN's payload kept. None for formats wider than a double.
    pub fn to_f64(self, bits: u128) -> Option<f64> {
        let (exponent_bits, fraction_bits) = self.fields()?;
        let bits = bits as u64;
        if self == Self::Double {
            return Some(f64::from_bits(bits));
        }
        let fraction = bits & ((1 << fraction_bits) - 1);
        let all_ones = (1 << exponent_bits) - 1;
        let exponent = bits >> fraction_bits & all_ones;
        let magnitude = if exponent == all_ones {
            0x7ff << DOUBLE_FRACTION | fraction << (DOUBLE_FRACTION - fraction_bits)
        } else {
            let significand = fraction | u64::from(exponent != 0) << fraction_bits;
            let scale = 1023 + exponent.max(1) - all_ones / 2 - u64::from(fraction_bits);
            (significand as f64 * f64::from_bits(scale << DOUBLE_FRACTION)).to_bits()
        };
        Some(f64::from_bits((bits >> (exponent_bits + fraction_bits) & 1) << 63 | magnitude))
    }

    /// The bits of a literal: `1.5e+00`, `0x3FF8000000000000`, `0xH3E00`, `f0x3FC00000`,
    /// `0x1.8p+0`, `-inf`, `+qnan` or `+nan(0x1)`. An inexact decimal is rounded.
    pub fn parse(self, literal: &str) -> Option<u128> {
        if let Some(digits) = literal.strip_prefix("f0x") {
            return self.hex_bits(digits);
        }
        let unsigned = literal.strip_prefix(['-', '+']).unwrap_or(literal);
        let sign = u128::from(literal.starts_with('-')) << (self.bits() - 1);
        match unsigned.as_bytes() {
            [b'0', b'x', ..] if unsigned.contains(['p', 'P']) => {
                Some(sign | self.from_f64(hex_float(&unsigned[2..])?)?)
            }
            [b'0', b'x', ..] => self.parse_hex(literal.strip_prefix("0x")?),
            [b'0'..=b'9', ..] if !unsigned.contains('.') => None,
            [b'0'..=b'9', ..] if self == Self::Float => Some(literal.parse::<f32>().ok()?.to_bits().into()),
            [b'0'..=b'9', ..] => self.from_f64(literal.parse().ok()?),
            _ => Some(sign | self.parse_special(unsigned)?),
        }
    }

    fn hex_bits(self, digits: &str) -> Option<u128> {
        u128::from_str_radix(digits, 16).ok().filter(|bits| 128 - bits.leading_zeros() <= self.bits())
    }

    fn parse_hex(self, digits: &str) -> Option<u128> {
        match (self, digits.as_bytes().first()?) {
            (Self::Half, b'H') | (Self::BFloat, b'R') | (Self::X86Fp80, b'K') => self.hex_bits(&digits[1..]),
            // These two are written with the low word first.
            (Self::Fp128, b'L') | (Self::PpcFp128, b'M') => Some(self.hex_bits(&digits[1..])?.rotate_left(64)),
            _ => self.from_f64(f64::from_bits(u64::from_str_radix(digits, 16).ok()?)),
        }
    }

    fn parse_special(self, name: &str) -> Option<u128> {
        let infinity = self.from_f64(f64::INFINITY)?;
        let quiet = 1 << (self.fields()?.1 - 1);
        let payload = |prefix: &str| {
            let digits = name.strip_prefix(prefix)?.strip_suffix(')')?;
            u128::from_str_radix(digits, 16).ok().filter(|&payload| payload < quiet)
        };
        match name {
            "inf" => Some(infinity),
            "qnan" | "nan" => Some(infinity | quiet),
            "snan" => Some(infinity | quiet >> 1),
            _ => payload("nan(0x").map(|bits| bits | quiet).or_else(|| payload("snan(0x")).map(|bits| infinity | bits),
        }
    }

    /// Writes the literal for `bits` as LLVM 22 does, without the type.
    pub fn write(self, out: &mut String, bits: u128) {
        _ = match self {
            Self::Half => write!(out, "0xH{bits:04X}"),
            Self::BFloat => write!(out, "0xR{bits:04X}"),
            Self::X86Fp80 => write!(out, "0xK{bits:020X}"),
            Self::Fp128 => write!(out, "0xL{:032X}", bits.rotate_left(64)),
            Self::PpcFp128 => write!(out, "0xM{:032X}", bits.rotate_left(64)),
            Self::Float | Self::Double => write_double(out, self.to_f64(bits).unwrap_or_default()),
        };
    }
}

/// Six significant digits if they read back exactly, and the bits otherwise.
fn write_double(out: &mut String, value: f64) -> std::fmt::Result {
    let decimal = format!("{value:.5e}");
    match decimal.split_once('e') {
        Some((digits, exponent)) if decimal.parse() == Ok(value) => {
            write!(out, "{digits}0e{:+03}", exponent.parse::<i32>().unwrap_or_default())
        }
        _ => write!(out, "0x{:X}", value.to_bits()),
    }
}

/// The value of `1.8p+3`, whose digits are hexadecimal.
fn hex_float(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let significand = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::from(u8::try_from(fraction.len()).ok()?);
    Some(significand as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}
