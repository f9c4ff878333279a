//! The programs in `samples/`.

use dxpack::Container;

use crate::builder::{Built, model};
use crate::common::samples::{compute, expression, textured};

pub fn all() -> Vec<Built> {
    let at_model = |minor| {
        [
            ("compute", compute::sum(model(minor)).unwrap()),
            ("vertex", textured::vertex(model(minor)).unwrap()),
            ("pixel", textured::pixel(model(minor)).unwrap()),
            ("expression", expression::compile("out[i] = a[i] * 2 + b[i]", model(minor)).unwrap()),
        ]
        .map(|(name, container)| (format!("{name}.6_{minor}"), container))
    };
    [0, 6].into_iter().flat_map(at_model).collect()
}

#[test]
fn the_textured_pair_links() {
    let pair = [textured::vertex(model(0)).unwrap(), textured::pixel(model(0)).unwrap()];
    let report =
        dxpack::verify_pipeline(&pair.each_ref().map(|bytes| Container::parse(bytes).unwrap()));
    assert!(report.passed(), "{report:?}");
}

#[test]
fn an_expression_binds_each_buffer_once() {
    let container =
        expression::compile("y[i] = -sqrt(x[i + 1]) / (y[i] - x[0] * w[i / 2])", model(0));
    let resources = dxpack::analyze(&container.unwrap()).unwrap().resources;
    let names: Vec<_> = resources.iter().map(ToString::to_string).collect();
    let expected = [r#"SRV "x" at t0"#, r#"SRV "w" at t1"#, r#"UAV "y" at u0"#];
    assert_eq!(names, expected.map(|name| format!("{name}, space 0")));
}

#[test]
fn a_bad_expression_names_its_fault() {
    let deep = format!("o[i] = {}", "(".repeat(10_000));
    for (source, fault) in [
        ("", "the name of a buffer"),
        ("o[i] = a[i] +", "expected `(` at the end"),
        ("o[i] = a[i] 2", "expected an operator before \"2\""),
        ("o[1.5] = 1", "\"1.5\" is not a number"),
        ("o[i / 0] = 1", "division by zero"),
        (&deep, "nest"),
    ] {
        let error = expression::compile(source, model(0)).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
