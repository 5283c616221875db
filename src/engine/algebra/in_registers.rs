//! Solutions, eigenvalues and singular values of one small real matrix, as programs.

use crate::ir::{Repeat, Val, Var};

/// Each inner list is a column.
pub(super) type Matrix<'b> = Vec<Vec<Val<'b>>>;

/// Jacobi's methods converge quadratically, and need under ten.
const MOST_SWEEPS: f64 = 30.0;

fn identity(like: Val, size: usize) -> Matrix {
    (0..size).map(|j| (0..size).map(|i| like.literal(f64::from(i == j))).collect()).collect()
}

fn dot<'b>(a: &[Val<'b>], b: &[Val<'b>]) -> Val<'b> {
    a.iter().zip(b).fold(a[0].literal(0.0), |sum, (&a, &b)| sum + a * b)
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |p| (p + 1..count).map(move |q| (p, q)))
}

fn transposed<'b>(matrix: &Matrix<'b>) -> Matrix<'b> {
    (0..matrix[0].len()).map(|i| matrix.iter().map(|column| column[i]).collect()).collect()
}

fn swap_if<'b>(condition: Val<'b>, matrix: &mut Matrix<'b>, (p, q): (usize, usize)) {
    for k in 0..matrix[p].len() {
        let (a, b) = (matrix[p][k], matrix[q][k]);
        (matrix[p][k], matrix[q][k]) = (a.unless(condition, b), b.unless(condition, a));
    }
}

/// Fused steps are fewer, but would take the singular vectors of a 4x4 page past the register budget.
fn rotate<'b, const FUSES: bool>(
    matrix: &mut Matrix<'b>,
    (p, q): (usize, usize),
    [cos, sin]: [Val<'b>; 2],
) {
    for k in 0..matrix[p].len() {
        let (a, b) = (matrix[p][k], matrix[q][k]);
        (matrix[p][k], matrix[q][k]) = if FUSES {
            (cos.mul_add(a, -(sin * b)), cos.mul_add(b, sin * a))
        } else {
            (cos * a - sin * b, sin * a + cos * b)
        };
    }
}

/// The smaller rotation that makes `[a, off; off, b]` diagonal.
fn diagonalising<'b>(a: Val<'b>, b: Val<'b>, off: Val<'b>) -> [Val<'b>; 2] {
    let gap = (b - a) * 0.5;
    let tangent = (off / (gap + gap.hypot(off).copysign(gap))).unless(off.eq(0.0), 0.0);
    let cos = 1.0 / (tangent * tangent + 1.0).sqrt();
    [cos, tangent * cos]
}

/// Turns a [`scaled`] symmetric matrix on both sides so that a pair of its entries becomes 0, and gives the turn.
/// It is the one that [`diagonalising`] finds, in half the work, since squares of these entries stay in range.
fn annihilate<'b>(matrix: &mut Matrix<'b>, (p, q): (usize, usize)) -> [Val<'b>; 2] {
    let (a, b, off) = (matrix[p][p], matrix[q][q], matrix[q][p]);
    let (gap, is_negligible) = ((b - a) * 0.5, off.abs().lt(off.class().epsilon().powi(2)));
    let radius = gap.mul_add(gap, off * off).sqrt();
    let near = (radius + gap.abs()).copysign(gap);
    let inverse = (1.0 / near.mul_add(near, off * off).sqrt()).copysign(gap);
    let turn =
        [(near, 1.0), (off, 0.0)].map(|(part, rest)| (part * inverse).unless(is_negligible, rest));
    // The difference of the radius and the gap is the same, but would lose a small eigenvalue.
    let shift = (off * (off / near)).unless(is_negligible, 0.0);
    rotate::<true>(matrix, (p, q), turn);
    let turned = [p, q].map(|k| matrix[k].clone());
    for (k, column) in matrix.iter_mut().enumerate() {
        (column[p], column[q]) = (turned[0][k], turned[1][k]);
    }
    (matrix[p][p], matrix[q][q]) = (a - shift, b + shift);
    (matrix[p][q], matrix[q][p]) = (off.literal(0.0), off.literal(0.0));
    turn
}

/// The matrix over its greatest magnitude, so that squares stay in range, and that magnitude.
fn scaled<'b>(matrix: &Matrix<'b>) -> (Matrix<'b>, Val<'b>) {
    let size = matrix.iter().flatten().fold(matrix[0][0].literal(0.0), |size, x| size.max(x.abs()));
    let size = size.unless(size.eq(0.0), 1.0);
    (matrix.iter().map(|column| column.iter().map(|&x| x / size).collect()).collect(), size)
}

/// Repeats a sweep over some columns for as long as it says that it has turned any.
fn swept<'b>(start: Matrix<'b>, sweep: impl FnOnce(&mut Matrix<'b>) -> Val<'b>) -> Matrix<'b> {
    let builder = start[0][0].builder();
    let locals: Vec<Vec<Var>> =
        start.iter().map(|column| column.iter().map(|&x| builder.var(x)).collect()).collect();
    let (read, count) = (
        || locals.iter().map(|column| column.iter().map(|x| x.get()).collect()).collect(),
        builder.var(start[0][0].literal(0.0)),
    );
    builder.block(Repeat::Bounded, |done| {
        let mut matrix: Matrix = read();
        let goes_on = sweep(&mut matrix);
        locals
            .iter()
            .flatten()
            .zip(matrix.into_iter().flatten())
            .for_each(|(local, x)| local.set(x));
        count.set(count.get() + 1.0);
        builder.exit_if(!goes_on | count.get().ge(MOST_SWEEPS), done);
    });
    read()
}

/// Orders columns by their first elements.
fn sort_by_head<'b>(columns: &mut Matrix<'b>, comes_before: fn(Val<'b>, Val<'b>) -> Val<'b>) {
    for (p, q) in pairs(columns.len()) {
        swap_if(comes_before(columns[q][0], columns[p][0]), columns, (p, q));
    }
}

/// The rising eigenvalues of a symmetric matrix, and its vectors, by Jacobi's rotations.
pub(super) fn eigensystem<'b>(matrix: &Matrix<'b>) -> (Vec<Val<'b>>, Matrix<'b>) {
    let ((matrix, scale), size) = (scaled(matrix), matrix.len());
    let both = swept([matrix, identity(scale, size)].concat(), |both| {
        let (mut matrix, mut vectors) = (both[..size].to_vec(), both[size..].to_vec());
        for (p, q) in pairs(size) {
            let turn = annihilate(&mut matrix, (p, q));
            rotate::<true>(&mut vectors, (p, q), turn);
        }
        let left = pairs(size).fold(scale.literal(0.0), |sum, (p, q)| sum + matrix[q][p].abs());
        *both = [matrix, vectors].concat();
        left.gt(scale.class().epsilon() / 8.0)
    });
    let mut columns: Matrix =
        (0..size).map(|k| [&[both[k][k] * scale], &both[size + k][..]].concat()).collect();
    sort_by_head(&mut columns, Val::lt);
    columns.into_iter().map(|column| (column[0], column[1..].to_vec())).unzip()
}

/// The falling singular values of a matrix that is not wide, and its square U and V. Hestenes's
/// rotations make the columns orthogonal, and Givens's then give a U that is so at any rank.
pub(super) fn singular_system<'b>(matrix: &Matrix<'b>) -> (Vec<Val<'b>>, Matrix<'b>, Matrix<'b>) {
    let ((matrix, scale), [rows, count]) = (scaled(matrix), [matrix[0].len(), matrix.len()]);
    let (epsilon, stacked) = (
        scale.class().epsilon(),
        matrix.iter().zip(identity(scale, count)).map(|(a, v)| [&a[..], &v[..]].concat()),
    );
    let stacked = swept(stacked.collect(), |stacked| {
        pairs(count).fold(scale.builder().truth(false), |has_turned, (p, q)| {
            let [a, b, off] = [(p, p), (q, q), (p, q)]
                .map(|(i, j)| dot(&stacked[i][..rows], &stacked[j][..rows]));
            rotate::<false>(stacked, (p, q), diagonalising(a, b, off));
            has_turned
                | (off.abs().gt((a * b).sqrt() * epsilon * 4.0)
                    & a.min(b).gt(epsilon.powi(2) / 16.0))
        })
    });
    let mut columns: Matrix = stacked
        .iter()
        .map(|column| [&[dot(&column[..rows], &column[..rows])], &column[..]].concat())
        .collect();
    sort_by_head(&mut columns, Val::gt);
    let (mut lines, mut left) = (transposed(&columns)[1..=rows].to_vec(), identity(scale, rows));
    for (p, q) in pairs(rows).filter(|&(p, _)| p < count) {
        let length = lines[p][p].hypot(lines[q][p]);
        let turn = [(lines[p][p] / length, 1.0), (-lines[q][p] / length, 0.0)]
            .map(|(part, rest)| part.unless(length.lt(epsilon.powi(3)), rest));
        [&mut lines, &mut left]
            .into_iter()
            .for_each(|matrix| rotate::<false>(matrix, (p, q), turn));
    }
    for k in 0..count {
        left[k] = left[k].iter().map(|&x| x.unless(lines[k][k].lt(0.0), -x)).collect();
    }
    let (values, right) = columns
        .iter()
        .map(|column| (column[0].sqrt() * scale, column[1 + rows..].to_vec()))
        .unzip();
    (values, left, right)
}

/// Gauss and Jordan's elimination with partial pivoting. It gives the solution, and the reciprocal
/// of the condition in the 1-norm.
pub(super) fn solution<'b>(matrix: &Matrix<'b>, sides: &Matrix<'b>) -> (Matrix<'b>, Val<'b>) {
    let (size, any) = (matrix.len(), matrix[0][0]);
    let mut rows = transposed(&[matrix.clone(), identity(any, size), sides.clone()].concat());
    for k in 0..size {
        (k + 1..size)
            .for_each(|i| swap_if(rows[i][k].abs().gt(rows[k][k].abs()), &mut rows, (k, i)));
        let pivot: Vec<Val> = rows[k].iter().map(|&x| x / rows[k][k]).collect();
        for row in &mut rows[k + 1..] {
            *row = row.iter().zip(&pivot).map(|(&x, &p)| x - row[k] * p).collect();
        }
        rows[k] = pivot;
    }
    for (i, k) in pairs(size).map(|(i, k)| (size - 1 - k, size - 1 - i)) {
        rows[i] = rows[i].iter().zip(&rows[k]).map(|(&x, &p)| x - rows[i][k] * p).collect();
    }
    let columns = transposed(&rows);
    let norm = |matrix: &[Vec<Val<'b>>]| {
        let sums = matrix
            .iter()
            .map(|column| column.iter().fold(any.literal(0.0), |sum, x| sum + x.abs()));
        sums.fold(any.literal(0.0), |most, sum| most.unless(sum.gt(most) | sum.is_nan(), sum))
    };
    (columns[2 * size..].to_vec(), 1.0 / (norm(matrix) * norm(&columns[size..2 * size])))
}
