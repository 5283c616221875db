//! The middle of the values of a window, found by one thread.

use crate::ir::{Repeat, Val};
use crate::types::Class::{Logical, Uint64};

/// The CPU's interpreter has no bound on registers, and its network is the faster for so many values.
pub const MOST_SORTED_ON_CPU: usize = 1024;

/// Halfway between two values. Integers round away from zero.
pub fn midpoint<'b>(low: Val<'b>, high: Val<'b>) -> Val<'b> {
    match low.class() {
        Logical => low | high,
        class if class.is_float() => {
            let sum = low + high;
            (sum * 0.5).unless(sum.is_infinite(), low * 0.5 + high * 0.5)
        }
        _ => {
            let (floor, odd) = ((low & high) + ((low ^ high) >> 1.0), (low ^ high) & 1.0);
            floor.unless(floor.ge(0.0), floor + odd)
        }
    }
}

/// Batcher's merge exchange. The compiler drops the comparisons whose results are not used.
pub fn sorted_in_registers(mut values: Vec<Val>) -> Vec<Val> {
    let (count, top) = (values.len(), values.len().next_power_of_two() / 2);
    let halvings = |from: usize| std::iter::successors(Some(from), |n| Some(n / 2));
    for bit in halvings(top).take_while(|&bit| bit > 0) {
        let merges = halvings(top).take_while(|&span| span > bit).map(|span| (span - bit, bit));
        for (distance, side) in [(bit, 0)].into_iter().chain(merges) {
            for k in (0..count - distance).filter(|k| k & bit == side) {
                let (a, b) = (values[k], values[k + distance]);
                (values[k], values[k + distance]) = (a.min(b), a.max(b));
            }
        }
    }
    values
}

/// Writes a loop that shows each value of a window.
pub type Walk<'w, 'b> = &'w dyn Fn(&mut dyn FnMut(Val<'b>));

/// What one walk finds: how many values are at most a pivot, the greatest of them, and the least of the rest.
fn split<'b>(walk: Walk<'_, 'b>, pivot: Val<'b>, [low, high]: [Val<'b>; 2]) -> [Val<'b>; 3] {
    let builder = pivot.builder();
    let [count, below, above] =
        [builder.integer(Uint64, 0), low, high].map(|start| builder.var(start));
    walk(&mut |x| {
        count.set(count.get().wrapping_add(x.le(pivot).to(Uint64)));
        below.set(below.get().unless(x.le(pivot) & x.gt(below.get()), x));
        above.set(above.get().unless(x.gt(pivot) & x.lt(above.get()), x));
    });
    [count, below, above].map(|local| local.get())
}

/// The number of values that are not NaN, then the value of the rank that `choose` picks for that
/// number, and the next. It halves the range of values, so it needs no memory.
pub fn ranked<'b>(
    walk: Walk<'_, 'b>,
    any: Val<'b>,
    choose: impl FnOnce(Val<'b>) -> Val<'b>,
) -> [Val<'b>; 3] {
    let builder = any.builder();
    let [known, low, high] = [builder.integer(Uint64, 0), any, any].map(|start| builder.var(start));
    walk(&mut |x| {
        known.set(known.get().wrapping_add((!x.is_nan()).to(Uint64)));
        low.set(low.get().min(x));
        high.set(high.get().max(x));
    });
    let (rank, greatest) = (choose(known.get()), high.get());
    builder.block(Repeat::Bounded, |done| {
        let range = [low.get(), high.get()];
        builder.exit_if(!range[0].lt(range[1]), done);
        let middle = midpoint(range[0], range[1]);
        let [count, below, above] =
            split(walk, range[0].unless(middle.lt(range[1]), middle), range);
        low.set(range[0].unless(count.le(rank), above));
        high.set(range[1].unless(count.gt(rank), below));
    });
    let [count, _, next] = split(walk, low.get(), [low.get(), greatest]);
    [known.get(), low.get(), next.unless(count.gt(rank + 1.0), low.get())]
}
