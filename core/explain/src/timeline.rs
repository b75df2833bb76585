//! Measures a function after each pass.

use mird_analysis::{Analyses, Context};
use mird_mir::Function;
use mird_pipeline::{Failure, Plan};
use mird_report::Stage;

use crate::pressure::Curve;

/// The size, pressure and spill code of `f` as it is, and after each step of a plan.
pub fn timeline(mut f: Function, plan: &Plan, cx: &mut Context) -> Result<Vec<Stage>, Failure> {
    let mut stages = vec![measure(&f, plan, 0)];
    let mut edits = f.edits();
    let records = plan.run(&mut f, cx, |index, f, _| {
        let is_same = std::mem::replace(&mut edits, f.edits()) == f.edits();
        let unchanged = || Stage { after: plan.point_name(index + 1), ..stages[index].clone() };
        stages.push(if is_same { unchanged() } else { measure(f, plan, index + 1) });
    })?;
    stages.iter_mut().skip(1).zip(records).for_each(|(stage, record)| stage.changed = record.changed);
    Ok(stages)
}

fn measure(f: &Function, plan: &Plan, steps: usize) -> Stage {
    // Computing liveness clears kill flags, which the passes that follow must still see.
    let curve = Curve::of(&mut f.clone(), steps > plan.steps_before_allocation(), &mut Analyses::default());
    let spill_code = crate::spill_code::find(f, &Default::default());
    let stores = spill_code.iter().filter(|code| code.is_store).count() as u32;
    Stage {
        after: plan.point_name(steps),
        changed: false,
        instructions: curve.0.len() as u32,
        pressure: curve.peak(),
        stores,
        reloads: spill_code.len() as u32 - stores,
    }
}
