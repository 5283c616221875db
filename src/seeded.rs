//! Repeatable random numbers for the property tests.

/// Each call gives a number below its argument.
pub fn numbers_below(mut state: u64) -> impl FnMut(usize) -> usize {
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}
