//! Products of two sparse matrices. Each element is summed in a fixed order, so runs agree to the bit.

use super::products::LONGEST_WALKED;
use super::{Entries, check_size, parts};
use crate::backend::tuned::Job;
use crate::engine::programs::{Table, repeat_for};
use crate::engine::{Along, Array, Engine, Reduction, floating_type};
use crate::error::Result;
use crate::graph::Sparse;
use crate::ir::{Repeat, Val, Var};
use crate::ops::{Local, Num};
use crate::types::Class::{Double, Uint32, Uint64};
use crate::types::{DType, Scalar, Shape};

/// The most columns for which each thread of the CPU keeps a sum.
const MOST_SUMMED: usize = 1 << 24;
/// The most rows whose cursors one thread keeps in registers.
const MOST_MERGED: usize = 16;
/// No matrix has this column.
const NONE: f64 = u32::MAX as f64;

/// A place in a row of the right matrix, and the column there.
struct Cursor<'b> {
    place: Var<'b>,
    end: Val<'b>,
    column: Var<'b>,
}

impl<'b> Cursor<'b> {
    fn go_to(&self, place: Val<'b>, columns: Table) {
        self.place.set(place);
        self.column.set(columns.at(place).re.unless(place.ge(self.end), NONE));
    }
}

/// Merges the rows that one row of the left matrix picks, of which there are at most `width`. The tables are
/// both matrices' starts, columns and values. It gives the length of the product's row, or with three more
/// tables writes its entries there, from the second operand on.
fn merging<'b>(
    &(width, repeat): &(usize, Repeat),
    v: &[Num<'b>],
    tables: &[Table],
) -> Vec<Num<'b>> {
    let (builder, row) = (v[0].builder(), v[0].re);
    let range =
        |starts: Table, row: Val<'b>| [row, row.wrapping_add(1.0)].map(|at| starts.at(at).re);
    let [first, end] = range(tables[0], row);
    let cursor = |k: usize| {
        let entry = first + k as f64;
        let [start, stop] = range(tables[3], tables[1].at(entry).re);
        let [place, column] = [(); 2].map(|()| builder.declare(Uint32));
        let cursor = Cursor { place, end: stop.unless(entry.ge(end), 0.0), column };
        cursor.go_to(start, tables[4]);
        cursor
    };
    let cursors: Vec<Cursor> = (0..width).map(cursor).collect();
    let target = builder.var(v.get(1).map_or(first.literal(0.0), |start| start.re));
    builder.block(repeat, |done| {
        let column =
            cursors.iter().fold(first.literal(NONE), |least, one| least.min(one.column.get()));
        builder.exit_if(column.eq(NONE), done);
        let sum = tables
            .get(8)
            .map(|values| Local::new(Num::constant(builder, Scalar::zero(values.dtype))));
        for (k, cursor) in cursors.iter().enumerate() {
            builder.when(cursor.column.get().eq(column), || {
                if let Some(sum) = &sum {
                    let class = tables[8].dtype.class;
                    let factor = tables[2].at(first.wrapping_add(k as f64)).to(class);
                    sum.set(sum.get() + factor * tables[5].at(cursor.place.get()).to(class));
                }
                cursor.go_to(cursor.place.get().wrapping_add(1.0), tables[4]);
            });
        }
        if let Some(sum) = sum {
            let entry = [row.to(Uint32).into(), column.into(), sum.get()];
            tables[6..].iter().zip(entry).for_each(|(table, part)| table.set(target.get(), part));
        }
        target.set(target.get().wrapping_add(1.0));
    });
    if tables.len() > 6 { Vec::new() } else { vec![target.get().into()] }
}

fn arrays_of(pair: [&Sparse; 2]) -> Vec<&Array> {
    pair.map(|matrix| [&matrix.starts, &matrix.columns, &matrix.values]).concat()
}

impl Engine {
    /// The starts of rows of these lengths, and their entries, which are yet to be written.
    fn room_for(&self, lengths: &Array, dtype: DType, shape: &Shape) -> Result<(Array, Entries)> {
        let ends = self.running_total(&self.cast(lengths, Uint64)?)?;
        let count = self.element(&ends, ends.count() - 1)?.bits[0] as usize;
        check_size(shape, count)?;
        let (starts, listed) = (self.row_starts(&ends)?, Shape::new([count])?);
        self.buffer(&starts)?;
        let [rows, columns, values] = [Uint32.into(), Uint32.into(), dtype]
            .map(|dtype| self.unwritten(dtype, listed.clone()));
        Ok((starts, [rows?, columns?, values?]))
    }

    /// The CPU's way for real doubles. It measures each row, and then fills it.
    fn product_by_scattering(&self, pair: [&Sparse; 2], shape: &Shape) -> Result<Array> {
        let job = Job::SparseProduct { result: [shape.extent(0), shape.extent(1)] };
        let lengths = self.unwritten(Uint32.into(), Shape::new([shape.extent(0)])?)?;
        self.run_tuned(job, &arrays_of(pair), &[&lengths])?;
        let (starts, entries) = self.room_for(&lengths, Double.into(), shape)?;
        self.run_tuned(job, &[arrays_of(pair), vec![&starts]].concat(), &entries.each_ref())?;
        self.of_rows_less_zeros(entries, starts, shape)
    }

    /// For short rows on the left. It too measures and then fills.
    fn product_by_merging(&self, pair: [&Sparse; 2], dtype: DType, shape: &Shape) -> Result<Array> {
        let (height, width) = (shape.extent(0), pair[0].longest_row.next_multiple_of(2));
        let (rows, form) = (
            Array::positions(&Shape::new([height])?)?,
            (width, repeat_for(width * pair[1].longest_row, height)),
        );
        let lengths =
            self.run_program("sparse product", &[&rows], &arrays_of(pair), &form, merging)?;
        let (starts, entries) = self.room_for(&lengths[0], dtype, shape)?;
        let is_plain = pair.iter().all(|matrix| matrix.values.dtype() == dtype.class.into());
        if self.gpu.is_some() && is_plain && form.1 == Repeat::Bounded {
            let job = Job::MergedRows { class: dtype.class, height, width };
            self.run_tuned(job, &[arrays_of(pair), vec![&starts]].concat(), &entries.each_ref())?;
        } else {
            let tables = [arrays_of(pair), entries.iter().collect()].concat();
            let operands = [&rows, &self.part(&starts, 0, 0..height)?];
            self.run_program("sparse product", &operands, &tables, &form, merging)?;
        }
        self.of_rows_less_zeros(entries, starts, shape)
    }

    /// Unless its rows suit another way, it lists every product of two entries, and adds those of each place.
    pub(super) fn sparse_times_sparse(&self, left: &Array, right: &Array) -> Result<Array> {
        let ([rows, inner, values], other) = (self.entries(left), parts(right));
        let (shape, dtype) = (
            Shape::new([left.shape().extent(0), right.shape().extent(1)])?,
            floating_type(&[left, right]),
        );
        let lengths =
            self.cast(&self.take(&self.differences(&other.starts, 0)?, &inner)?, Uint64)?;
        let count =
            self.element(&self.total(Reduction::Sum, &lengths, &Along::All)?, 0)?.to_f64() as usize;
        let turns = Array::positions(&Shape::new([count])?)?;
        if count == 0 {
            return self.of_ordered(
                [turns.clone(), turns.clone(), Array::zeros(dtype, turns.shape().clone())],
                &shape,
            );
        }
        // Each thread keeps a sum for every column.
        let are_doubles = [left, right].map(Array::dtype) == [Double.into(); 2];
        if self.gpu.is_none() && are_doubles && shape.extent(1) <= count.min(MOST_SUMMED) {
            return self.product_by_scattering([parts(left), other], &shape);
        } else if parts(left).longest_row <= MOST_MERGED && other.longest_row <= LONGEST_WALKED {
            return self.product_by_merging([parts(left), other], dtype, &shape);
        }
        let ends = self.running_total(&lengths)?;
        let owners = self.places_in(&ends, &turns)?;
        let row_ends = self.take(&other.starts, &self.with_number("plus", &inner, 1.0)?)?;
        let operands =
            [&turns, &ends.taken(&self.device, &owners)?, &row_ends.taken(&self.device, &owners)?];
        let partners = self.formula("sparse product", &operands, |v| {
            (v[2].re.to(Uint64) - (v[1].re - v[0].re)).into()
        })?;
        let factors = [
            self.convert(&values.taken(&self.device, &owners)?, dtype)?,
            other.values.taken(&self.device, &partners)?,
        ];
        let terms = self.apply("times", &[&factors[0], &factors[1]])?;
        self.assembled(
            [
                rows.taken(&self.device, &owners)?,
                other.columns.taken(&self.device, &partners)?,
                terms,
            ],
            &shape,
        )
    }
}
