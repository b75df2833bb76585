//! Places in the user's program, and the values that they compute.

data! {
    /// A line of the program that the MIR was compiled from.
    #[derive(Eq, Hash, PartialOrd, Ord)]
    pub struct SourceLine {
        /// The file, as the debug information names it.
        pub file: String,
        /// The line, from 1.
        pub line: u32,
    }

    /// One of the three register files.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum RegisterFile {
        /// Scalar registers.
        Sgpr,
        /// Vector registers.
        #[default]
        Vgpr,
        /// Accumulation registers.
        Agpr,
    }

    /// A number of registers in each file.
    #[derive(Copy, Eq, Hash)]
    pub struct RegisterCounts {
        /// Scalar registers.
        pub sgprs: u32,
        /// Vector registers.
        pub vgprs: u32,
        /// Accumulation registers.
        pub agprs: u32,
    }

    /// What identifies a value to the person who wrote the program.
    pub struct ValueInfo {
        /// Its virtual register, such as `%5`.
        pub vreg: String,
        /// The register of the input that it came from, if that has another name.
        pub origin: Option<String>,
        /// Its register class.
        pub class: String,
        /// The file of that class.
        pub file: RegisterFile,
        /// Its width in 32-bit registers.
        pub registers: u32,
        /// The source variable that it holds, if debug information says.
        pub variable: Option<String>,
        /// The source line that computes it, if debug information says.
        pub source: Option<SourceLine>,
    }
}

impl RegisterFile {
    /// The three files.
    pub const ALL: [RegisterFile; 3] = [RegisterFile::Sgpr, RegisterFile::Vgpr, RegisterFile::Agpr];

    /// `SGPR`, `VGPR` or `AGPR`.
    pub fn name(self) -> &'static str {
        ["SGPR", "VGPR", "AGPR"][self as usize]
    }
}

impl RegisterCounts {
    /// The count for one file.
    pub fn of(self, file: RegisterFile) -> u32 {
        [self.sgprs, self.vgprs, self.agprs][file as usize]
    }

    /// The larger count in each file.
    pub fn max(self, other: RegisterCounts) -> RegisterCounts {
        RegisterCounts {
            sgprs: self.sgprs.max(other.sgprs),
            vgprs: self.vgprs.max(other.vgprs),
            agprs: self.agprs.max(other.agprs),
        }
    }
}

impl std::fmt::Display for SourceLine {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}
