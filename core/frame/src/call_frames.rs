//! Removes the pseudos that bracket each call.

use mird_analysis::{PassError, PassResult};
use mird_mir::{Frame, Function, Inst};
use mird_target::{op, reg};

use crate::scratch;
use crate::site::Site;

/// Records the largest area for outgoing arguments. With a frame pointer, each call moves the stack pointer over
/// its own area. Without one, the area is part of the frame.
pub fn remove_pseudos(f: &mut Function, pseudos: &[Inst]) -> PassResult {
    let moves_pointer = mird_isa::has_frame_pointer(f);
    let mut largest = 0;
    for &pseudo in pseudos {
        let bytes = f.operands(pseudo).first().and_then(|size| u32::try_from(size.as_imm()?).ok());
        let bytes = bytes.ok_or_else(|| PassError::at(pseudo, "the size of a call frame must fit 32 bits"))?.into();
        largest = largest.max(bytes);
        if moves_pointer && bytes != 0 {
            let distance = Frame::STACK_ALIGN.round_up(bytes) as i64 * scratch::scale(f);
            let step = if f.inst(pseudo).opcode() == op::ADJCALLSTACKUP { distance } else { -distance };
            let pointer = f.info.stack_ptr_offset_reg;
            Site::before(f, pseudo)
                .build(f, op::S_ADD_I32)
                .def(pointer)
                .read(pointer)
                .imm(step)
                .dead_def(reg::SCC)
                .finish();
        }
        f.erase(pseudo);
    }
    f.frame.max_call_frame_size = Some(largest);
    for block in f.blocks().to_vec() {
        f[block].call_frame_size = 0;
    }
    Ok(())
}
