//! Cuts a fold into segments. That fixes the order of rounding, from the elements' type alone.

use super::planner::{Limits, MOST_REGISTERS, WARP};
use super::tuning::*;
use crate::backend::{Pass, Span, Work};

/// The greatest power of two that is at most `limit`, and at least 1.
pub fn power_of_two_within(limit: usize) -> usize {
    1 << limit.max(1).ilog2()
}

/// The greatest power of two that divides `count` and is at most `most`.
pub fn dividing(count: usize, most: usize) -> usize {
    most.min(1 << count.trailing_zeros())
}

/// The lanes that share a segment of the first dimension.
pub fn lanes(pass: Pass) -> usize {
    if pass.teamed {
        return TEAM * WARP;
    }
    let vectors = pass.run.div_ceil(pass.grain).next_power_of_two();
    // Where the order is free, joining lanes costs more than a few more rounds for each.
    if pass.keeps_order { vectors } else { (vectors / LANE_ROUNDS).max(vectors.min(LANE_ROUNDS)) }
        .min(WARP)
}

pub fn plan_pass(span: Span, work: Work) -> Pass {
    let affordable = UNROLLED_WEIGHT / 4 / work.combine_weight.max(1);
    let (grain, per_thread, per_round) = if span.inner > 1 {
        let vector = power_of_two_within((WORD_BYTES / work.element_bytes).min(affordable));
        let unaligned = vector >= 4 && !span.inner.is_multiple_of(vector);
        let rows = power_of_two_within(
            ACROSS_ROWS[usize::from(unaligned)].min(affordable * 2 / vector.min(4)),
        );
        (rows, rows * vector, rows)
    } else {
        let widest = power_of_two_within(
            (LANE_BYTES / work.element_bytes).min(affordable).min(2 * ITEM_BYTES / work.item_bytes),
        );
        // Columns that do not start on a vector are read word by word, which wants short vectors.
        let vector = if span.outer == 1 {
            widest
        } else {
            dividing(span.length, widest).max(widest.min((WORD_BYTES / work.element_bytes).max(4)))
        };
        let vector = vector.min(span.length.next_power_of_two().max(4));
        (vector, vector, WARP * vector)
    };
    // Partial results that are wider than the elements must be fewer.
    let most_rounds = ROUNDS.end() * (work.item_bytes / work.element_bytes).clamp(1, 4);
    let rounds = (span.count() / per_thread / BUSY_THREADS).clamp(*ROUNDS.start(), most_rounds);
    let teams = span.length.div_ceil(rounds * per_round * TEAM);
    // Fewer segments of a few rows would leave a warp too little adjacent memory.
    let teamed = !work.keeps_order
        && span.length > rounds * per_round
        && (span.inner == 1 || span.inner * teams >= JOINED_BELOW / 2);
    let per_round = per_round * if teamed { TEAM } else { 1 };
    let mut segments = span.length.div_ceil(rounds * per_round);
    let woven = span.inner > 1 && !work.keeps_order;
    let run = if woven {
        if segments >= WORD_BYTES * WORD_BYTES {
            // Then each row of woven segments starts on a word.
            segments = segments.next_multiple_of(WORD_BYTES);
        }
        span.length.div_ceil(segments)
    } else {
        let run = span.length.div_ceil(segments).next_multiple_of(if segments > 1 {
            per_round
        } else {
            1
        });
        segments = span.length.div_ceil(run);
        run
    };
    Pass { span, segments, run, woven, keeps_order: work.keeps_order, grain, teamed, steady: false }
}

/// The pass that scans long columns with one reading of them, in place of this one.
pub fn plan_sweep(pass: Pass, item_bytes: usize, limits: &Limits) -> Option<Pass> {
    // Its block cannot shrink, whatever is fused into it.
    let fits = limits.registers_per_block >= BLOCK * MOST_REGISTERS;
    let (Span { inner, length, .. }, run) = (pass.span, BLOCK * ITEM_BYTES / item_bytes);
    let grain = pass.grain.min(LANE_BYTES / item_bytes);
    (fits && pass.segments > 1 && inner == 1 && 2 * length > run).then_some(Pass {
        segments: length.div_ceil(run),
        run,
        grain,
        ..pass
    })
}
