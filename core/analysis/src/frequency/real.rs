//! Unsigned floating point with a 64-bit significand, in which halves round up.

use std::ops::{Div, Mul};

/// `digits` × 2^`exponent`. The top bit of `digits` is set unless the number is zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Real {
    exponent: i32,
    digits: u64,
}

impl Default for Real {
    fn default() -> Real {
        Real { exponent: i32::MIN, digits: 0 }
    }
}

impl Real {
    const MAX_EXPONENT: i32 = 16383;
    const MAX: Real = Real { exponent: Real::MAX_EXPONENT, digits: u64::MAX };

    /// The nearest number to `digits` × 2^`exponent`.
    fn new(digits: u128, exponent: i32) -> Real {
        if digits == 0 || exponent < -Real::MAX_EXPONENT - 192 {
            return Real::default();
        }
        let zeros = digits.leading_zeros();
        let (aligned, exponent) = (digits << zeros, exponent + 64 - zeros as i32);
        let rounded = match ((aligned >> 64) as u64).checked_add((aligned >> 63) as u64 & 1) {
            Some(digits) => Real { exponent, digits },
            None => Real { exponent: exponent + 1, digits: 1 << 63 },
        };
        rounded.min(Real::MAX)
    }

    pub fn power_of_two(exponent: i32) -> Real {
        Real::new(1, exponent)
    }

    /// The fraction that a mass stands for. `u64::MAX` is the whole.
    pub fn from_mass(mass: u64) -> Real {
        Real::new(u128::from(mass) + 1, -64)
    }

    /// The whole part, or `u64::MAX` if it is larger.
    pub fn truncate(self) -> u64 {
        if self.exponent > 0 { u64::MAX } else { self.digits.checked_shr(self.exponent.unsigned_abs()).unwrap_or(0) }
    }
}

impl Mul for Real {
    type Output = Real;

    fn mul(self, other: Real) -> Real {
        Real::new(u128::from(self.digits) * u128::from(other.digits), self.exponent.saturating_add(other.exponent))
    }
}

impl Div for Real {
    type Output = Real;

    fn div(self, other: Real) -> Real {
        if self.digits == 0 || other.digits == 0 {
            return if self.digits == 0 { self } else { Real::MAX };
        }
        let (dividend, divisor) = (u128::from(self.digits) << 64, u128::from(other.digits));
        let rounding_bit = u128::from(dividend % divisor * 2 >= divisor);
        Real::new(dividend / divisor * 2 + rounding_bit, self.exponent - other.exponent - 65)
    }
}

#[cfg(test)]
mod tests {
    use super::Real;

    #[test]
    fn a_third_is_rounded_to_64_bits() {
        let third = Real::power_of_two(0) / Real::new(3, 0);
        assert_eq!(third, Real { exponent: -65, digits: 0xaaaa_aaaa_aaaa_aaab });
        assert_eq!((third * Real::new(300, 0)).truncate(), 100);
    }
}
