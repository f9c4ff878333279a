//! Makes a well-defined compute shader from a seed.
//!
//! It guards divisors and indices, leaves signed integers no way to overflow, and keeps floats to
//! small whole numbers, so that any order of their operations gives the same bits. With `-DUNSET`
//! some arrays lose their initializers of zeros, which must make no difference to dxpack.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub const THREADS: u32 = 4;
const RESULTS: [&str; 14] = [
    "a",
    "b",
    "v.x",
    "v.y",
    "v.z",
    "list[0]",
    "list[1]",
    "list[2]",
    "list[3]",
    "s.n",
    "s.pair.y",
    "s.low + 32 * s.high",
    "m._12 ^ m._21",
    "total",
];
pub const OUTPUT_WORDS: usize = THREADS as usize * RESULTS.len();

const PRELUDE: &str = "
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u0);
#ifdef UNSET
#define ZEROS(length)
#else
#define ZEROS(length) = (uint[length])0
#endif
static uint total;
static const uint table[5] = { 3, 1, 4, 1, 5 };
struct State {
  uint n; uint2 pair;
#if __HLSL_VERSION >= 2021
  uint low : 5; uint high : 11;
#else
  uint low; uint high;
#endif
  uint mix(uint x) { n = n * 3 + x; return n ^ pair.x; }
};";

/// What every function starts with, from `x` and `y`.
const VARIABLES: &str =
    "uint a = x, b = y; uint3 v = uint3(y, x, 7); uint list[4] = { x, 1, y, 2 };
State s = (State)0; s.n = y; s.pair = v.yx; uint2x2 m = { x, y, 5, 9 };";

const CONSTANTS: [&str; 10] =
    ["0u", "1u", "2u", "3u", "7u", "8u", "31u", "255u", "0x80000000u", "0xffffffffu"];

struct Generator {
    random: TestRng,
    /// Those that have been defined, and so can be called.
    functions: u32,
    loops: u32,
}

pub fn seeded(seed: u32) -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8))
}

pub fn input(seed: u32) -> Vec<u32> {
    let mut random = seeded(seed);
    (0..2 * THREADS).map(|_| random.random::<u32>() >> random.random_range(0..32)).collect()
}

pub fn program(seed: u32) -> String {
    let mut generator = Generator { random: seeded(seed), functions: 0, loops: 0 };
    let mut text = PRELUDE.to_owned();
    for index in 0..2 {
        let (body, result) = (generator.block(2, true), generator.scalar(2));
        text += &format!(
            "\nuint f{index}(uint x, inout uint y) {{\n{VARIABLES}\n{body}y = b; return {result}; }}"
        );
        generator.functions += 1;
    }
    text += &format!(
        "\n[numthreads({THREADS}, 1, 1)] void main(uint thread : SV_GroupIndex) {{
        uint x = input.Load(8 * thread), y = input.Load(8 * thread + 4);\n{VARIABLES}\n"
    );
    text += &(generator.block(3, false) + &generator.block(2, false));
    for (index, result) in RESULTS.iter().enumerate() {
        text += &format!("output.Store(4 * ({} * thread + {index}), {result});\n", RESULTS.len());
    }
    text + "}"
}

impl Generator {
    fn below(&mut self, count: u32) -> u32 {
        self.random.random_range(0..count)
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.random_range(0..choices.len())]
    }

    fn place(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 1 } else { 6 }) {
            1 => format!("list[{} & 3]", self.scalar(depth - 1)),
            2 => format!("v[{} % 3]", self.scalar(depth - 1)),
            3 => format!("m[{} & 1].y", self.scalar(depth - 1)),
            _ => self
                .pick(&["a", "b", "v.x", "v.z", "list[1]", "s.n", "s.pair.y", "m._21", "total"])
                .into(),
        }
    }

    fn scalar(&mut self, depth: u32) -> String {
        if depth == 0 {
            return match self.below(8) {
                0 | 1 => self.pick(&CONSTANTS).into(),
                2 => self.pick(&["(uint)s.low", "(uint)s.high", "x"]).into(),
                _ => self.place(0),
            };
        }
        let (first, second) = (self.scalar(depth - 1), self.scalar(depth - 1));
        match self.below(14) {
            0 => self.place(depth),
            1 => format!("({first} {} ({second} | 1))", self.pick(&["/", "%"])),
            2 => format!(
                "(uint)((int){first} {} (int)({second} % 9 + 1))",
                self.pick(&["/", "%", ">>"])
            ),
            3 => format!("({} ? {first} : {second})", self.condition(depth - 1)),
            4 => format!("{}({first}, {second})", self.pick(&["min", "max"])),
            5 => format!("(uint){}((int){first}, (int){second})", self.pick(&["min", "max"])),
            6 => format!(
                "{}({first})",
                self.pick(&["~", "-", "countbits", "reversebits", "firstbithigh", "firstbitlow"])
            ),
            7 => format!(
                "(uint)(float({first} & 255) {} float({second} & 63) + 64.0)",
                self.pick(&["+", "-", "*"])
            ),
            8 => format!("{}.{}", self.vector(depth - 1), self.pick(&["x", "y", "z"])),
            9 => format!("(table[{first} % 5] + {})", self.condition(depth - 1)),
            _ => format!(
                "({first} {} {second})",
                self.pick(&["+", "-", "*", "&", "|", "^", "<<", ">>"])
            ),
        }
    }

    fn vector(&mut self, depth: u32) -> String {
        match self.below(if depth == 0 { 1 } else { 5 }) {
            0 => self.pick(&["v", "v.zxy", "s.pair.xyx", "m._11_22_21"]).into(),
            1 => format!("uint3({}, {}.yx)", self.scalar(depth - 1), self.vector(depth - 1)),
            2 => format!("uint3(mul(m, {}.xy), a)", self.vector(depth - 1)),
            3 => format!(
                "({} {} {})",
                self.vector(depth - 1),
                self.pick(&["*", "^", ">>"]),
                self.scalar(depth - 1)
            ),
            _ => format!(
                "({} {} {})",
                self.vector(depth - 1),
                self.pick(&["+", "-", "&"]),
                self.vector(depth - 1)
            ),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let op = self.pick(&["<", "<=", ">", "==", "!="]);
        match self.below(if depth == 0 { 3 } else { 6 }) {
            0 => format!("({} {op} {})", self.scalar(depth), self.scalar(depth)),
            1 => format!("((int){} {op} (int){})", self.scalar(depth), self.scalar(depth)),
            2 => format!("!({} & 4)", self.scalar(depth)),
            3 => format!("{}({} {op} v)", self.pick(&["any", "all"]), self.vector(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }

    fn block(&mut self, depth: u32, may_return: bool) -> String {
        (0..2 + self.below(3)).map(|_| self.statement(depth, may_return) + "\n").collect()
    }

    fn statement(&mut self, depth: u32, may_return: bool) -> String {
        match self.below(if depth == 0 { 9 } else { 16 }) {
            0 => format!("v.{} = {}.xy;", self.pick(&["xy", "zx", "yz"]), self.vector(2)),
            1 => format!(
                "s.{} {} {};",
                self.pick(&["low", "high"]),
                self.pick(&["=", "+="]),
                self.scalar(1)
            ),
            2 => format!("a ^= s.mix({});", self.scalar(1)),
            3 if self.functions > 0 => {
                let function = self.below(self.functions);
                format!(
                    "a += f{function}({}, {});",
                    self.scalar(1),
                    self.pick(&["b", "v.y", "list[2]", "total"])
                )
            }
            4 if self.loops > 0 => {
                format!("if ({}) {};", self.condition(1), self.pick(&["break", "continue"]))
            }
            5 if may_return => format!("if ({}) return {};", self.condition(1), self.scalar(1)),
            9 | 10 => {
                let (hint, condition) =
                    (self.pick(&["", "", "[branch]", "[flatten]"]), self.condition(2));
                let [first, second] = [(); 2].map(|()| self.block(depth - 1, may_return));
                format!("{hint} if ({condition}) {{\n{first}}} else {{\n{second}}}")
            }
            11 | 12 => self.repeat(depth, may_return),
            14 | 15 => self.unset_array(depth, may_return),
            13 => {
                let selector = self.scalar(1);
                let [first, second, third] =
                    [(); 3].map(|()| self.statement(depth - 1, may_return));
                let end = self.pick(&["break;", "break;", ""]);
                format!(
                    "switch ({selector} & 3) {{ case 0: {{ {first} }} {end} case 2: {{ {second} }} break; default: {{ {third} }} }}"
                )
            }
            _ => format!(
                "{} {} {};",
                self.place(1),
                self.pick(&["=", "+=", "^=", "*="]),
                self.scalar(3)
            ),
        }
    }

    /// Declares an array, and reads it between stores that may or may not have filled it.
    fn unset_array(&mut self, depth: u32, may_return: bool) -> String {
        let (length, name) = ([2, 3, 20][self.below(3) as usize], format!("unset{depth}"));
        let mut text = format!("{{ uint {name}[{length}] ZEROS({length});\n");
        for _ in 0..2 + self.below(4) {
            let guard = if self.below(3) == 0 {
                format!("if ({}) ", self.condition(0))
            } else {
                String::new()
            };
            let (index, value) = (self.scalar(0), self.scalar(0));
            text += &match self.below(7) {
                0 => format!("{guard}{name}[{}] = {};", self.below(length), self.pick(&CONSTANTS)),
                1 => format!("{guard}{name}[{index} % {length}] = {value};"),
                2 => format!("{guard}a += {name}[{index} % {length}];"),
                3 => self.statement(depth - 1, may_return),
                _ => {
                    let (hint, end) = (self.pick(&["", "[loop]"]), length - self.below(4) / 3);
                    let step = self.pick(&["break;", "continue;", "b += n;", "n++;", "{}"]);
                    let skip = if guard.is_empty() { "" } else { step };
                    format!(
                        "{hint} for (uint n = 0; n < {end}; n++) {{ {guard}{skip} {name}[n % {length}] = {value}; }}"
                    )
                }
            };
        }
        text + &format!(
            "for (uint k = 0; k < {length}; k++) b = b * 3 + {name}[(k + x) % {length}]; }}"
        )
    }

    fn repeat(&mut self, depth: u32, may_return: bool) -> String {
        let (hint, bound) = [("[unroll]", "3"), ("", "4"), ("[loop]", "2"), ("", "(x & 3)")]
            [self.below(4) as usize];
        self.loops += 1;
        let (body, i) = (self.block(depth - 1, may_return), format!("i{}", self.loops));
        self.loops -= 1;
        match self.below(4) {
            0 => format!("{{ uint {i} = 0; do {{ b += {i};\n{body}}} while (++{i} < {bound}); }}"),
            _ => format!(
                "{{ {hint} for (uint {i} = 0; {i} < {bound}; {i}++) {{ list[{i}] += a;\n{body}}} }}"
            ),
        }
    }
}
