//! The spelling of `S_DELAY_ALU`'s immediate: `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`.

use std::fmt;

/// What one instruction waits for (bits 0 to 3), how far on a second one is (4 to 6), and what that waits for (7 to 10).
pub(crate) struct AluDelay(pub i64);

fn dependency(code: i64) -> String {
    match code {
        0 => "NONE".into(),
        1..5 => format!("VALU_DEP_{code}"),
        5..8 => format!("TRANS32_DEP_{}", code - 4),
        _ => format!("SALU_CYCLE_{}", code - 8),
    }
}

fn distance(code: i64) -> String {
    match code {
        0 => "SAME".into(),
        1 => "NEXT".into(),
        _ => format!("SKIP_{}", code - 1),
    }
}

impl AluDelay {
    pub fn parse(text: &str) -> Option<AluDelay> {
        let code = |name: &str, spell: fn(i64) -> String, limit| (0..limit).find(|code| spell(*code) == name);
        let text = text.strip_prefix(".id0_")?;
        let (first, rest) = text.split_once("_skip_").unwrap_or((text, "SAME_id1_NONE"));
        let (skip, second) = rest.split_once("_id1_")?;
        Some(AluDelay(
            code(first, dependency, 16)? | code(skip, distance, 8)? << 4 | code(second, dependency, 16)? << 7,
        ))
    }
}

impl fmt::Display for AluDelay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, ".id0_{}", dependency(self.0 & 15))?;
        match (self.0 >> 4 & 7, self.0 >> 7 & 15) {
            (0, 0) => Ok(()),
            (skip, second) => write!(out, "_skip_{}_id1_{}", distance(skip), dependency(second)),
        }
    }
}
