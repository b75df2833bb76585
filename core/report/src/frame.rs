//! The stack frame, byte by byte.

data! {
    /// The frame of one function, for one lane.
    pub struct FrameLayout {
        /// Its size in bytes.
        pub size: u64,
        /// Its alignment in bytes.
        pub alignment: u64,
        /// Whether offsets are final. Before `prologepilog` they are not.
        pub is_laid_out: bool,
        /// The stack pointer, if the function has one.
        pub stack_pointer: Option<String>,
        /// The frame pointer, if the function has one.
        pub frame_pointer: Option<String>,
        /// The base pointer, if the function has one.
        pub base_pointer: Option<String>,
        /// The stack objects of the printed MIR, by offset.
        pub objects: Vec<FrameObject>,
        /// The bytes of the frame that no object holds.
        pub padding: Vec<Padding>,
        /// The VGPR lanes that hold SGPRs.
        pub lanes: Vec<Lane>,
    }

    /// Why a stack object exists.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum FrameObjectKind {
        /// A local variable or temporary.
        #[default]
        Local,
        /// An argument passed on the stack.
        Argument,
        /// The hidden slot through which a call returns a large result.
        ReturnSlot,
        /// Its size is known only at run time.
        VariableSized,
        /// It holds spilled values.
        Spill,
        /// It holds a register of the caller.
        CalleeSave,
        /// It holds the inactive lanes of a register of the caller.
        WholeWaveSave,
        /// It frees a register when frame lowering finds none.
        Emergency,
    }

    /// One stack object.
    pub struct FrameObject {
        /// `%stack.0` or `%fixed-stack.0`.
        pub id: String,
        /// Its offset in bytes.
        pub offset: i64,
        /// Its size in bytes.
        pub size: u64,
        /// Its alignment in bytes.
        pub alignment: u64,
        /// Why it exists.
        pub kind: FrameObjectKind,
        /// The variable or register that it belongs to.
        pub owner: Option<String>,
        /// The spilled values that share it.
        pub values: Vec<String>,
        /// How many instructions are known to access it.
        pub accesses: u32,
    }

    /// Bytes that no object holds.
    pub struct Padding {
        /// The first of them.
        pub offset: i64,
        /// How many.
        pub size: u64,
    }

    /// One lane of a VGPR that holds SGPRs.
    pub struct Lane {
        /// The VGPR.
        pub vgpr: String,
        /// The lane.
        pub lane: u32,
        /// The register of the caller that it holds, if any.
        pub owner: Option<String>,
        /// The spilled values that share it.
        pub values: Vec<String>,
        /// How many instructions access it.
        pub accesses: u32,
    }
}

impl FrameObjectKind {
    /// The kind in words.
    pub fn name(self) -> &'static str {
        let names = [
            "locals",
            "arguments",
            "return slots",
            "variable-sized",
            "spills",
            "callee saves",
            "whole-wave saves",
            "emergency slot",
        ];
        names[self as usize]
    }
}
