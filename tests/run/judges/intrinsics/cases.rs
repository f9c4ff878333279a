//! Arguments for each intrinsic, and its result by HLSL's definition.

use dxpack::builder::high::Intrinsic::{self, *};
use dxpack::info::ScalarType::{self, F16, F32, F64, I32, I64, U32};
use dxpack::info::{DataType, MatrixOrder};

use super::{Argument, Case};

const MIXED: [f64; 4] = [-2.75, -0.5, 0.3125, 2.5];
const OTHERS: [f64; 4] = [1.5, -2.0, 0.3125, -0.75];
const POSITIVE: [f64; 4] = [0.125, 1.0, 2.5, 9.0];
const WITHIN_ONE: [f64; 4] = [-0.75, 0.0, 0.25, 0.875];
const WORDS: [u32; 4] = [0, 1, 0x00F0_0F00, 0xFFFF_FFF0];
/// No negated power of two: `dxrun` gets its highest bit wrong here, in DXC's code too.
const SIGNED: [i32; 4] = [-3, -260, 0, 77];

pub fn all() -> Vec<Case> {
    [of_one_float(), of_several_floats(), of_integers(), of_vectors(), of_matrices()]
        .into_iter()
        .flatten()
        .collect()
}

fn vector<T: Copy + Into<f64>>(scalar: ScalarType, values: &[T]) -> Argument {
    let ty = match values.len().try_into().unwrap() {
        1 => DataType::Scalar(scalar),
        length => DataType::Vector(scalar, length),
    };
    Argument { ty, scalars: values.iter().map(|&value| value.into()).collect() }
}

fn floats(values: &[f64]) -> Argument {
    vector(F32, values)
}

fn matrix<const C: usize>(rows: &[[f64; C]]) -> Argument {
    let [row_count, columns] = [rows.len(), C].map(|count| count.try_into().unwrap());
    Argument {
        ty: DataType::matrix(F32, row_count, columns, MatrixOrder::ColumnMajor),
        scalars: rows.concat(),
    }
}

fn case<const N: usize, T: Into<f64>>(
    function: Intrinsic,
    arguments: [Argument; N],
    expected: impl IntoIterator<Item = T>,
) -> Case {
    Case {
        function,
        arguments: arguments.into(),
        expected: expected.into_iter().map(Into::into).collect(),
    }
}

/// A function that works on each component of its arguments.
fn each<const N: usize>(
    function: Intrinsic,
    ty: ScalarType,
    arguments: [[f64; 4]; N],
    reference: fn([f64; N]) -> f64,
) -> Case {
    let expected = (0..4).map(|lane| reference(arguments.map(|argument| argument[lane])));
    case(function, arguments.map(|argument| vector(ty, &argument)), expected)
}

fn sign(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

fn of_one_float() -> Vec<Case> {
    let unary = |function, values: [f64; 4], reference: fn(f64) -> f64| {
        case(function, [floats(&values)], values.map(reference))
    };
    let mut cases = vec![
        unary(Abs, MIXED, f64::abs),
        unary(Acos, WITHIN_ONE, f64::acos),
        unary(Acosh, [1.0, 1.5, 2.5, 9.0], f64::acosh),
        unary(Asin, WITHIN_ONE, f64::asin),
        unary(Asinh, MIXED, f64::asinh),
        unary(Atan, MIXED, f64::atan),
        unary(Atanh, WITHIN_ONE, f64::atanh),
        unary(Ceil, MIXED, f64::ceil),
        unary(Cos, MIXED, f64::cos),
        unary(Cosh, MIXED, f64::cosh),
        unary(Degrees, MIXED, f64::to_degrees),
        unary(Exp, MIXED, f64::exp),
        unary(Exp2, MIXED, f64::exp2),
        unary(Floor, MIXED, f64::floor),
        unary(Frac, MIXED, |x| x - x.floor()),
        unary(Log, POSITIVE, f64::ln),
        unary(Log10, POSITIVE, f64::log10),
        unary(Log2, POSITIVE, f64::log2),
        unary(Radians, [-90.0, 0.0, 57.0, 720.0], f64::to_radians),
        unary(Rcp, MIXED, f64::recip),
        unary(Round, [-2.5, 0.5, 1.5, 2.75], f64::round_ties_even),
        unary(Rsqrt, POSITIVE, |x| x.sqrt().recip()),
        unary(Saturate, MIXED, |x| x.clamp(0.0, 1.0)),
        unary(Sign, WITHIN_ONE, sign),
        unary(Sin, MIXED, f64::sin),
        unary(Sinh, MIXED, f64::sinh),
        unary(Sqrt, POSITIVE, f64::sqrt),
        unary(Tan, MIXED, f64::tan),
        unary(Tanh, MIXED, f64::tanh),
        unary(Trunc, MIXED, f64::trunc),
        case(Modf, [floats(&MIXED)], [MIXED.map(f64::fract), MIXED.map(f64::trunc)].concat()),
        case(
            Frexp,
            [floats(&[0.0, 1.0, 0.3125, 40.0])],
            [0.0, 0.5, 0.625, 0.625, 0.0, 1.0, -1.0, 6.0],
        ),
        case(SinCos, [floats(&MIXED)], [MIXED.map(f64::sin), MIXED.map(f64::cos)].concat()),
        case(D3dColorToUByte4, [floats(&[0.0, 1.0, 0.2, 0.5])], [51, 255, 0, 127]),
        case(F32ToF16, [floats(&[0.0, 1.0, -2.5, 65504.0])], [0, 0x3C00, 0xC100, 0x7BFF]),
        case(F16ToF32, [vector(U32, &[0, 0x3C00, 0xC100, 0x1_7BFF])], [0.0, 1.0, -2.5, 65504.0]),
    ];
    let special = [f64::NAN, f64::NEG_INFINITY, 0.0, -2.5];
    for ty in [F16, F32, F64] {
        cases.extend([
            each(IsFinite, ty, [special], |[x]| x.is_finite().into()),
            each(IsInf, ty, [special], |[x]| x.is_infinite().into()),
            each(IsNan, ty, [special], |[x]| x.is_nan().into()),
        ]);
    }
    // On a `float` this is an operation that dxil-spirv lacks.
    cases.extend([F16, F64].map(|ty| each(IsNormal, ty, [special], |[x]| x.is_normal().into())));
    cases
}

fn of_several_floats() -> Vec<Case> {
    vec![
        each(Atan2, F32, [MIXED, OTHERS], |[y, x]| y.atan2(x)),
        each(Atan2, F32, [[1.0, -1.0, 0.0, 0.0], [0.0, 0.0, -1.0, 1.0]], |[y, x]| y.atan2(x)),
        each(Clamp, F32, [MIXED, [-1.0; 4], POSITIVE], |[x, low, high]| x.clamp(low, high)),
        each(Fma, F64, [MIXED, OTHERS, POSITIVE], |[a, b, c]| a.mul_add(b, c)),
        each(Fmod, F32, [MIXED, [1.5, -2.0, 0.25, -0.75]], |[x, y]| x % y),
        each(Ldexp, F32, [MIXED, [3.0, -2.0, 0.0, 1.5]], |[x, exponent]| x * exponent.exp2()),
        each(Lerp, F32, [MIXED, OTHERS, WITHIN_ONE], |[a, b, t]| a * (1.0 - t) + b * t),
        each(Mad, F32, [MIXED, OTHERS, POSITIVE], |[a, b, c]| a * b + c),
        each(Max, F32, [MIXED, OTHERS], |[a, b]| a.max(b)),
        each(Min, F32, [MIXED, OTHERS], |[a, b]| a.min(b)),
        each(Max, F32, [[f64::NAN, 1.0, f64::NAN, 2.0], [3.0, f64::NAN, -1.0, 0.0]], |[a, b]| {
            a.max(b)
        }),
        each(Pow, F32, [POSITIVE, OTHERS], |[x, y]| x.powf(y)),
        each(SmoothStep, F32, [[-1.0; 4], [2.0; 4], MIXED], |[low, high, x]| {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            3.0 * t * t - 2.0 * t * t * t
        }),
        each(Step, F32, [OTHERS, MIXED], |[edge, x]| (x >= edge).into()),
        case(Lit, [0.5, 0.25, 1.5].map(|x| floats(&[x])), [1.0, 0.5, 0.125, 1.0]),
        case(Lit, [0.5, -0.25, 1.5].map(|x| floats(&[x])), [1.0, 0.5, 0.0, 1.0]),
        case(Lit, [-0.5, 0.25, 1.5].map(|x| floats(&[x])), [1.0, 0.0, 0.0, 1.0]),
    ]
}

fn of_integers() -> Vec<Case> {
    let (words, signed) = (|| vector(U32, &WORDS), || vector(I32, &SIGNED));
    let highest = |word: u32| word.checked_ilog2().unwrap_or(u32::MAX);
    let lowest = |word: u32| if word == 0 { u32::MAX } else { word.trailing_zeros() };
    let (a, b) = (0x80FF_0203_u32, 0x02FE_7F05_u32);
    let bytes = || a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    let unsigned_dot: u32 = bytes().map(|(a, b)| u32::from(a) * u32::from(b)).sum();
    let signed_dot: i32 =
        bytes().map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed())).sum();
    let (reference, source) = ([9_u8, 0, 200, 30], [1_u8, 20, 3, 40, 250, 60, 7, 80]);
    let masked_differences = source.windows(4).zip(1..5).map(|(window, sum)| {
        let counted = reference.iter().zip(window).filter(|(wanted, _)| **wanted != 0);
        sum + counted.map(|(wanted, &found)| u32::from(wanted.abs_diff(found))).sum::<u32>()
    });
    let source_words: Vec<_> =
        source.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let mut cases = vec![
        case(
            AddUint64,
            [vector(U32, &[u32::MAX, 1, 5, 6]), vector(U32, &[2, 10, 20, 30])],
            [1, 12, 25, 36],
        ),
        case(CountBits, [words()], WORDS.map(u32::count_ones)),
        case(FirstBitHigh, [words()], WORDS.map(highest)),
        case(
            FirstBitHigh,
            [signed()],
            SIGNED.map(|x| highest(x.max(!x).cast_unsigned()).cast_signed()),
        ),
        case(FirstBitHigh, [vector(I64, &[-1.0, 1.0, 40.0_f64.exp2(), -5.0])], [-1, 0, 40, 2]),
        case(FirstBitLow, [words()], WORDS.map(lowest)),
        case(ReverseBits, [words()], WORDS.map(u32::reverse_bits)),
        case(Dot, [signed(), signed()], [SIGNED.iter().map(|x| x * x).sum::<i32>()]),
        case(Dot4AddU8Packed, [a, b, 7].map(|word| vector(U32, &[word])), [unsigned_dot + 7]),
        case(
            Dot4AddI8Packed,
            [vector(U32, &[a]), vector(U32, &[b]), vector(I32, &[-7])],
            [signed_dot - 7],
        ),
        case(
            Msad4,
            [
                vector(U32, &[u32::from_le_bytes(reference)]),
                vector(U32, &source_words),
                vector(U32, &[1, 2, 3, 4]),
            ],
            masked_differences,
        ),
    ];
    for (ty, values) in
        [(U32, WORDS.map(f64::from)), (I32, SIGNED.map(f64::from)), (I64, SIGNED.map(f64::from))]
    {
        cases.extend([
            each(Abs, ty, [values], |[x]| x.abs()),
            each(Sign, ty, [values], |[x]| sign(x)),
            each(Max, ty, [values, [5.0; 4]], |[a, b]| a.max(b)),
            each(Min, ty, [values, [5.0; 4]], |[a, b]| a.min(b)),
            each(Clamp, ty, [values, [1.0; 4], [50.0; 4]], |[x, low, high]| x.clamp(low, high)),
            each(Mad, ty, [values, [9.0, 7.0, 3.0, 1.0], [2.0; 4]], |[a, b, c]| a * b + c),
        ]);
    }
    cases
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn of_vectors() -> Vec<Case> {
    let (a, b) = ([1.5, -2.0, 0.25], [0.5, 4.0, -3.0]);
    let (incident, normal) = ([0.6, -0.8, 0.0], [0.0, 1.0, 0.0]);
    let refract = |eta| [floats(&incident), floats(&normal), floats(&[eta])];
    let mut cases = vec![
        case(
            Cross,
            [floats(&a), floats(&b)],
            [1, 2, 0].map(|i| a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]),
        ),
        case(
            Dot2Add,
            [vector(F16, &[1.5, -2.0]), vector(F16, &[4.0, 0.25]), floats(&[10.0])],
            [15.5],
        ),
        case(
            Dst,
            [floats(&MIXED), floats(&OTHERS)],
            [1.0, MIXED[1] * OTHERS[1], MIXED[2], OTHERS[3]],
        ),
        case(FaceForward, [floats(&a), floats(&incident), floats(&normal)], a),
        case(FaceForward, [floats(&a), floats(&normal), floats(&normal)], a.map(|x| -x)),
        case(Reflect, [floats(&incident), floats(&normal)], [0.6, 0.8, 0.0]),
        // Snell's law: the sine goes from 0.6 to 0.6 eta, unless that is past 1.
        case(Refract, refract(0.5), [0.3, -f64::sqrt(1.0 - 0.3 * 0.3), 0.0]),
        case(Refract, refract(2.0), [0.0; 3]),
    ];
    for values in [MIXED, WITHIN_ONE, [0.0; 4]] {
        cases.push(case(All, [floats(&values)], [values.iter().all(|&x| x != 0.0)]));
        cases.push(case(Any, [floats(&values)], [values.iter().any(|&x| x != 0.0)]));
    }
    for length in 1..=4 {
        let (a, b) = (&MIXED[..length], &OTHERS[..length]);
        let difference: Vec<_> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        cases.extend([
            case(Dot, [floats(a), floats(b)], [dot(a, b)]),
            case(Length, [floats(a)], [dot(a, a).sqrt()]),
            case(Distance, [floats(a), floats(b)], [dot(&difference, &difference).sqrt()]),
            case(Normalize, [floats(a)], a.iter().map(|x| x / dot(a, a).sqrt())),
        ]);
    }
    cases
}

fn transposed<const R: usize, const C: usize>(rows: [[f64; C]; R]) -> [[f64; R]; C] {
    std::array::from_fn(|column| rows.map(|row| row[column]))
}

/// Gauss-Jordan elimination, where the builder uses cofactors.
fn determinant_and_inverse<const N: usize>(mut rows: [[f64; N]; N]) -> [Case; 2] {
    let given = rows;
    let mut inverse: [[f64; N]; N] =
        std::array::from_fn(|row| std::array::from_fn(|column| (row == column).into()));
    let mut determinant = 1.0;
    for pivot in 0..N {
        let scale = rows[pivot][pivot];
        determinant *= scale;
        let factors = rows.map(|row| row[pivot]);
        for side in [&mut rows, &mut inverse] {
            let unit = side[pivot].map(|x| x / scale);
            for (row, factor) in side.iter_mut().zip(factors) {
                *row = std::array::from_fn(|column| row[column] - factor * unit[column]);
            }
            side[pivot] = unit;
        }
    }
    [
        case(Determinant, [matrix(&given)], [determinant]),
        case(Inverse, [matrix(&given)], inverse.concat()),
    ]
}

fn of_matrices() -> Vec<Case> {
    let wide = [[1.0, -2.0, 0.5], [3.0, 0.25, 4.0]];
    let tall = [MIXED, OTHERS, POSITIVE];
    let (two, three) = ([2.0, -1.5], [0.5, 4.0, -3.0]);
    let mut cases = vec![
        case(Transpose, [matrix(&wide)], transposed(wide).concat()),
        case(Mul, [matrix(&wide), floats(&three)], wide.map(|row| dot(&row, &three))),
        case(Mul, [floats(&two), matrix(&wide)], transposed(wide).map(|column| dot(&two, &column))),
        case(
            Mul,
            [matrix(&wide), matrix(&tall)],
            wide.map(|row| transposed(tall).map(|column| dot(&row, &column))).concat(),
        ),
        case(Mul, [floats(&[2.0]), matrix(&wide)], wide.concat().into_iter().map(|x| 2.0 * x)),
        case(Mul, [floats(&three), floats(&three)], [dot(&three, &three)]),
    ];
    cases.extend(determinant_and_inverse([two, [1.0, 3.0]]));
    cases.extend(determinant_and_inverse([wide[0], wide[1], three]));
    cases.extend(determinant_and_inverse([MIXED, OTHERS, POSITIVE, WITHIN_ONE]));
    cases
}
