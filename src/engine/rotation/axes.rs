//! The principal axes of a symmetric 3x3 matrix, in closed form.
//!
//! One eigenvalue always stands apart from the other two, so it and its vector are well conditioned.
//! A plane rotation then finds the other two vectors, however close their values are.

use super::dot3;
use crate::ir::Val;
use crate::ops::special::polynomial;
use crate::types::Class;

type Vector<'b> = [Val<'b>; 3];

/// The entries of a symmetric 3x3 matrix.
pub(super) const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];

pub(super) fn cross<'b>(a: Vector<'b>, b: Vector<'b>) -> Vector<'b> {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i].mul_add(b[j], -(a[j] * b[i])))
}

fn rows<'b>([a, b, c, d, e, f]: [Val<'b>; 6], shift: Val<'b>) -> [Vector<'b>; 3] {
    [[a - shift, d, e], [d, b - shift, f], [e, f, c - shift]]
}

fn chosen<'b>(condition: Val<'b>, yes: Vector<'b>, no: Vector<'b>) -> Vector<'b> {
    std::array::from_fn(|k| no[k].unless(condition, yes[k]))
}

/// The matrix less the mean of its diagonal, over its greatest magnitude, and that magnitude.
/// Any axes suit a multiple of the identity, so it gets a matrix whose axes are the coordinates'.
fn deviation<'b>([a, b, c, d, e, f]: [Val<'b>; 6]) -> ([Val<'b>; 6], Val<'b>) {
    // From differences, the trace is 0 to within the rounding of what is left, not of the mean.
    let first = ((a - b) + (a - c)) * (1.0 / 3.0);
    let entries = [first, first - (a - b), first - (a - c), d, e, f];
    let size = entries[1..].iter().fold(first.abs(), |size, entry| size.max(entry.abs()));
    let (is_round, inverse) = (size.lt(size.class().normal_range().0), 1.0 / size);
    let stand_in = [1.0, -0.5, -0.5, 0.0, 0.0, 0.0];
    let scaled = std::array::from_fn(|k| (entries[k] * inverse).unless(is_round, stand_in[k]));
    (scaled, size.unless(is_round, 0.0))
}

/// The eigenvalue of greatest magnitude, of a [`deviation`]. Over the spread, that magnitude is the greatest root
/// of x^3 - 3x - 2r, for an r from 0 to 1.
fn outer_value<'b>(entries: [Val<'b>; 6]) -> Val<'b> {
    // Within 1e-5, and each of Newton's steps squares that.
    const ROOT: [f64; 5] = [-0.008071, 0.035024, -0.091844, 0.332823, 1.732061];
    let [x, y, z] = rows(entries, entries[0].literal(0.0));
    let square = (dot3(x, x) + dot3(y, y) + dot3(z, z)) * (1.0 / 6.0);
    let (spread, determinant) = (square.sqrt(), dot3(x, cross(y, z)));
    let ratio = determinant.abs() / (square * spread * 2.0);
    let steps = if ratio.class() == Class::Single { 1 } else { 2 };
    let root = (0..steps).fold(polynomial(ratio, &ROOT), |x, _| {
        x - x.mul_add(x.mul_add(x, -3.0), ratio * -2.0) / (x.mul_add(x, -1.0) * 3.0)
    });
    (root * spread).copysign(determinant)
}

/// Each cross product of two rows lies along it, and the longest has the greatest entry on the diagonal.
fn null_vector<'b>([x, y, z]: [Vector<'b>; 3]) -> Vector<'b> {
    let [a, b, c] = [cross(y, z), cross(z, x), cross(x, y)];
    let longest = chosen(c[2].gt(a[0].max(b[1])), c, chosen(b[1].gt(a[0]), b, a));
    let inverse = 1.0 / dot3(longest, longest).sqrt();
    longest.map(|part| part * inverse)
}

/// The other columns of the reflection that takes the first axis to a unit vector or its opposite.
fn normals<'b>([x, y, z]: Vector<'b>) -> [Vector<'b>; 2] {
    let (sign, factor) = (x.literal(1.0).copysign(x), -1.0 / (x.abs() + 1.0));
    let mixed = y * z * factor;
    [
        [-(sign * y), (y * y).mul_add(factor, 1.0), mixed],
        [-(sign * z), mixed, (z * z).mul_add(factor, 1.0)],
    ]
}

/// The falling eigenvalues, and the vectors of the first two.
pub(super) fn principal_axes<'b>(matrix: [Val<'b>; 6]) -> (Vector<'b>, [Vector<'b>; 2]) {
    let (entries, size) = deviation(matrix);
    let outer = outer_value(entries);
    let apart = null_vector(rows(entries, outer));
    let ([u, w], middle) = (normals(apart), outer * -0.5);
    let [of_u, of_w] = [u, w].map(|axis| rows(entries, middle).map(|row| dot3(row, axis)));
    let (gap, off) = ((dot3(of_u, u) - dot3(of_w, w)) * 0.5, dot3(of_u, w));
    let radius = gap.mul_add(gap, off * off).sqrt();
    let near = (radius + gap.abs()).unless(radius.lt(size.class().epsilon().powi(2)), 1.0);
    let inverse = 1.0 / near.mul_add(near, off * off).sqrt();
    let [cos, sin] = [(near, off), (off, near)].map(|(a, b)| a.unless(gap.lt(0.0), b) * inverse);
    let greater = std::array::from_fn(|k| cos.mul_add(u[k], sin * w[k]));
    let lesser = std::array::from_fn(|k| cos.mul_add(w[k], -(sin * u[k])));
    let (leads, mean) = (outer.gt(0.0), (matrix[0] + matrix[1] + matrix[2]) * (1.0 / 3.0));
    let [high, low] = [middle + radius, middle - radius];
    let values = chosen(leads, [outer, high, low], [high, low, outer]);
    (
        values.map(|value| value.mul_add(size, mean)),
        [chosen(leads, apart, greater), chosen(leads, greater, lesser)],
    )
}
