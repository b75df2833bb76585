//! Debug locations, expressions and the records that refer to them.

use mird_ir::MetadataId;
use mird_target::PhysReg;
use smallvec::SmallVec;

use crate::{ExpressionId, Inst, LocationId};

/// The source position of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum DebugLoc {
    /// It has none.
    #[default]
    None,
    /// A `!DILocation` of the IR module.
    Node(MetadataId),
    /// A `!DILocation` that is written in place.
    Inline(LocationId),
}

/// A `!DILocation` that the IR module does not hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs)]
pub struct InlineLocation {
    pub line: u32,
    pub column: u32,
    pub scope: MetadataId,
    pub inlined_at: DebugLoc,
    pub is_implicit_code: bool,
}

/// DWARF's expression operators, with LLVM's additions.
#[allow(missing_docs)]
pub mod dwarf {
    macro_rules! operators {
        ($($constant:ident $name:literal $code:literal $arguments:literal,)*) => {
            $(pub const $constant: u64 = $code;)*
            /// Name without `DW_OP_`, code and number of arguments.
            const OPERATORS: &[(&str, u64, usize)] = &[$(($name, $code, $arguments),)*];
        };
    }

    operators! {
        DEREF "deref" 0x06 0, CONSTU "constu" 0x10 1, CONSTS "consts" 0x11 1, DUP "dup" 0x12 0, DROP "drop" 0x13 0,
        OVER "over" 0x14 0, SWAP "swap" 0x16 0, ROT "rot" 0x17 0, XDEREF "xderef" 0x18 0, ABS "abs" 0x19 0,
        AND "and" 0x1a 0, DIV "div" 0x1b 0, MINUS "minus" 0x1c 0, MOD "mod" 0x1d 0, MUL "mul" 0x1e 0,
        NEG "neg" 0x1f 0, NOT "not" 0x20 0, OR "or" 0x21 0, PLUS "plus" 0x22 0, PLUS_UCONST "plus_uconst" 0x23 1,
        SHL "shl" 0x24 0, SHR "shr" 0x25 0, SHRA "shra" 0x26 0, XOR "xor" 0x27 0, EQ "eq" 0x29 0, GE "ge" 0x2a 0,
        GT "gt" 0x2b 0, LE "le" 0x2c 0, LT "lt" 0x2d 0, NE "ne" 0x2e 0, REGX "regx" 0x90 1, BREGX "bregx" 0x92 2,
        DEREF_SIZE "deref_size" 0x94 1, XDEREF_SIZE "xderef_size" 0x95 1,
        PUSH_OBJECT_ADDRESS "push_object_address" 0x97 0, STACK_VALUE "stack_value" 0x9f 0,
        FRAGMENT "LLVM_fragment" 0x1000 2, CONVERT "LLVM_convert" 0x1001 2, TAG_OFFSET "LLVM_tag_offset" 0x1002 1,
        ENTRY_VALUE "LLVM_entry_value" 0x1003 1, IMPLICIT_POINTER "LLVM_implicit_pointer" 0x1004 0,
        ARG "LLVM_arg" 0x1005 1, EXTRACT_BITS_SEXT "LLVM_extract_bits_sext" 0x1006 2,
        EXTRACT_BITS_ZEXT "LLVM_extract_bits_zext" 0x1007 2,
    }

    /// Operators that come 32 in a row: stem, first code and number of arguments.
    const FAMILIES: [(&str, u64, usize); 3] = [("lit", 0x30, 0), ("reg", 0x50, 0), ("breg", 0x70, 1)];

    /// The `DW_ATE_` names, from code 1 on.
    pub const ENCODINGS: [&str; 8] =
        ["address", "boolean", "complex_float", "float", "signed", "signed_char", "unsigned", "unsigned_char"];

    fn family(code: u64) -> Option<(&'static str, u64, usize)> {
        FAMILIES.into_iter().find(|(_, first, _)| (*first..first + 32).contains(&code))
    }

    fn operator(code: u64) -> Option<(&'static str, u64, usize)> {
        OPERATORS.iter().copied().find(|operator| operator.1 == code)
    }

    /// The code of a `DW_OP_` or `DW_ATE_` name.
    pub fn code(name: &str) -> Option<u64> {
        if let Some(encoding) = name.strip_prefix("DW_ATE_") {
            return ENCODINGS.iter().position(|known| *known == encoding).map(|index| index as u64 + 1);
        }
        let name = name.strip_prefix("DW_OP_")?;
        OPERATORS.iter().find(|operator| operator.0 == name).map(|operator| operator.1).or_else(|| {
            FAMILIES.iter().find_map(|(stem, first, _)| {
                name.strip_prefix(stem)?.parse::<u64>().ok().filter(|n| *n < 32).map(|n| first + n)
            })
        })
    }

    /// The `DW_OP_` name of a code.
    pub fn name(code: u64) -> Option<String> {
        let numbered = || family(code).map(|(stem, first, _)| format!("DW_OP_{stem}{}", code - first));
        operator(code).map(|(name, ..)| format!("DW_OP_{name}")).or_else(numbered)
    }

    /// How many words follow an operator.
    pub fn arguments(code: u64) -> usize {
        operator(code).or_else(|| family(code)).map_or(0, |(.., arguments)| arguments)
    }
}

/// A `!DIExpression`: [`dwarf`] operators, each followed by its arguments.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct Expression(pub SmallVec<[u64; 4]>);

impl Expression {
    /// Each operator with its arguments.
    pub fn operations(&self) -> impl Iterator<Item = (u64, &[u64])> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (code, tail) = rest.split_first()?;
            let (arguments, tail) = tail.split_at(dwarf::arguments(*code).min(tail.len()));
            rest = tail;
            Some((*code, arguments))
        })
    }

    /// The bit offset and size of the part of the variable that is described, if not all of it.
    pub fn fragment(&self) -> Option<(u64, u64)> {
        self.operations().find_map(|operation| match operation {
            (dwarf::FRAGMENT, &[offset, size]) => Some((offset, size)),
            _ => None,
        })
    }

    /// Whether the expression computes the value itself rather than its location.
    pub fn is_implicit(&self) -> bool {
        self.operations().any(|(code, _)| code == dwarf::STACK_VALUE)
    }

    /// Whether the expression computes anything.
    pub fn is_complex(&self) -> bool {
        self.operations().any(|(code, _)| !matches!(code, dwarf::FRAGMENT | dwarf::TAG_OFFSET | dwarf::ARG))
    }

    /// The operations that add a constant.
    pub fn offset_operations(offset: i64) -> SmallVec<[u64; 4]> {
        match offset {
            0 => SmallVec::new(),
            1.. => SmallVec::from_slice(&[dwarf::PLUS_UCONST, offset as u64]),
            _ => SmallVec::from_slice(&[dwarf::CONSTU, offset.unsigned_abs(), dwarf::MINUS]),
        }
    }

    /// This expression with `words` applied first, and marked as computing a value if `stack_value`.
    pub fn prepend(&self, words: &[u64], stack_value: bool) -> Expression {
        let joined = Expression(words.iter().chain(&self.0).copied().collect());
        if stack_value && !words.is_empty() { joined.into_stack_value() } else { joined }
    }

    /// This expression with `words` applied to one argument of a `DBG_VALUE_LIST`.
    pub fn append_to_argument(&self, argument: u64, words: &[u64], stack_value: bool) -> Expression {
        if self.operations().all(|(code, _)| code != dwarf::ARG) {
            return self.prepend(words, stack_value);
        }
        let mut result = Expression::default();
        for (code, arguments) in self.operations() {
            result.0.push(code);
            result.0.extend_from_slice(arguments);
            if code == dwarf::ARG && arguments == [argument] {
                result.0.extend_from_slice(words);
            }
        }
        if stack_value { result.into_stack_value() } else { result }
    }

    fn into_stack_value(mut self) -> Expression {
        if !self.is_implicit() {
            let before_fragment = self.operations().take_while(|(code, _)| *code != dwarf::FRAGMENT);
            let position = before_fragment.map(|(_, arguments)| 1 + arguments.len()).sum();
            self.0.insert(position, dwarf::STACK_VALUE);
        }
        self
    }
}

/// A source variable that lives in one place for the whole function.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct DebugVariable {
    pub variable: MetadataId,
    pub expression: ExpressionId,
    pub location: DebugLoc,
}

/// An entry of `entry_values`: a variable that a register holds on entry.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct EntryValue {
    pub reg: PhysReg,
    pub variable: DebugVariable,
}

/// An entry of `debugValueSubstitutions`. Each end is a debug instruction number and an operand index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[allow(missing_docs)]
pub struct Substitution {
    pub from: (u32, u32),
    pub to: (u32, u32),
    pub sub: u32,
}

/// An entry of `callSites`: the registers that carry a call's arguments, by argument number.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct CallSite {
    pub call: Inst,
    pub arguments: Vec<(u16, PhysReg)>,
}
