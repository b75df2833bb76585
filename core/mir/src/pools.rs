//! What operands refer to and is too large to keep in them.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use indexmap::IndexSet;
use mird_target::PhysReg;
use rustc_hash::FxBuildHasher;

use crate::{
    Cfi, CfiId, Expression, ExpressionId, InlineLocation, LocationId, MaskId, RegMask, ShuffleId, TextId, WideIntId,
};

/// An integer constant of more than 64 bits.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct WideInt {
    /// The width of its type.
    pub bits: u32,
    /// Its signed value in decimal. No pass computes with one.
    pub decimal: Arc<str>,
}

/// A function's strings, expressions, masks and the like. Entries are only ever added.
#[derive(Clone, Default, Debug)]
pub struct Pools {
    texts: IndexSet<Arc<str>, FxBuildHasher>,
    expressions: IndexSet<Expression, FxBuildHasher>,
    locations: IndexSet<InlineLocation, FxBuildHasher>,
    /// Call-frame directives.
    pub directives: PrimaryMap<CfiId, Cfi>,
    /// Register masks, with a bit for each register number, set if it is preserved.
    pub masks: PrimaryMap<MaskId, Arc<[u32]>>,
    /// Shuffle masks, with -1 for `undef`.
    pub shuffles: PrimaryMap<ShuffleId, Arc<[i32]>>,
    /// Integers of more than 64 bits.
    pub wide_ints: PrimaryMap<WideIntId, WideInt>,
}

impl Pools {
    /// Interns a string.
    pub fn add_text(&mut self, text: &str) -> TextId {
        let index = self.texts.get_index_of(text).unwrap_or_else(|| self.texts.insert_full(text.into()).0);
        TextId(index as u32)
    }

    /// An interned string.
    pub fn text(&self, id: TextId) -> &str {
        &self.texts[id.0 as usize]
    }

    /// Interns a debug expression.
    pub fn add_expression(&mut self, expression: Expression) -> ExpressionId {
        ExpressionId(self.expressions.insert_full(expression).0 as u32)
    }

    /// An interned debug expression.
    pub fn expression(&self, id: ExpressionId) -> &Expression {
        &self.expressions[id.0 as usize]
    }

    /// Interns a debug location that the IR module does not hold.
    pub fn add_location(&mut self, location: InlineLocation) -> LocationId {
        LocationId(self.locations.insert_full(location).0 as u32)
    }

    /// An interned debug location.
    pub fn location(&self, id: LocationId) -> &InlineLocation {
        &self.locations[id.0 as usize]
    }

    /// A bit for each register number, set if the mask preserves that register.
    pub fn mask_words(&self, mask: RegMask) -> &[u32] {
        match mask {
            RegMask::Named(named) => named.words(),
            RegMask::Custom(id) => &self.masks[id],
        }
    }

    /// Whether a call with this mask may change `reg`.
    #[inline]
    pub fn clobbers(&self, mask: RegMask, reg: PhysReg) -> bool {
        self.mask_words(mask)[usize::from(reg.0) / 32] & (1 << (reg.0 % 32)) == 0
    }
}
