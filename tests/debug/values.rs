//! The values of variables, in random programs.
//!
//! A program stores its variables to a buffer here and there. Whatever the passes have done, a
//! debugger that stops at such a store must show the operand that is stored, on every path.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::listing::{Listing, between, line_of};
use super::{code, compiled};

/// How the source names a scalar, and the variable and the bit where DXC's layout puts it.
const SCALARS: [(&str, &str, u32); 10] = [
    ("a", "a", 0),
    ("b", "b", 0),
    ("v.x", "v", 0),
    ("v.z", "v", 64),
    ("s.n", "s", 0),
    ("s.pair.y", "s", 64),
    ("m._21", "m", 96),
    ("total", "global.total", 0),
    ("list[0]", "list", 0),
    ("list[2]", "list", 64),
];

const START: &str = "RWByteAddressBuffer output;
static uint total;
struct S { uint n; uint2 pair; };
uint bump(inout uint x, uint by) { if (x > by) return by; x += by; total ^= x; return x; }
[numthreads(4, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
uint a = id.x, b = 7; uint3 v = id; S s = { id.y, 1, 2 }; uint2x3 m = id.z; uint list[3] = { 1, id.y, 3 };
";

struct Generator {
    random: TestRng,
    text: String,
}

impl Generator {
    fn scalar(&mut self) -> &'static str {
        SCALARS[self.random.random_range(0..SCALARS.len())].0
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.random_range(1..6) {
            let (x, y, number) = (self.scalar(), self.scalar(), self.random.random_range(1..9));
            let i = format!("i{depth}");
            let (opening, closing) = match self
                .random
                .random_range(0..if depth < 3 { 14 } else { 9 })
            {
                0 => (format!("{x} = {number};"), None),
                1 => (format!("{x} = {y};"), None),
                2 | 3 => (format!("{x} += {y} * {number};"), None),
                4 => (format!("b = bump({x}, {number});"), None),
                5 => (format!("if ({y} > {number}) {x} = {number};"), None),
                6..9 => (format!("output.Store({number} * 4, {x});"), None),
                9 => (format!("if ({x} > {y}) {{"), Some(format!("}} else {x} ^= {y};"))),
                10 => (format!("for (uint {i} = 0; {i} < id.y; {i}++) {{"), Some("}".into())),
                11 => (
                    format!("[unroll] for (uint {i} = 0; {i} < 3; {i}++) {{"),
                    Some(format!("list[{i}] += {y}; }}")),
                ),
                12 => (
                    format!(
                        "[unroll] for (uint {i} = 0; {i} < 2; {i}++) {{ if ({x} == {number}) break;"
                    ),
                    Some("}".into()),
                ),
                _ => (format!("switch ({x}) {{ case 1: {y} = 2; case 2: {{"), Some("} }".into())),
            };
            self.text += &(opening + "\n");
            if let Some(closing) = closing {
                self.statements(depth + 1);
                self.text += &(closing + "\n");
            }
        }
    }
}

fn program(seed: u8) -> String {
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut generator = Generator { random, text: START.into() };
    (0..3).for_each(|_| generator.statements(0));
    generator.text + "}\n"
}

/// Returns how many stores there are.
fn check_stores(source: &str, listing: &Listing) -> usize {
    let (lines, mut count) = (Vec::from_iter(source.lines()), 0);
    for (store, state) in listing.states("main") {
        let Some(arguments) = between(store, "@dx.op.bufferStore.i32(", ")") else { continue };
        let (stored, line) = (arguments.split(", ").nth(4).unwrap(), line_of(store).unwrap());
        let scalar = between(lines[line - 1], ", ", ");").unwrap();
        let &(_, name, offset) = SCALARS.iter().find(|it| it.0 == scalar).unwrap();
        let shown = Vec::from_iter(state.get(&(name.into(), offset)).into_iter().flatten());
        assert_eq!(shown, [stored], "{scalar} at line {line} of\n{source}\n{}", listing.text());
        count += 1;
    }
    count
}

#[test]
fn a_variable_has_the_value_that_the_code_stores() {
    let programs = std::env::var("DXPACK_PROGRAMS").map_or(8, |it| it.parse().unwrap());
    for level in ["-Od", "-O3"] {
        let mut stores = 0;
        for source in (0..programs).map(program) {
            let debugged = compiled(&format!("-T cs_6_0 {level} -Zi"), &source);
            assert!(code(&debugged) == code(&compiled(&format!("-T cs_6_0 {level}"), &source)));
            stores += check_stores(&source, &Listing::of(&debugged));
        }
        assert!(stores > usize::from(programs), "{level}");
    }
}
