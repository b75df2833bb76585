//! Makes random functions in the form that allocation starts from.

use std::fmt::Write as _;

use fastrand::Rng;

/// A function's text, and the processor that it is for.
pub struct Program {
    pub cpu: &'static str,
    pub text: String,
}

/// A virtual register that has a value throughout the function.
#[derive(Clone, Copy)]
struct Variable {
    number: u32,
    dwords: u32,
}

struct Generator {
    random: Rng,
    body: String,
    wave: u32,
    vectors: Vec<Variable>,
    scalars: Vec<Variable>,
    registers: u32,
    blocks: u32,
    has_calls: bool,
}

macro_rules! emit {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        writeln!($generator.body, "    {line}").unwrap()
    }};
}

pub fn program(seed: u64) -> Program {
    let mut random = Rng::with_seed(seed);
    let (cpu, wave) = random.choice([("gfx900", 64), ("gfx1030", 32), ("gfx1100", 32)]).unwrap();
    let (is_kernel, vgprs, sgprs) = (random.u8(..3) == 0, random.u32(20..30), random.u32(48..56));
    let mut g = Generator {
        random,
        body: String::new(),
        wave,
        vectors: vec![],
        scalars: vec![],
        registers: 0,
        blocks: 1,
        has_calls: false,
    };
    g.prologue();
    g.statements(3);
    for variable in [g.vectors.clone(), g.scalars.clone()].concat() {
        emit!(g, "S_NOP 0, implicit %{}", variable.number);
    }
    emit!(g, "{}", if is_kernel { "S_ENDPGM 0" } else { "SI_RETURN" });
    let convention = if is_kernel { "amdgpu_cs " } else { "" };
    let Generator { body, has_calls, .. } = g;
    let text = format!(
        r#"--- |
  declare void @callee()
  define {convention}void @f() "amdgpu-num-vgpr"="{vgprs}" "amdgpu-num-sgpr"="{sgprs}" {{ ret void }}
...
---
name: f
tracksRegLiveness: true
isSSA: false
noPhis: true
frameInfo: {{ hasCalls: {has_calls}, adjustsStack: {has_calls} }}
machineFunctionInfo:
  isEntryFunction: {is_kernel}
  scratchRSrcReg: '{resource}'
  stackPtrOffsetReg: '$sgpr32'
  frameOffsetReg: '$sgpr33'
  sgprForEXECCopy: '{keeper}'
body: |
  bb.0:
    liveins: $vgpr0, $sgpr4
{body}...
"#,
        resource = if is_kernel { "$sgpr96_sgpr97_sgpr98_sgpr99" } else { "$sgpr0_sgpr1_sgpr2_sgpr3" },
        keeper = if wave == 64 { "$sgpr100_sgpr101" } else { "$sgpr105" },
    );
    Program { cpu, text }
}

impl Generator {
    fn register(&mut self) -> u32 {
        self.registers += 1;
        self.registers - 1
    }

    fn block(&mut self) -> u32 {
        self.blocks += 1;
        self.blocks - 1
    }

    fn start(&mut self, block: u32) {
        writeln!(self.body, "  bb.{block}:").unwrap();
    }

    fn exec(&self) -> &'static str {
        if self.wave == 64 { "$exec" } else { "$exec_lo" }
    }

    /// A new lane mask: its name, and its name with its class.
    fn mask(&mut self) -> (String, String) {
        let name = format!("%{}", self.register());
        let class = if self.wave == 64 { "sreg_64_xexec" } else { "sreg_32_xm0_xexec" };
        (name.clone(), format!("{name}:{class}"))
    }

    fn dword(&mut self, is_vector: bool) -> String {
        let variable = *self.random.choice(if is_vector { &self.vectors } else { &self.scalars }).unwrap();
        match variable.dwords {
            1 => format!("%{}", variable.number),
            dwords => format!("%{}.sub{}", variable.number, self.random.u32(..dwords)),
        }
    }

    /// A dword to overwrite. It is part of a tuple, since a live range must not fall apart.
    fn target(&mut self, is_vector: bool) -> String {
        std::iter::repeat_with(|| self.dword(is_vector)).find(|name| name.contains(".sub")).unwrap()
    }

    fn prologue(&mut self) {
        let (vector, scalar) = (self.register(), self.register());
        emit!(self, "%{vector}:vgpr_32 = COPY $vgpr0");
        emit!(self, "%{scalar}:sgpr_32 = COPY $sgpr4");
        for (index, is_vector) in (0..self.random.u32(16..36)).map(|index| (index, index % 2 == 0)) {
            let (number, dwords) =
                (self.register(), self.random.choice([1, 1, 2, 4, if is_vector { 3 } else { 8 }]).unwrap());
            let dwords = if index < 2 { 2 } else { dwords };
            let class = match (is_vector, dwords) {
                (true, 1) => "vgpr_32".into(),
                (true, _) => format!("vreg_{}", 32 * dwords),
                (false, _) => format!("sgpr_{}", 32 * dwords),
            };
            for part in 0..dwords {
                let undef = if part == 0 && dwords > 1 { "undef " } else { "" };
                let to = if dwords == 1 {
                    format!("%{number}:{class}")
                } else {
                    format!("{undef}%{number}.sub{part}:{class}")
                };
                let constant = self.random.u16(100..);
                match (is_vector, self.random.u8(..3) == 0) {
                    (true, true) => emit!(self, "{to} = V_MOV_B32_e32 {constant}, implicit $exec"),
                    (true, false) => emit!(self, "{to} = V_XOR_B32_e32 {constant}, %{vector}, implicit $exec"),
                    (false, true) => emit!(self, "{to} = S_MOV_B32 {constant}"),
                    (false, false) => emit!(self, "{to} = S_XOR_B32 %{scalar}, {constant}, implicit-def dead $scc"),
                }
            }
            if is_vector { &mut self.vectors } else { &mut self.scalars }.push(Variable { number, dwords });
        }
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(3..8) {
            match self.random.u32(..if depth == 0 { 14 } else { 20 }) {
                0..12 => self.operation(),
                12 => self.call(),
                13 => self.whole_wave_region(),
                14..18 => self.branch(depth - 1),
                _ => self.divergent_loop(depth - 1),
            }
        }
    }

    fn operation(&mut self) {
        let [v, s] = [true, false].map(|is_vector| self.target(is_vector));
        let [w, x, t, u] = [true, true, false, false].map(|is_vector| self.dword(is_vector));
        match self.random.u8(..8) {
            0 | 1 => emit!(self, "{v} = V_ADD_U32_e32 {w}, {x}, implicit $exec"),
            2 => emit!(self, "{v} = V_XOR_B32_e32 {s}, {x}, implicit $exec"),
            3 => emit!(self, "{s} = S_ADD_U32 {t}, {u}, implicit-def dead $scc"),
            4 => emit!(self, "{v} = COPY {}", if self.random.bool() { w } else { s }),
            5 => emit!(self, "{s} = COPY {t}"),
            _ => {
                let [vector, scalar] =
                    [&self.vectors, &self.scalars].map(|all| self.random.choice(all).unwrap().number);
                emit!(self, "S_NOP 0, implicit %{vector}, implicit %{scalar}");
            }
        }
    }

    fn call(&mut self) {
        self.has_calls = true;
        let (target, argument, result) = (self.register(), self.dword(true), self.target(true));
        let adjust = "0, 0, implicit-def dead $scc, implicit-def $sgpr32, implicit $sgpr32";
        emit!(self, "ADJCALLSTACKUP {adjust}");
        emit!(self, "%{target}:sreg_64 = S_GETPC_B64");
        emit!(self, "$vgpr0 = COPY {argument}");
        emit!(
            self,
            "dead $sgpr30_sgpr31 = SI_CALL %{target}, @callee, csr_amdgpu, implicit $vgpr0, implicit-def $vgpr0"
        );
        emit!(self, "ADJCALLSTACKDOWN {adjust}");
        emit!(self, "{result} = COPY $vgpr0");
    }

    fn whole_wave_region(&mut self) {
        let ((saved, new_saved), exec) = (self.mask(), self.exec());
        let [input, first, second, output] = [(); 4].map(|()| self.register());
        let (from, to) = (self.dword(true), self.target(true));
        emit!(self, "%{input}:vgpr_32 = COPY {from}");
        emit!(self, "{new_saved} = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc, implicit $exec");
        emit!(self, "%{first}:vgpr_32 = V_SET_INACTIVE_B32 0, %{input}, 0, 0, {saved}, implicit $exec");
        emit!(self, "%{second}:vgpr_32 = V_ADD_U32_e32 %{first}, %{first}, implicit $exec");
        emit!(self, "{exec} = EXIT_STRICT_WWM {saved}");
        emit!(self, "early-clobber %{output}:vgpr_32 = V_MOV_B32_e32 %{second}, implicit $exec");
        emit!(self, "{to} = COPY %{output}");
    }

    fn condition(&mut self) -> String {
        let ((name, new), a, b) = (self.mask(), self.dword(true), self.dword(true));
        emit!(self, "{new} = V_CMP_LT_U32_e64 {a}, {b}, implicit $exec");
        name
    }

    /// A divergent `if`, with or without an `else`.
    fn branch(&mut self, depth: u32) {
        let (condition, exec, wave) = (self.condition(), self.exec(), self.wave);
        let [(old, new_old), (taken, new_taken), (mut rest, new_rest)] = [(); 3].map(|()| self.mask());
        emit!(self, "{new_old} = COPY {exec}, implicit-def {exec}");
        emit!(self, "{new_taken} = S_AND_B{wave} {old}, {condition}, implicit-def dead $scc");
        emit!(self, "{new_rest} = S_XOR_B{wave} {taken}, {old}, implicit-def dead $scc");
        emit!(self, "{exec} = S_MOV_B{wave}_term {taken}");
        self.skippable(depth);
        if self.random.bool() {
            let (done, new_done) = self.mask();
            emit!(
                self,
                "{new_done} = S_OR_SAVEEXEC_B{wave} {rest}, implicit-def $exec, implicit-def $scc, implicit $exec"
            );
            emit!(self, "{exec} = S_XOR_B{wave}_term {exec}, {done}, implicit-def $scc");
            self.skippable(depth);
            rest = done;
        }
        emit!(self, "{exec} = S_OR_B{wave} {exec}, {rest}, implicit-def $scc");
    }

    /// Code that the wave jumps over if no lane is active. It ends at the top of the join block.
    fn skippable(&mut self, depth: u32) {
        let (inside, join) = (self.block(), self.block());
        emit!(self, "S_CBRANCH_EXECZ %bb.{join}, implicit $exec");
        emit!(self, "S_BRANCH %bb.{inside}");
        self.start(inside);
        self.statements(depth);
        self.start(join);
    }

    fn divergent_loop(&mut self, depth: u32) {
        let ((left, new_left), header, exit, exec, wave) =
            (self.mask(), self.block(), self.block(), self.exec(), self.wave);
        emit!(self, "{new_left} = S_MOV_B{wave} 0");
        self.start(header);
        self.statements(depth);
        let condition = self.condition();
        emit!(self, "{left} = S_OR_B{wave} {condition}, {left}, implicit-def $scc");
        emit!(self, "{exec} = S_ANDN2_B{wave}_term {exec}, {left}, implicit-def $scc");
        emit!(self, "S_CBRANCH_EXECNZ %bb.{header}, implicit $exec");
        emit!(self, "S_BRANCH %bb.{exit}");
        self.start(exit);
        emit!(self, "{exec} = S_OR_B{wave} {exec}, {left}, implicit-def $scc");
    }
}
