//! The inputs that a function gets beside its declared arguments.

use std::ops::{Index, IndexMut};

use mird_target::PhysReg;

macro_rules! inputs {
    ($($variant:ident $key:literal,)*) => {
        /// A value that the hardware or the caller supplies.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[allow(missing_docs)]
        pub enum Input { $($variant,)* }

        impl Input {
            /// Each input with its key in `argumentInfo`, in printed order.
            pub const KEYS: &[(Input, &str)] = &[$((Input::$variant, $key),)*];
        }
    };
}

inputs! {
    PrivateSegmentBuffer "privateSegmentBuffer",
    DispatchPtr "dispatchPtr",
    QueuePtr "queuePtr",
    KernargSegmentPtr "kernargSegmentPtr",
    DispatchId "dispatchID",
    FlatScratchInit "flatScratchInit",
    PrivateSegmentSize "privateSegmentSize",
    FirstKernargPreloadReg "firstKernArgPreloadReg",
    WorkGroupIdX "workGroupIDX",
    WorkGroupIdY "workGroupIDY",
    WorkGroupIdZ "workGroupIDZ",
    WorkGroupInfo "workGroupInfo",
    LdsKernelId "LDSKernelId",
    PrivateSegmentWaveByteOffset "privateSegmentWaveByteOffset",
    ImplicitArgPtr "implicitArgPtr",
    ImplicitBufferPtr "implicitBufferPtr",
    WorkItemIdX "workItemIDX",
    WorkItemIdY "workItemIDY",
    WorkItemIdZ "workItemIDZ",
}

/// Where an input arrives.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ArgumentLocation {
    /// In a register.
    Reg(PhysReg),
    /// At an offset on the stack.
    Stack(u32),
}

/// Where an input arrives, and in which bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Argument {
    /// The register or stack offset.
    pub location: ArgumentLocation,
    /// The bits that hold it, if it shares the location with others.
    pub mask: Option<u32>,
}

impl From<PhysReg> for Argument {
    fn from(reg: PhysReg) -> Argument {
        Argument { location: ArgumentLocation::Reg(reg), mask: None }
    }
}

/// `argumentInfo`, indexed by [`Input`].
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Arguments([Option<Argument>; Input::KEYS.len()]);

impl Arguments {
    /// The register that an input arrives in.
    pub fn reg(&self, input: Input) -> Option<PhysReg> {
        match self[input]?.location {
            ArgumentLocation::Reg(reg) => Some(reg),
            ArgumentLocation::Stack(_) => None,
        }
    }
}

impl Index<Input> for Arguments {
    type Output = Option<Argument>;

    fn index(&self, input: Input) -> &Option<Argument> {
        &self.0[input as usize]
    }
}

impl IndexMut<Input> for Arguments {
    fn index_mut(&mut self, input: Input) -> &mut Option<Argument> {
        &mut self.0[input as usize]
    }
}
