//! The programs in `samples/`.

use super::MODELS;
use crate::common::samples::{compute, expression, textured};
use crate::judge::{self, Run};

const SCALE_AND_SHIFT: &str = "out[i] = a[i] * 0.375 - 1234.5";

/// Quarters, so that sums and small products are exact in any order.
fn numbers(count: u16) -> Vec<f32> {
    (0..count).map(|index| f32::from(index * 37 % 101) * 0.25 - 9.0).collect()
}

#[test]
#[ignore = "needs tests/judges"]
fn the_validator_accepts_every_sample() {
    let at_model = |model| {
        [
            ("compute", compute::sum(model).unwrap()),
            ("vertex", textured::vertex(model).unwrap()),
            ("pixel", textured::pixel(model).unwrap()),
            ("expression", expression::compile(SCALE_AND_SHIFT, model).unwrap()),
        ]
        .map(|(name, container)| (format!("{name} at {model}"), container))
    };
    judge::assert_valid(MODELS.map(at_model).as_flattened());
}

#[test]
#[ignore = "needs tests/judges"]
fn compute_sums_each_group() {
    let numbers = numbers(4 * 64);
    let sums: Vec<f32> = numbers.chunks(64).map(|group| group.iter().sum()).collect();
    let run = Run::new().floats("t0", &numbers).floats("u1", &[0.0; 4]);
    for model in MODELS {
        let written = run.dispatch(&compute::sum(model).unwrap(), [4, 1, 1]).unwrap();
        assert_eq!(written.floats("u1"), sums, "{model}");
    }
}

/// `samples/blur.bc` is DXC's code for shader model 6.6 alone.
#[test]
#[ignore = "needs tests/judges"]
fn blur_is_packed_into_a_shader_that_blurs() {
    const WEIGHTS: [f32; 5] = [0.0625, 0.25, 0.375, 0.25, 0.0625];
    let shader = dxpack::build(include_bytes!("../../../samples/blur.bc")).unwrap();
    let channels = numbers(4 * 70);
    let row = channels.as_chunks::<4>().0;
    let half_blurred = |index: usize| {
        let (x, channel) = (index / 4, index % 4);
        let taps = (x..)
            .zip(WEIGHTS)
            .map(|(tap, weight)| row[tap.saturating_sub(2).min(69)][channel] * weight);
        (channels[index] + taps.sum::<f32>()) / 2.0
    };
    let run = Run::new()
        .words("b0", &[70, 1, 0.5_f32.to_bits(), 0])
        .texture("t0", 70, row)
        .texture("u0", 70, &[[0.0; 4]; 70]);
    let written = run.dispatch(&shader, [2, 1, 1]).unwrap();
    assert_eq!(written.floats("u0"), Vec::from_iter((0..channels.len()).map(half_blurred)));
    judge::assert_valid(&[("blur".into(), shader)]);
}

#[test]
#[ignore = "needs tests/judges"]
fn expression_computes_exactly_what_it_is_given() {
    let (a, b) = (numbers(128), numbers(192).split_off(64));
    let run = Run::new().floats("t0", &a).floats("t1", &b).floats("u0", &[0.0; 128]);
    let cases: [(&str, &dyn Fn(usize) -> f32); 3] = [
        (SCALE_AND_SHIFT, &|i| a[i] * 0.375 - 1234.5),
        ("out[i] = a[i] * 2 + b[i]", &|i| a[i] * 2.0 + b[i]),
        ("out[i] = abs(a[i / 2]) - -b[0] / 4", &|i| a[i / 2].abs() + b[0] / 4.0),
    ];
    for (source, expected) in cases {
        for model in MODELS {
            let shader = expression::compile(source, model).unwrap();
            let written = run.dispatch(&shader, [2, 1, 1]).unwrap();
            assert_eq!(written.floats("u0"), Vec::from_iter((0..128).map(expected)), "{source}");
        }
    }
}

#[test]
#[ignore = "needs tests/judges"]
fn textured_draws_its_texture_where_the_matrix_puts_it() {
    const SIDE: usize = 8;
    const HALF: usize = SIDE / 2;
    const BACKGROUND: [f32; 4] = [-1.0; 4];
    let texels = numbers(64);
    let texels = texels.as_chunks::<4>().0;
    // Shrinks a quad that fills the target into the top right quarter.
    let matrix =
        [[0.5, 0.0, 0.0, 0.5], [0.0, 0.5, 0.0, 0.5], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]];
    let quad = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
        .map(|[u, v]| [u * 2.0 - 1.0, 1.0 - v * 2.0, 0.5, u, v]);
    let pixel = |index: usize| match (index % SIDE, index / SIDE) {
        (x @ HALF.., y @ ..HALF) => texels[y * HALF + x - HALF],
        _ => BACKGROUND,
    };
    let run = Run::new()
        .floats("b0", matrix.as_flattened())
        .texture("t0", HALF, texels)
        .sampler("s0")
        .texture("o0", SIDE, &[BACKGROUND; SIDE * SIDE]);
    for model in MODELS {
        let (vertex, shade) = (textured::vertex(model).unwrap(), textured::pixel(model).unwrap());
        let written = run.draw(&vertex, &shade, &quad).unwrap();
        assert_eq!(
            written.floats("o0"),
            Vec::from_iter((0..SIDE * SIDE).flat_map(pixel)),
            "{model}"
        );
    }
}
