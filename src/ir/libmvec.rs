//! glibc's vector maths, used where the running system has it. It is several times faster than
//! the scalar library and within 4 ulp. Functions whose exact cases users rely on, such as
//! `log10` and `pow`, stay scalar.

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub(super) fn vector_loop(
    _: super::Primitive,
    _: crate::types::Class,
) -> Option<super::lanes::Loop> {
    None
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(super) use avx2::vector_loop;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod avx2 {
    use std::arch::asm;
    use std::arch::x86_64::__m256i;
    use std::sync::LazyLock;

    use libloading::Library;

    use crate::ir::Primitive;
    use crate::ir::lanes::{Call, Loop};
    use crate::types::Class;

    /// The address of an AVX2 function of libmvec.
    fn address(symbol: &str) -> Option<usize> {
        static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                // SAFETY: a part of glibc, with no harmful initialisers.
                .then(|| unsafe { Library::new("libmvec.so.1") }.ok())?
        });
        // SAFETY: only the address is read, and the library is never closed.
        let function =
            unsafe { LIBRARY.as_ref()?.get::<unsafe extern "C" fn()>(symbol.as_bytes()) };
        Some(*function.ok()? as usize)
    }

    /// # Safety
    /// `function` comes from [`address`] and takes `ARITY` vectors of `N` elements of `T`.
    #[target_feature(enable = "avx2")]
    unsafe fn run<T: Copy + Default, const N: usize, const ARITY: usize>(
        call: &Call,
        function: usize,
    ) {
        let apply = |a: &[T; N], b: &[T; N]| {
            // SAFETY: the arrays are 32 bytes. The vector ABI passes them in ymm0 and ymm1, which
            // stable Rust cannot declare, and clobbers no more than a C call.
            unsafe {
                let mut value = a.as_ptr().cast::<__m256i>().read_unaligned();
                let second = b.as_ptr().cast::<__m256i>().read_unaligned();
                asm!("call {}", in(reg) function, inout("ymm0") value, in("ymm1") second, clobber_abi("C"));
                std::mem::transmute_copy::<__m256i, [T; N]>(&value)
            }
        };
        call.write(|target: &mut [T]| {
            let (vectors, tail) = target.as_chunks_mut::<N>();
            let [(a, a_tail), (b, b_tail)] =
                [0, ARITY - 1].map(|k| call.operand::<T>(k).as_chunks::<N>());
            for ((target, a), b) in vectors.iter_mut().zip(a).zip(b) {
                *target = apply(a, b);
            }
            if !tail.is_empty() {
                // Padding keeps a value independent of its position.
                let pad = |values: &[T]| {
                    std::array::from_fn(|k| values.get(k).copied().unwrap_or_default())
                };
                tail.copy_from_slice(&apply(&pad(a_tail), &pad(b_tail))[..a_tail.len()]);
            }
        });
    }

    macro_rules! vector_loops {
        ($($primitive:ident $name:literal $arity:literal),*) => {
            pub fn vector_loop(primitive: Primitive, class: Class) -> Option<Loop> {
                match (primitive, class) {
                    $((Primitive::$primitive, Class::Double) => vector_loops!(@one f64, 4, $name, "", $arity),
                    (Primitive::$primitive, Class::Single) => vector_loops!(@one f32, 8, $name, "f", $arity),)*
                    _ => None,
                }
            }
        };
        (@one $rust:ty, $lanes:literal, $name:literal, $suffix:literal, $arity:literal) => {{
            static FUNCTION: LazyLock<Option<usize>> =
                LazyLock::new(|| address(&format!("_ZGVdN{}{}_{}{}", $lanes, "v".repeat($arity), $name, $suffix)));
            // SAFETY: the symbol's name states its lanes, type and arity.
            let run: Loop = |call| FUNCTION.into_iter().for_each(|f| unsafe { run::<$rust, $lanes, $arity>(call, f) });
            FUNCTION.map(|_| run)
        }};
    }

    vector_loops!(Exp "exp" 1, Expm1 "expm1" 1, Log "log" 1, Log1p "log1p" 1, Sin "sin" 1, Cos "cos" 1,
        Tan "tan" 1, Asin "asin" 1, Acos "acos" 1, Atan "atan" 1, Atan2 "atan2" 2, Sinh "sinh" 1,
        Cosh "cosh" 1, Tanh "tanh" 1, Asinh "asinh" 1, Acosh "acosh" 1, Atanh "atanh" 1, Erf "erf" 1,
        Erfc "erfc" 1);
}
