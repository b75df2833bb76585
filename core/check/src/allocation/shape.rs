//! Numbers instructions by all that allocation leaves alone, so that those of two functions can be compared.

use mird_mir::{Function, InstRef, ObjectKind, Operand, TargetFlags};
use mird_target::{Generation, Name, Opcode, op};
use rustc_hash::FxHashMap;

use super::cells::Cells;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Token<'f> {
    Opcode(Opcode),
    Register {
        is_def: bool,
        cells: u32,
    },
    Plain(Operand),
    Symbol(&'f str, i64, TargetFlags),
    Block(Option<usize>),
    Object(Option<u32>),
    /// Reading and printing reverses the numbers of fixed objects, so they go by offset and size.
    Fixed(i64, u64),
    Mask(&'f [u32]),
    Metadata,
}

#[derive(Default)]
pub struct Shapes<'f> {
    numbers: FxHashMap<Box<[Token<'f>]>, u32>,
    tokens: Vec<Token<'f>>,
}

/// The number of operands up to the last that is not an implicit register. Rewriting may add to the rest.
pub fn num_stable_operands(inst: InstRef<'_>) -> usize {
    inst.operands().iter().rposition(|operand| !operand.is_implicit()).map_or(0, |last| last + 1)
}

/// For each stack object but fixed ones and spill slots, its rank among those, which printing and reading keep.
pub fn object_ranks(f: &Function) -> Vec<Option<u32>> {
    let mut ranks = 0..;
    let objects = f.frame.indices().filter(|index| !index.is_fixed()).map(|index| &f.frame[index]);
    objects
        .map(|object| if object.is_dead || object.kind == ObjectKind::SpillSlot { None } else { ranks.next() })
        .collect()
}

/// Where a scalar load that may be narrowed starts, in cells from its base address.
fn scalar_load_part(inst: InstRef<'_>) -> Option<u32> {
    let is_wide = matches!(inst.opcode(), op::S_LOAD_DWORDX4_IMM | op::S_LOAD_DWORDX8_IMM | op::S_LOAD_DWORDX16_IMM);
    let offset = inst.operands().get(inst.opcode().operand_index(Name::Offset).filter(|_| is_wide)?)?.as_imm()?;
    let unit = if inst.function.subtarget.generation() < Generation::VolcanicIslands { 4 } else { 1 };
    let bytes = u32::try_from(offset).ok()?.checked_mul(unit)?;
    (bytes % 4 == 0).then_some(bytes / 2)
}

/// One opcode for the two forms of a matrix instruction, between which the allocator chooses.
fn canonical(opcode: Opcode) -> Opcode {
    let accumulator_form = || Opcode::from_name(&opcode.name().replace("_vgprcd", ""));
    opcode.desc().is_mai().then(accumulator_form).flatten().unwrap_or(opcode)
}

impl<'f> Shapes<'f> {
    /// The instruction's shape and, if it is a formula, the number of its result's first cell.
    pub fn of(&mut self, inst: InstRef<'f>, is_formula: bool, cells: &Cells<'_>, ranks: &[Option<u32>]) -> (u32, u32) {
        let part = if is_formula { scalar_load_part(inst) } else { None };
        self.tokens.clear();
        self.tokens.push(Token::Opcode(part.map_or_else(|| canonical(inst.opcode()), |_| op::S_LOAD_DWORDX16_IMM)));
        for (index, operand) in inst.operands()[..num_stable_operands(inst)].iter().enumerate() {
            if part.is_none() || (index != 0 && inst.opcode().operand_name(index) != Some(Name::Offset)) {
                self.tokens.push(token(inst.function, *operand, cells, ranks));
            }
        }
        let next = self.numbers.len() as u32;
        let shape = self.numbers.get(&self.tokens[..]).copied().unwrap_or_else(|| {
            self.numbers.insert(self.tokens[..].into(), next);
            next
        });
        (shape, part.unwrap_or(0))
    }
}

fn token<'f>(f: &'f Function, operand: Operand, cells: &Cells<'_>, ranks: &[Option<u32>]) -> Token<'f> {
    match operand {
        Operand::Reg(reg) => {
            Token::Register { is_def: reg.is_def(), cells: cells.operand(reg).map_or(0, |span| span.len) }
        }
        Operand::Block(block) => Token::Block(f.position(block)),
        Operand::Frame(index) if index.is_fixed() => Token::Fixed(f.frame[index].offset, f.frame[index].size),
        Operand::Frame(index) => Token::Object(ranks[index.0 as usize]),
        Operand::Global { global, offset, flags } if !f.module.global(global).name.is_empty() => {
            Token::Symbol(&f.module.global(global).name, offset, flags)
        }
        Operand::External { name, offset, flags } => Token::Symbol(f.pools.text(name), offset, flags),
        Operand::Symbol { name, flags } => Token::Symbol(f.pools.text(name), 0, flags),
        Operand::Mask(mask @ mird_mir::RegMask::Custom(_)) => Token::Mask(f.pools.mask_words(mask)),
        Operand::Metadata(_) | Operand::Expression(_) | Operand::Location(_) => Token::Metadata,
        _ => Token::Plain(operand),
    }
}
