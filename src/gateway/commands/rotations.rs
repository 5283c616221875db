//! The calling forms of the rotation functions.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[Command::internal("steermat", |call| {
    call.expect(2..=2)?;
    let (order, angles) = (call.count(1, "the order", 0)?, call.numeric_array(0, "the angles")?);
    let matrices = call.engine()?.steermat(&angles, order, 1.0)?;
    Ok(call.like_arguments([matrices]))
})];
