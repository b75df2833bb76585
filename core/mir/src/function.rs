//! The machine function.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use bitflags::bitflags;
use cranelift_entity::PrimaryMap;
use mird_ir::{CallingConv, GlobalId};
use mird_target::{PhysReg, Subtarget, UnitSet};
use rustc_hash::FxHashMap;

use crate::inst::{InstData, InstNode};
use crate::uses::UseLists;
use crate::{
    Align, Block, BlockData, CallSite, EntryValue, Frame, FunctionInfo, Inst, InstExtras, MemOperand, Operand, Pools,
    Substitution, TextId, VReg, VRegData,
};

bitflags! {
    /// The boolean keys at the top of a function's document.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    #[allow(missing_docs)]
    pub struct Properties: u32 {
        const EXPOSES_RETURNS_TWICE = 1;
        const LEGALIZED = 1 << 1;
        const REG_BANK_SELECTED = 1 << 2;
        const SELECTED = 1 << 3;
        const FAILED_ISEL = 1 << 4;
        const TRACKS_LIVENESS = 1 << 5;
        const HAS_WIN_CFI = 1 << 6;
        const NO_PHIS = 1 << 7;
        const IS_SSA = 1 << 8;
        const NO_VREGS = 1 << 9;
        const HAS_FAKE_USES = 1 << 10;
        const CALLS_EH_RETURN = 1 << 11;
        const CALLS_UNWIND_INIT = 1 << 12;
        const HAS_EH_CONT_TARGET = 1 << 13;
        const HAS_EH_SCOPES = 1 << 14;
        const HAS_EH_FUNCLETS = 1 << 15;
        const IS_OUTLINED = 1 << 16;
        const DEBUG_INSTR_REF = 1 << 17;
        const FAILS_VERIFICATION = 1 << 18;
        const TRACKS_DEBUG_USER_VALUES = 1 << 19;
        /// Tied operands name the same register. MIR text does not record this.
        const TIED_OPERANDS_REWRITTEN = 1 << 20;
    }
}

impl Properties {
    /// Each printed property with its key, in printed order.
    pub const KEYS: [(Properties, &str); 20] = [
        (Properties::EXPOSES_RETURNS_TWICE, "exposesReturnsTwice"),
        (Properties::LEGALIZED, "legalized"),
        (Properties::REG_BANK_SELECTED, "regBankSelected"),
        (Properties::SELECTED, "selected"),
        (Properties::FAILED_ISEL, "failedISel"),
        (Properties::TRACKS_LIVENESS, "tracksRegLiveness"),
        (Properties::HAS_WIN_CFI, "hasWinCFI"),
        (Properties::NO_PHIS, "noPhis"),
        (Properties::IS_SSA, "isSSA"),
        (Properties::NO_VREGS, "noVRegs"),
        (Properties::HAS_FAKE_USES, "hasFakeUses"),
        (Properties::CALLS_EH_RETURN, "callsEHReturn"),
        (Properties::CALLS_UNWIND_INIT, "callsUnwindInit"),
        (Properties::HAS_EH_CONT_TARGET, "hasEHContTarget"),
        (Properties::HAS_EH_SCOPES, "hasEHScopes"),
        (Properties::HAS_EH_FUNCLETS, "hasEHFunclets"),
        (Properties::IS_OUTLINED, "isOutlined"),
        (Properties::DEBUG_INSTR_REF, "debugInstrRef"),
        (Properties::FAILS_VERIFICATION, "failsVerification"),
        (Properties::TRACKS_DEBUG_USER_VALUES, "tracksDebugUserValues"),
    ];
}

/// A register that holds a value on entry to the function, and the virtual register that copies it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct FunctionLiveIn {
    pub reg: PhysReg,
    pub vreg: Option<VReg>,
}

/// An entry of the constant pool.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Constant {
    /// The typed IR constant, as it is printed.
    pub value: TextId,
    /// Its alignment.
    pub align: Align,
}

/// The function's `jumpTable`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct JumpTables {
    /// How entries are encoded, as it is printed.
    pub kind: TextId,
    /// The targets of each table.
    pub tables: Vec<Vec<Block>>,
}

/// A machine function.
///
/// Blocks and virtual registers are reached by indexing, instructions by [`Function::inst`].
/// Instructions change only through methods, which keep the use lists in the order that llc has them.
#[derive(Clone)]
pub struct Function {
    /// Its name, without quotes.
    pub name: Arc<str>,
    /// The IR module that it belongs to.
    pub module: Arc<mird_ir::Module>,
    /// Its IR function in that module.
    pub global: GlobalId,
    /// The calling convention of that IR function.
    pub calling_conv: CallingConv,
    /// The hardware that it is compiled for.
    pub subtarget: Arc<Subtarget>,
    /// The alignment of its code.
    pub align: Align,
    /// Which stage it has reached, among other things.
    pub properties: Properties,
    /// Its `liveins`.
    pub live_ins: Vec<FunctionLiveIn>,
    /// `calleeSavedRegisters`, if they are not those of the calling convention.
    pub callee_saved: Option<Vec<PhysReg>>,
    /// The units that no allocator may hand out, as `mird_isa` last computed them.
    pub reserved: UnitSet,
    /// Its stack frame.
    pub frame: Frame,
    /// Its `machineFunctionInfo`.
    pub info: FunctionInfo,
    /// What its operands refer to.
    pub pools: Pools,
    /// Its constant pool.
    pub constants: Vec<Constant>,
    /// Its jump tables.
    pub jump_tables: Option<JumpTables>,
    /// Its `entry_values`.
    pub entry_values: Vec<EntryValue>,
    /// Its `callSites`.
    pub call_sites: Vec<CallSite>,
    /// Its `debugValueSubstitutions`.
    pub substitutions: Vec<Substitution>,
    /// For each input instruction, the byte offset of its text from the start of the function's document.
    pub source_offsets: Arc<[u32]>,

    amended_ir: Option<Arc<mird_ir::Function>>,
    pub(crate) insts: PrimaryMap<Inst, InstData>,
    pub(crate) nodes: Vec<InstNode>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) memory: Vec<MemOperand>,
    pub(crate) extras: FxHashMap<Inst, InstExtras>,
    pub(crate) blocks: PrimaryMap<Block, BlockData>,
    pub(crate) order: Vec<Block>,
    pub(crate) next_block_number: u32,
    pub(crate) vregs: PrimaryMap<VReg, VRegData>,
    pub(crate) uses: UseLists,
    pub(crate) edits: u64,
    pub(crate) physical_edits: u32,
}

impl Function {
    /// A function with no blocks, for the IR function `global`.
    pub fn new(name: Arc<str>, module: Arc<mird_ir::Module>, global: GlobalId, subtarget: Arc<Subtarget>) -> Function {
        Function {
            name,
            calling_conv: module.function(global).map_or(CallingConv::C, |function| function.calling_conv),
            module,
            global,
            subtarget,
            align: Align::default(),
            properties: Properties::empty(),
            live_ins: Vec::new(),
            callee_saved: None,
            reserved: UnitSet::default(),
            frame: Frame::default(),
            info: FunctionInfo::default(),
            pools: Pools::default(),
            constants: Vec::new(),
            jump_tables: None,
            entry_values: Vec::new(),
            call_sites: Vec::new(),
            substitutions: Vec::new(),
            source_offsets: Arc::default(),
            amended_ir: None,
            insts: PrimaryMap::new(),
            nodes: Vec::new(),
            operands: Vec::new(),
            memory: Vec::new(),
            extras: FxHashMap::default(),
            blocks: PrimaryMap::new(),
            order: Vec::new(),
            next_block_number: 0,
            vregs: PrimaryMap::new(),
            uses: UseLists::default(),
            edits: 0,
            physical_edits: 0,
        }
    }

    /// The IR function: its attributes, parameters and linkage.
    pub fn ir(&self) -> &mird_ir::Function {
        let original = || self.module.function(self.global);
        self.amended_ir.as_deref().or_else(original).expect("a machine function is made for an IR function")
    }

    /// Goes on as if the IR function had this attribute. The reserved registers must be computed again.
    pub fn set_attribute(&mut self, key: &str, value: &str) {
        self.amended_ir = Some(Arc::new(self.ir().with_attribute(key, value)));
        let FunctionInfo { flat_work_group_sizes, waves_per_eu, min_num_agprs, .. } = FunctionInfo::initial(self);
        let info = std::mem::take(&mut self.info);
        self.info = FunctionInfo { flat_work_group_sizes, waves_per_eu, min_num_agprs, ..info };
    }

    /// Whether the function has all the given properties.
    #[inline]
    pub fn has(&self, properties: Properties) -> bool {
        self.properties.contains(properties)
    }

    /// Whether any part of `reg` is kept from the allocators.
    #[inline]
    pub fn is_reserved(&self, reg: PhysReg) -> bool {
        self.reserved.overlaps(reg)
    }

    /// Whether an allocator may hand out `reg`.
    pub fn is_allocatable(&self, reg: PhysReg) -> bool {
        reg.in_allocatable_class() && !self.is_reserved(reg)
    }

    /// Where the input instruction that `inst` stands for starts, in bytes from the start of the document.
    pub fn source_offset(&self, inst: Inst) -> Option<usize> {
        self.source_offsets.get(self.inst(inst).origin()?.0 as usize).map(|offset| *offset as usize)
    }

    /// A count that grows with every change to an instruction or to their order.
    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// A count that changes whenever an existing instruction gains a physical register operand.
    pub fn physical_edits(&self) -> u32 {
        self.physical_edits
    }

    /// Makes room for this many more instructions and operands.
    pub fn reserve(&mut self, insts: usize, operands: usize) {
        self.insts.reserve(insts);
        self.nodes.reserve(insts);
        self.memory.reserve(insts / 2);
        self.operands.reserve(operands);
        self.uses.reserve(operands);
    }
}

macro_rules! indexed_by {
    ($id:ty, $data:ty, $field:ident) => {
        impl Index<$id> for Function {
            type Output = $data;

            #[inline]
            fn index(&self, id: $id) -> &$data {
                &self.$field[id]
            }
        }

        impl IndexMut<$id> for Function {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $data {
                &mut self.$field[id]
            }
        }
    };
}

indexed_by!(Block, BlockData, blocks);
indexed_by!(VReg, VRegData, vregs);
