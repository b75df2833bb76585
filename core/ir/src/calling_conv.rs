//! Calling conventions, and the families that AMDGPU sorts them into.

/// A calling convention.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub enum CallingConv {
    /// `ccc`, the default.
    #[default]
    C,
    /// `fastcc`
    Fast,
    /// `coldcc`
    Cold,
    /// A compute kernel.
    AmdgpuKernel,
    /// A compute kernel, by its OpenCL name.
    SpirKernel,
    /// A vertex shader.
    AmdgpuVs,
    /// A geometry shader.
    AmdgpuGs,
    /// A pixel shader.
    AmdgpuPs,
    /// A compute shader.
    AmdgpuCs,
    /// A hull shader.
    AmdgpuHs,
    /// The stage before a geometry shader.
    AmdgpuEs,
    /// The stage before a hull shader.
    AmdgpuLs,
    /// A function that shaders call.
    AmdgpuGfx,
    /// A function that shaders call, which runs with every lane on.
    AmdgpuGfxWholeWave,
    /// A compute shader that another jumps to.
    AmdgpuCsChain,
    /// The same, preserving the VGPRs that do not hold arguments.
    AmdgpuCsChainPreserve,
    /// Any other, by LLVM's number.
    Other(u32),
}

const CONVENTIONS: [(&str, u32, CallingConv); 25] = [
    ("ccc", 0, CallingConv::C),
    ("fastcc", 8, CallingConv::Fast),
    ("coldcc", 9, CallingConv::Cold),
    ("ghccc", 10, CallingConv::Other(10)),
    ("anyregcc", 13, CallingConv::Other(13)),
    ("preserve_mostcc", 14, CallingConv::Other(14)),
    ("preserve_allcc", 15, CallingConv::Other(15)),
    ("swiftcc", 16, CallingConv::Other(16)),
    ("tailcc", 18, CallingConv::Other(18)),
    ("swifttailcc", 20, CallingConv::Other(20)),
    ("preserve_nonecc", 21, CallingConv::Other(21)),
    ("spir_func", 75, CallingConv::Other(75)),
    ("spir_kernel", 76, CallingConv::SpirKernel),
    ("amdgpu_vs", 87, CallingConv::AmdgpuVs),
    ("amdgpu_gs", 88, CallingConv::AmdgpuGs),
    ("amdgpu_ps", 89, CallingConv::AmdgpuPs),
    ("amdgpu_cs", 90, CallingConv::AmdgpuCs),
    ("amdgpu_kernel", 91, CallingConv::AmdgpuKernel),
    ("amdgpu_hs", 93, CallingConv::AmdgpuHs),
    ("amdgpu_ls", 95, CallingConv::AmdgpuLs),
    ("amdgpu_es", 96, CallingConv::AmdgpuEs),
    ("amdgpu_gfx", 100, CallingConv::AmdgpuGfx),
    ("amdgpu_cs_chain", 104, CallingConv::AmdgpuCsChain),
    ("amdgpu_cs_chain_preserve", 105, CallingConv::AmdgpuCsChainPreserve),
    ("amdgpu_gfx_whole_wave", 124, CallingConv::AmdgpuGfxWholeWave),
];

impl CallingConv {
    /// The convention that a keyword names.
    pub fn from_name(name: &str) -> Option<Self> {
        CONVENTIONS.iter().find(|entry| entry.0 == name).map(|entry| entry.2)
    }

    /// The convention written `cc number`.
    pub fn from_number(number: u32) -> Self {
        CONVENTIONS.iter().find(|entry| entry.1 == number).map_or(Self::Other(number), |entry| entry.2)
    }

    /// Its keyword, if it has one.
    pub fn name(self) -> Option<&'static str> {
        CONVENTIONS.iter().find(|entry| entry.2 == self).map(|entry| entry.0)
    }

    /// Whether the hardware starts the function: a kernel, or a shader that is not a chain.
    pub fn is_entry(self) -> bool {
        self.is_kernel() || (self.is_shader() && !self.is_chain())
    }

    /// Whether it is a compute kernel.
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::AmdgpuKernel | Self::SpirKernel)
    }

    /// Whether it is a shader stage, chains included.
    pub fn is_shader(self) -> bool {
        use CallingConv::*;
        self.is_chain() || matches!(self, AmdgpuVs | AmdgpuGs | AmdgpuPs | AmdgpuCs | AmdgpuHs | AmdgpuEs | AmdgpuLs)
    }

    /// Whether it is a shader or a function that shaders call.
    pub fn is_graphics(self) -> bool {
        self.is_shader() || matches!(self, Self::AmdgpuGfx | Self::AmdgpuGfxWholeWave)
    }

    /// Whether it is outside the graphics pipeline, which a compute shader is too.
    pub fn is_compute(self) -> bool {
        !self.is_graphics() || self == Self::AmdgpuCs
    }

    /// Whether it is entered by `llvm.amdgcn.cs.chain`.
    pub fn is_chain(self) -> bool {
        matches!(self, Self::AmdgpuCsChain | Self::AmdgpuCsChainPreserve)
    }

    /// Whether code outside the module may enter it, so that it may own LDS.
    pub fn is_module_entry(self) -> bool {
        self.is_entry() || self.is_chain() || self == Self::AmdgpuGfx
    }
}
