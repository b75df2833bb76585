//! Integers of which some bits are known.

/// The low `count` bits.
pub(super) fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shr(64u32.saturating_sub(count)).unwrap_or(0)
}

/// The low `width` bits of `value`, as a signed number.
pub(super) fn signed(value: i128, width: u32) -> i128 {
    value << (128 - width) >> (128 - width)
}

/// What is known of an integer of at most 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Bits {
    pub width: u32,
    pub zeros: u64,
    pub ones: u64,
}

impl Bits {
    pub fn unknown(width: u32) -> Bits {
        Bits { width, zeros: 0, ones: 0 }
    }

    pub fn constant(width: u32, value: u64) -> Bits {
        Bits::unknown(width).with(!value, value)
    }

    /// The leading bits that all of the unsigned numbers `low..=high` share.
    pub fn between(width: u32, low: u64, high: u64) -> Bits {
        let shared = !low_bits(64 - (low ^ high).leading_zeros());
        Bits::unknown(width).with(!low & shared, low & shared)
    }

    /// With these bits known too.
    pub fn with(self, zeros: u64, ones: u64) -> Bits {
        let mask = low_bits(self.width);
        Bits { width: self.width, zeros: (self.zeros | zeros) & mask, ones: (self.ones | ones) & mask }
    }

    /// What holds for a value that is one or the other.
    pub fn either(self, other: Bits) -> Bits {
        Bits { width: self.width, zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    /// What holds for a value that is both, or `self` if none can be.
    pub fn refined(self, other: Bits) -> Bits {
        if self.contradicts(other) { self } else { self.with(other.zeros, other.ones) }
    }

    pub fn contradicts(self, other: Bits) -> bool {
        self.zeros & other.ones != 0 || self.ones & other.zeros != 0
    }

    pub fn is_unknown(self) -> bool {
        self.zeros | self.ones == 0
    }

    pub fn as_constant(self) -> Option<u64> {
        (self.zeros | self.ones == low_bits(self.width)).then_some(self.ones)
    }

    pub fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros & self.sign() != 0
    }

    pub fn is_negative(self) -> bool {
        self.ones & self.sign() != 0
    }

    /// The largest unsigned value. The least is `ones`.
    pub fn max(self) -> u64 {
        !self.zeros & low_bits(self.width)
    }

    /// The least and the largest signed value.
    pub fn signed_bounds(self) -> (i128, i128) {
        let open_sign = self.sign() & !(self.zeros | self.ones);
        (signed((self.ones | open_sign).into(), self.width), signed((self.max() & !open_sign).into(), self.width))
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// Only the leading zeros of a value that is no greater than `bound`.
    pub fn at_most(width: u32, bound: u64) -> Bits {
        Bits::between(width, 0, bound)
    }

    pub fn not(self) -> Bits {
        Bits { width: self.width, zeros: self.ones, ones: self.zeros }
    }

    pub fn and(self, other: Bits) -> Bits {
        Bits { width: self.width, zeros: self.zeros | other.zeros, ones: self.ones & other.ones }
    }

    pub fn or(self, other: Bits) -> Bits {
        self.not().and(other.not()).not()
    }

    pub fn xor(self, other: Bits) -> Bits {
        self.and(other.not()).or(self.not().and(other))
    }

    /// Truncated, or extended with zeros.
    pub fn resized(self, width: u32) -> Bits {
        Bits::unknown(width).with(self.zeros | !low_bits(self.width), self.ones)
    }

    pub fn sign_extended(self, width: u32) -> Bits {
        let extend = |bits: u64| signed(bits.into(), self.width) as u64;
        Bits::unknown(width).with(extend(self.zeros), extend(self.ones))
    }

    /// A bit of a sum is known where both inputs' bits are, and the carry into it is the same for
    /// the least inputs as for the largest.
    pub fn sum(self, other: Bits, carry: bool) -> Bits {
        let add = |left: u64, right: u64| left.wrapping_add(right).wrapping_add(carry.into());
        let (least, largest) = (add(self.ones, other.ones), add(self.max(), other.max()));
        let known = (self.zeros | self.ones) & (other.zeros | other.ones) & !(least ^ largest);
        Bits::unknown(self.width).with(!least & known, least & known)
    }

    pub fn product(self, other: Bits) -> Bits {
        let fits = self.max().checked_mul(other.max()).filter(|&bound| bound <= low_bits(self.width));
        let known_above_zeros = |bits: Bits| (bits.zeros | bits.ones).trailing_ones() - bits.trailing_zeros();
        let exact =
            known_above_zeros(self).min(known_above_zeros(other)) + self.trailing_zeros() + other.trailing_zeros();
        let (low, mask) = (self.ones.wrapping_mul(other.ones), low_bits(exact));
        Bits::at_most(self.width, fits.unwrap_or(u64::MAX)).with(!low & mask, low & mask)
    }

    /// What `shift` gives for every amount that `amount` allows.
    pub fn shifted(self, amount: Bits, shift: impl Fn(Bits, u32) -> Bits) -> Bits {
        let possible = (0..self.width).filter(|&by| !amount.contradicts(Bits::constant(amount.width, by.into())));
        possible.map(|by| shift(self, by)).reduce(Bits::either).unwrap_or(Bits::constant(self.width, 0))
    }

    pub fn left(self, by: u32) -> Bits {
        Bits::unknown(self.width).with(self.zeros << by | low_bits(by), self.ones << by)
    }

    pub fn logical_right(self, by: u32) -> Bits {
        Bits::unknown(self.width).with(!(self.max() >> by), self.ones >> by)
    }

    pub fn arithmetic_right(self, by: u32) -> Bits {
        let shift = |bits: u64| (signed(bits.into(), self.width) >> by) as u64;
        Bits::unknown(self.width).with(shift(self.zeros), shift(self.ones))
    }
}
