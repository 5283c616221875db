//! The places where either of two sparse matrices has an entry. Each entry finds its own place among
//! them by a search in the other's row, so nothing is sorted.

use super::{Entries, check_size, parts};
use crate::engine::programs::Table;
use crate::engine::statistics::count_up_to;
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Class::{Uint32, Uint64};
use crate::types::{Scalar, Shape};

pub(super) struct Union {
    pub rows: Array,
    pub columns: Array,
    pub starts: Array,
    /// Of each matrix, with zeros where it has no entry.
    pub values: [Array; 2],
}

/// How many entries of a matrix lie before a row and column, and whether the next one is there.
/// The tables start with its starts and columns.
fn search<'b>(v: &[Num<'b>], tables: &[Table]) -> (Val<'b>, Val<'b>) {
    let (row, column) = (v[0].re.to(Uint64), v[1].re);
    let [first, end] = [row, row.wrapping_add(1.0)].map(|at| tables[0].at(at).re.to(Uint64));
    let column_at = |at: Val<'b>| tables[1].at(at).re;
    let earlier = count_up_to(end - first, |k| column_at(first.wrapping_add(k)).lt(column));
    let place = first.wrapping_add(earlier).min(end);
    (place, place.lt(end) & column_at(place).eq(column))
}

/// Writes an entry's row and column and both values to the last four tables.
fn write<'b>(place: Val<'b>, entry: [Num<'b>; 4], tables: &[Table]) {
    tables[tables.len() - 4..].iter().zip(entry).for_each(|(table, part)| table.set(place, part));
}

impl Engine {
    pub(super) fn union(&self, a: &Array, b: &Array) -> Result<Union> {
        if parts(a).values.count() < parts(b).values.count() {
            return self.union(b, a).map(|Union { values: [b, a], rows, columns, starts }| Union {
                rows,
                columns,
                starts,
                values: [a, b],
            });
        }
        let (shape, (larger, smaller)) = (a.shape(), (parts(a), parts(b)));
        if smaller.values.count() == 0 {
            let ([rows, columns, values], starts): (Entries, _) =
                (self.entries(a), larger.starts.clone());
            let zeros = Array::zeros(b.dtype(), values.shape().clone());
            return Ok(Union { rows, columns, starts, values: [values, zeros] });
        }
        let found = self.run_program(
            "sparse",
            &[&smaller.rows, &smaller.columns],
            &[&larger.starts, &larger.columns],
            &(),
            |(), v, tables| {
                let (place, is_shared) = search(v, tables);
                vec![place.to(Uint32).into(), (!is_shared).to(Uint32).into()]
            },
        )?;
        // For each entry of the smaller, how many of its earlier ones the larger lacks.
        let added = self.row_starts(&self.running_total(&found[1])?)?;
        let count =
            larger.values.count() + self.element(&added, added.count() - 1)?.bits[0] as usize;
        check_size(shape, count)?;
        let [rows, columns, first, second] = [Uint32.into(), Uint32.into(), a.dtype(), b.dtype()]
            .map(|dtype| self.unwritten(dtype, Shape::new([count])?));
        let (rows, columns, values) = (rows?, columns?, [first?, second?]);
        let written = [&rows, &columns, &values[0], &values[1]];
        let turns = Array::positions(larger.values.shape())?;
        self.run_program(
            "sparse",
            &[&larger.rows, &larger.columns, &larger.values, &turns],
            &[[&smaller.starts, &smaller.columns, &smaller.values, &added], written].concat(),
            &(),
            |(), v, tables| {
                let (place, is_shared) = search(v, tables);
                let zero = Num::constant(place.builder(), Scalar::zero(tables[2].dtype));
                let partner = zero.unless(is_shared, tables[2].at(place));
                let target = v[3].re.wrapping_add(tables[3].at(place).re.to(Uint64));
                write(target, [v[0], v[1], v[2], partner], tables);
                Vec::new()
            },
        )?;
        let before = self.part(&added, 0, 0..smaller.values.count())?;
        self.run_program(
            "sparse",
            &[&smaller.rows, &smaller.columns, &smaller.values, &found[0], &found[1], &before],
            &written,
            &(),
            |(), v, tables| {
                let (builder, target) = (v[0].builder(), v[3].re.wrapping_add(v[5].re).to(Uint64));
                let zero = Num::constant(builder, Scalar::zero(tables[2].dtype));
                builder.when(v[4].re.ne(0.0), || write(target, [v[0], v[1], zero, v[2]], tables));
                Vec::new()
            },
        )?;
        let starts =
            self.apply("plus", &[&larger.starts, &added.taken(&self.device, &smaller.starts)?])?;
        Ok(Union { rows, columns, starts, values })
    }
}
