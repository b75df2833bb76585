//! Numbers the storage of one function in cells of 16 bits.
//!
//! In order: register units, cells for undefined operands, virtual registers and spill slots; then, in a function with
//! whole-wave regions, a *shadow* of all those, which stands for the lanes that only such a region enables; then the
//! VGPR lanes that hold SGPRs.

use std::ops::Range;

use mird_mir::{FrameIndex, Function, ObjectKind, RegOperand, StackId, VReg, print};
use mird_target::{NUM_UNITS, PhysReg, RegFile, unit_root};
use rustc_hash::FxHashMap;

pub type Cell = u32;

/// The cells of the widest register.
const WIDEST: u32 = 64;
const UNITS: Cell = NUM_UNITS as Cell;

/// Consecutive cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Span {
    pub first: Cell,
    pub len: u32,
}

impl Span {
    /// Cells that nothing writes, and whose value does not matter.
    pub const UNDEFINED: Span = Span { first: UNITS, len: WIDEST };

    pub fn of(reg: PhysReg) -> Span {
        let units = reg.units();
        Span { first: units.start as Cell, len: units.len() as u32 }
    }

    pub fn cells(self) -> Range<Cell> {
        self.first..self.first + self.len
    }

    pub fn indices(self) -> Range<usize> {
        self.first as usize..(self.first + self.len) as usize
    }

    pub fn take(self, len: u32) -> Span {
        Span { len: len.min(self.len), ..self }
    }

    pub fn skip(self, len: u32) -> Span {
        Span { first: self.first + len, len: self.len.saturating_sub(len) }
    }

    /// How far into the span `cell` is.
    pub fn position(self, cell: Cell) -> Option<u32> {
        self.cells().contains(&cell).then(|| cell - self.first)
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.first < other.first + other.len && other.first < self.first + self.len
    }
}

pub struct Cells<'f> {
    pub f: &'f Function,
    vregs: Vec<Span>,
    slots: Vec<Span>,
    /// For each cell before the shadows, whether each lane has its own.
    per_lane: Vec<bool>,
    has_shadows: bool,
    /// The cells of the lanes of one dword.
    lane_cells: u32,
    lanes: FxHashMap<Cell, Span>,
    lane_owners: Vec<Cell>,
}

impl<'f> Cells<'f> {
    pub fn new(f: &'f Function, has_shadows: bool) -> Cells<'f> {
        let mut per_lane = vec![false; (UNITS + WIDEST) as usize];
        for (first, last) in [(PhysReg::vgpr(0), PhysReg::vgpr(1023)), (PhysReg::agpr(0), PhysReg::agpr(255))] {
            per_lane[first.units().start..last.units().end].fill(true);
        }
        let mut add = |len: u32, is_vector: bool| {
            let first = per_lane.len() as Cell;
            per_lane.resize((first + len) as usize, is_vector);
            Span { first, len }
        };
        let classes = f.vregs().map(|reg| f.try_class(reg));
        let vregs =
            classes.map(|c| c.map_or(Span::default(), |c| add(c.size_in_bits() / 16, c.has_vector_regs()))).collect();
        let slots = f.frame.indices().map(|index| &f.frame[index]).map(|object| {
            let len = if object.kind == ObjectKind::SpillSlot { (object.size / 2).min(WIDEST.into()) } else { 0 };
            add(len as u32, object.stack != StackId::SgprSpill)
        });
        let slots = slots.collect();
        Cells {
            f,
            vregs,
            slots,
            per_lane,
            has_shadows,
            lane_cells: 0,
            lanes: FxHashMap::default(),
            lane_owners: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.first_lane() as usize + self.lane_owners.len() * self.lane_cells as usize
    }

    fn first_lane(&self) -> Cell {
        (self.per_lane.len() as Cell) << u32::from(self.has_shadows)
    }

    /// The cells that an operand names. `$noreg` has none, and a register of no known size gives `None`.
    #[inline]
    pub fn operand(&self, operand: RegOperand) -> Option<Span> {
        let whole = match (operand.virt(), operand.phys()) {
            (Some(reg), _) => Some(self.vregs[reg.0 as usize]).filter(|span| span.len > 0)?,
            (_, Some(reg)) => Span::of(reg),
            _ => return Some(Span::default()),
        };
        if operand.sub.is_none() {
            return Some(whole);
        }
        let (offset, len) = (operand.sub.offset() / 16, operand.sub.size() / 16);
        (len > 0 && offset + len <= whole.len).then(|| whole.skip(offset).take(len))
    }

    pub fn slot(&self, index: FrameIndex) -> Span {
        self.slots[(index.0 + self.f.frame.num_fixed() as i32) as usize]
    }

    /// Whether only active lanes see a write to the cell.
    pub fn is_per_lane(&self, cell: Cell) -> bool {
        self.per_lane.get(cell as usize).is_some_and(|is| *is)
    }

    /// Whether the whole wave shares the cell.
    pub fn is_scalar(&self, cell: Cell) -> bool {
        self.per_lane.get(cell as usize).is_some_and(|is| !is)
    }

    /// The shadow of vector cells, if the function has shadows.
    pub fn shadow(&self, span: Span) -> Option<Span> {
        (self.has_shadows && self.is_per_lane(span.first))
            .then(|| Span { first: span.first + self.per_lane.len() as Cell, ..span })
    }

    /// Gives each dword of `spans` cells for its first `lanes` lanes.
    pub fn add_lanes(&mut self, lanes: u32, spans: impl Iterator<Item = Span>) {
        self.lane_cells = 2 * lanes;
        for dword in spans.flat_map(|span| span.cells().step_by(2)) {
            let span = Span { first: self.count() as Cell, len: self.lane_cells };
            if *self.lanes.entry(dword).or_insert(span) == span {
                self.lane_owners.push(dword);
            }
        }
    }

    /// The lanes of the dword that starts at `cell`.
    pub fn lanes(&self, cell: Cell) -> Option<Span> {
        self.lanes.get(&cell).copied()
    }

    /// The cell whose shadow or lane `cell` is, or itself.
    fn owner(&self, cell: Cell) -> Cell {
        match cell.checked_sub(self.first_lane()) {
            Some(offset) => self.lane_owners[(offset / self.lane_cells) as usize] + offset % 2,
            None => cell.checked_sub(self.per_lane.len() as Cell).unwrap_or(cell),
        }
    }

    /// The register unit that a cell is in.
    #[inline]
    pub fn unit(&self, cell: Cell) -> Option<usize> {
        Some(self.owner(cell) as usize).filter(|unit| *unit < NUM_UNITS)
    }

    /// The dword that a cell is in, as MIR would spell it.
    pub fn name(&self, cell: Cell) -> String {
        let owner = self.owner(cell);
        let find =
            |spans: &[Span]| spans.iter().enumerate().find_map(|(n, span)| Some((n, *span, span.position(owner)?)));
        let name = if let Some(unit) = self.unit(cell) {
            let root = unit_root(unit);
            let dword = root.super_regs().find(|reg| reg.size_in_bits() == 32 && root.file() != RegFile::Ttmp);
            format!("${}", dword.unwrap_or(root).name())
        } else if let Some((reg, span, offset)) = find(&self.vregs) {
            let name = print::vreg(self.f, VReg(reg as u32));
            if span.len > 2 { format!("{name}.sub{}", offset / 2) } else { name }
        } else if let Some((slot, _, offset)) = find(&self.slots) {
            let index = FrameIndex(slot as i32 - self.f.frame.num_fixed() as i32);
            format!("{} + {}", print::frame_index(self.f, index), offset / 2 * 4)
        } else {
            "an undefined register".into()
        };
        match cell.checked_sub(self.first_lane()) {
            Some(offset) => format!("lane {} of {name}", offset % self.lane_cells / 2),
            None if owner != cell => format!("{name} (inactive lanes)"),
            None => name,
        }
    }
}
